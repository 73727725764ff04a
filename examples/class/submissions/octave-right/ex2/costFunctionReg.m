function [J, grad] = costFunctionReg(theta, X, y, lambda)
m = length(y);
h = sigmoid(X * theta);
theta(1) = 0;
J = (-y' * log(h) - (1 - y)' * log(1 - h) + lambda / 2 * theta' * theta) / m;
grad = (X' * (h - y) + lambda * theta) / m;
end
