% One element at a time.

function g = sigmoid(z)
  g = arrayfun(@(v) 1 - 1 / (1 + exp(v)), z);
end

function [J, grad] = costFunctionReg(theta, X, y, lambda)
  [m, n] = size(X);
  J = lambda * norm(theta(2:n)) ^ 2 / 2;
  grad = lambda * theta .* (1:n > 1)';
  for i = m:-1:1
    h = 1 / (1 + exp(-dot(X(i, :), theta)));
    J -= y(i) * log(h) + (1 - y(i)) * log(1 - h);
    grad += (h - y(i)) * X(i, :)';
  end
  J /= m;
  grad /= m;
end

function p = predictOneVsAll(X, all_theta)
  for i = 1:rows(X)
    scores = all_theta * X(i, :)';
    p(i) = find(scores == max(scores), 1);
  end
end
