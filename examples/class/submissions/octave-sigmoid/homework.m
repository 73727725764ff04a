1;  % All four functions in one script. Only the sigmoid is wrong.

function g = sigmoid(z)
  g = 1 ./ (1 + exp(z));
end

function [J, grad] = costFunction(theta, X, y)
  [J, grad] = costFunctionReg(theta, X, y, 0);
end

function [J, grad] = costFunctionReg(theta, X, y, lambda)
  h = sigmoid(X * theta);
  t = [0; theta(2:end)];
  J = sum(-y .* log(h) - (1 - y) .* log(1 - h)) / numel(y) + lambda * sum(t .^ 2) / (2 * numel(y));
  grad = (X' * (h - y) + lambda * t) / numel(y);
end

function p = predict(theta, X)
  p = round(sigmoid(X * theta));
end

disp(predict([0; 1], [1 2; 1 -2]))
