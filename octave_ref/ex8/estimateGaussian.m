function [mu, sigma2] = estimateGaussian (X)
  % [mu, sigma2] = estimateGaussian (X)
  %
  % The mean and the variance of each column of X, as columns. The variance
  % divides by m.

  mu = mean (X, 1)';
  sigma2 = sumsq (X - mu', 1)' / rows (X);
end

%!test
%! [mu, sigma2] = estimateGaussian ([1 10; 3 30]);
%! assert ({mu, sigma2}, {[2; 20], [1; 100]});
%!assert (estimateGaussian ([1 2]), [1; 2])
