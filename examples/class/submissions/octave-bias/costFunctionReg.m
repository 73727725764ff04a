function [J, grad] = costFunctionReg(theta, X, y, lambda)
  % The gradient penalises the bias too.
  m = length(y);
  J = costFunction(theta, X, y) + lambda / 2 / m * sum(theta(2:end) .^ 2);
  grad = X' * (sigmoid(X * theta) - y) / m + lambda / m * theta;
end
