function p = multivariateGaussian (X, mu, Sigma2)
  % p = multivariateGaussian (X, mu, Sigma2)
  %
  % The normal density at each row of X. Sigma2 is a covariance matrix, or a
  % vector of the variances of independent features.

  if (isvector (Sigma2))
    Sigma2 = diag (Sigma2);
  end
  X = X - mu(:)';
  scale = (2 * pi) ^ (-numel (mu) / 2) * det (Sigma2) ^ -0.5;
  p = scale * exp (-0.5 * sum ((X * pinv (Sigma2)) .* X, 2));
end

%!assert (multivariateGaussian ([1; 3], 1, 4), exp ([0; -0.5]) / sqrt (8 * pi), eps)
%!assert (multivariateGaussian ([1 2], [0; 0], [1; 4]), exp (-1) / (4 * pi), eps)
%!assert (multivariateGaussian ([1 1], [0 0], [2 1; 1 2]), exp (-1/3) / (2 * pi * sqrt (3)), eps)
