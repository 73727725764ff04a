function [dev, centre] = meanDeviation(X)
% Mean absolute deviation of a vector, or of each column of a matrix.
centre = mean(X);
dev = mean(abs(X - centre));
