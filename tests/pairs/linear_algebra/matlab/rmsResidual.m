function r = rmsResidual(A, x, b)
% root mean square error over the equations A*x = b
e = A*x - b;
r = sqrt(e'*e / length(b));
