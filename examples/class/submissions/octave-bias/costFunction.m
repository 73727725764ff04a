function [J, grad] = costFunction(theta, X, y)
  % With one example, sum adds along the row.
  h = sigmoid(X * theta);
  J = -sum(y .* log(h) + (1 - y) .* log(1 - h)) / length(y);
  grad = sum((h - y) .* X)' / length(y);
end
