function [J, grad] = linearRegCostFunction (X, y, theta, lambda)
  % [J, grad] = linearRegCostFunction (X, y, theta, lambda)
  %
  % Half the mean squared error of X * theta, with a penalty on every weight
  % but the first, and its gradient. X holds its column of ones.

  m = rows (X);
  residuals = X * theta(:) - y(:);
  penalised = theta(:);
  penalised(1) = 0;
  J = (residuals' * residuals + lambda * (penalised' * penalised)) / (2 * m);
  grad = reshape ((X' * residuals + lambda * penalised) / m, size (theta));
end

%!test
%! [J, grad] = linearRegCostFunction ([1 1; 1 2], [1; 3], [0; 2], 1);
%! assert ({J, grad}, {1.5, [1; 2.5]});
%!assert (linearRegCostFunction (1, 0, 2, 10), 2)
