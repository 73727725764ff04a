function [J, grad] = lrCostFunction(theta, X, y, lambda)
  % LRCOSTFUNCTION  Cost and gradient of one class against the rest.
  %   [J, grad] = lrCostFunction(theta, X, y, lambda) is the regularised logistic
  %   cost of the weights theta (n x 1) on the examples X (m x n, with their
  %   column of ones) and the answers y (m x 1, 0 or 1, or logical).
  %
  %   grad(1) is the mean error, whatever the first column of X holds. Where a
  %   prediction rounds to exactly 0 or 1, J is NaN or Inf and grad stays finite.
  %
  %   See also: costFunctionReg, oneVsAll.

  m = rows(X);
  h = sigmoid(X * theta);
  errors = h - y;

  J = (-y' * log(h) - (1 - y)' * log(1 - h)) / m + lambda / (2 * m) * sumsq(theta(2:end));
  % Written as one product, X' * errors does not form the transpose.
  grad = (X' * errors) / m + lambda / m * theta;
  grad(1) = sum(errors) / m;
end

%!test
%! X = [ones(5, 1), reshape(1:15, 5, 3) / 10];
%! [J, grad] = lrCostFunction([-2; -1; 1; 2], X, logical([1; 0; 1; 0; 1]), 3);
%! assert (J, 2.534819, 1e-6);
%! assert (grad, [0.146561; -0.548558; 0.724722; 1.398003], 1e-6);

%!test  % The first column is taken for ones.
%! [~, grad] = lrCostFunction(0, [2; 4], [0; 0], 1);
%! assert (grad, 0.5);

%!assert (lrCostFunction([0; 50], [1, 1; 1, -1], [1; 0], 0), NaN)
%!assert (lrCostFunction([0; 50], [1, 1; 1, -1], [0; 0], 0), Inf)
