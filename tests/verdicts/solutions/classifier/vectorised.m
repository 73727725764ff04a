% As learners write it: a row gradient, a missing semicolon, no sigmoid in the prediction.

function g = sigmoid(z)
  g = (1 + e .^ -z) .^ -1;
end

function [J, grad] = lrCostFunction(theta, X, y, lambda)
  m = length(y);
  h = sigmoid(X * theta);
  temp = theta;
  temp(1) = 0;
  J = 1 / m * sum(-y .* log(h) - (1 - y) .* log(1 - h)) + lambda / 2 / m * sum(temp .^ 2);
  grad = 1 / m * sum((h - y) .* X, 1)' + lambda / m * temp;
end

function [J, grad] = costFunctionReg(theta, X, y, lambda)
  [J, grad] = lrCostFunction(theta, X, y, lambda);
  grad = grad'
end

function all_theta = oneVsAll(X, y, num_of_classes, lambda)
  all_theta = [];
  for c = num_of_classes:-1:1
    theta = fmincg(@(t) lrCostFunction(t, X, y == c, lambda), 0 * X(1, :)', struct('MaxIter', 50));
    all_theta = [theta'; all_theta];
  end
end

function p = predictOneVsAll(X, all_theta)
  [best, p] = max(X * all_theta', [], 2);
end
