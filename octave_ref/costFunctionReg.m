function [J, grad] = costFunctionReg(theta, X, y, lambda)
  % COSTFUNCTIONREG  Cost and gradient of regularised logistic regression.
  %   [J, grad] = costFunctionReg(theta, X, y, lambda) takes the weights theta
  %   (n x 1), the examples X (m x n, with their column of ones) and the answers
  %   y (m x 1, 0 or 1). The first weight carries no penalty.
  %
  %   Where a prediction rounds to exactly 0 or 1, J is NaN or Inf and grad stays
  %   finite.
  %
  %   See also: lrCostFunction.

  m = rows(X);
  h = sigmoid(X * theta);
  penalised = [0; theta(2:end)];

  J = (-y' * log(h) - (1 - y)' * log(1 - h)) / m + lambda / (2 * m) * sumsq(penalised);
  grad = (X' * (h - y)) / m + lambda / m * penalised;
end

%!test
%! X = [ones(5, 1), reshape(1:15, 5, 3) / 10];
%! [J, grad] = costFunctionReg([-2; -1; 1; 2], X, [1; 0; 1; 0; 1], 3);
%! assert (J, 2.534819, 1e-6);
%! assert (grad, [0.146561; -0.548558; 0.724722; 1.398003], 1e-6);

%!test  % The first column is used as it is.
%! [J, grad] = costFunctionReg(0, [2; 4], [0; 0], 1);
%! assert ([J, grad], [log(2), 1.5], eps);
