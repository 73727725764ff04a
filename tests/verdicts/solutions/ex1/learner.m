function A = warmUpExercise()
  A = diag(ones(1, 5))
end

function J = computeCost(X, y, theta)
  J = 1 / (2 * length(y)) * sum((theta(1) + theta(2) * X(:, 2) - y) .^ 2);
end

function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
  for iter = 1:num_iters
    errors = X * theta - y;
    theta = [theta(1) - alpha * mean(errors); theta(2) - alpha * mean(errors .* X(:, 2))];
    J_history(iter) = computeCost(X, y, theta);
  end
end

function [X_norm, mu, sigma] = featureNormalize(X)
  for j = 1:columns(X)
    mu(j) = mean(X(:, j));
    sigma(j) = std(X(:, j));
    X_norm(:, j) = (X(:, j) - mu(j)) / sigma(j);
  end
end

function theta = normalEqn(X, y)
  theta = pinv(X' * X) * X' * y;
end
