function [J, grad] = costFunction(theta, X, y)
h = sigmoid(X * theta;
end
