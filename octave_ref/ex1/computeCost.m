function J = computeCost (X, y, theta)
  % J = computeCost (X, y, theta)
  %
  % Half the mean squared error of the linear model X * theta.
  % X is m x n and holds its column of ones.

  residuals = X * theta(:) - y(:);
  J = (residuals' * residuals) / (2 * rows (X));
end

%!assert (computeCost ([1 1; 1 2], [1; 3], [0; 1]), 0.25)
%!assert (computeCost ([1 2], 1, [1; 1]), 2)
