function [X_norm, mu, sigma] = featureNormalize (X)
  % [X_norm, mu, sigma] = featureNormalize (X)
  %
  % Scale each column to mean 0 and standard deviation 1. mu and sigma are
  % rows, and sigma divides by m - 1. A column whose sigma is 0 becomes NaN.

  mu = mean (X, 1);
  sigma = std (X, 0, 1);
  X_norm = (X - mu) ./ sigma;
end

%!test
%! [X_norm, mu, sigma] = featureNormalize ([1 10; 2 30; 3 50]);
%! assert ({X_norm, mu, sigma}, {[-1 -1; 0 0; 1 1], [2 30], [1 20]});
%!test
%! [X_norm, mu, sigma] = featureNormalize ([1 2]);
%! assert ({X_norm, mu, sigma}, {[NaN NaN], [1 2], [0 0]});
