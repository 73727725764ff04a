function [Z, mu, sigma] = standardScores (X)
  % Scale each column of X to mean 0 and standard deviation 1.
  mu = mean (X, 1);
  sigma = std (X, 0, 1);
  sigma(sigma == 0) = 1;
  Z = (X - mu) ./ sigma;
end
