function [J, grad] = lrCostFunction(theta, X, y, lambda)
  h = sigmoid(X * theta);
  temp = [0; theta(2:end)];
  J = (sum(-y .* log(h) - (1 - y) .* log(1 - h)) + lambda / 2 * sum(temp .^ 2)) / rows(X);
  grad = (X' * (h - y) + lambda * temp) / rows(X);
end

function [all_theta] = oneVsAll(X, y, num_labels, lambda)
  [m, n] = size(X);
  options = optimset('GradObj', 'on', 'MaxIter', 50);
  for c = 1:num_labels
    cost = @(t) lrCostFunction(t, [ones(m, 1) X], y == c, lambda);
    all_theta(c, :) = fmincg(cost, zeros(n + 1, 1), options)'
  end
end

function p = predictOneVsAll(all_theta, X)
  [~, p] = max(all_theta * [ones(1, rows(X)); X'], [], 1);
end

function p = predict(Theta1, Theta2, X)
  for i = 1:rows(X)
    [~, p(i, 1)] = max(Theta2 * [1; sigmoid(Theta1 * [1; X(i, :)'])]);
  end
end
