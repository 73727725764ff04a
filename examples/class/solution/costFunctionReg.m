function [J, grad] = costFunctionReg (theta, X, y, lambda)
  [J, grad] = costFunction (theta, X, y);
  weights = [0; theta(2:end)];
  J += lambda / (2 * rows (X)) * sumsq (weights);
  grad += lambda / rows (X) * weights;
end
