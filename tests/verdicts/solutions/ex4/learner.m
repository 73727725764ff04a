function g = sigmoidGradient(z)
  g = sigmoid(z) .* sigmoid(-z);
end

function [J grad] = nnCostFunction(nn_params, n, hidden, num_labels, X, y, lambda)
  m = rows(X);
  Theta1 = reshape(nn_params(1:hidden * (n + 1)), hidden, []);
  Theta2 = reshape(nn_params(numel(Theta1) + 1:end), num_labels, []);
  Y = eye(num_labels)(:, y);
  a1 = [ones(m, 1) X]';
  a2 = [ones(1, m); sigmoid(Theta1 * a1)];
  h = sigmoid(Theta2 * a2);
  delta2 = (Theta2' * (h - Y))(2:end, :) .* sigmoidGradient(Theta1 * a1);
  Theta1(:, 1) = Theta2(:, 1) = 0;
  rest = [Theta1(:); Theta2(:)];
  J = (lambda / 2 * rest' * rest - trace(Y' * log(h) + (1 - Y)' * log(1 - h))) / m;
  grad = ([vec(delta2 * a1'); vec((h - Y) * a2')] + lambda * rest) / m;
end

function W = randInitializeWeights(L_in, L_out)
  W = (rand(L_in + 1, L_out)' - 0.5) * 0.24;
end

function numgrad = computeNumericalGradient(J, theta)
  numgrad = arrayfun(@(k) J(theta + 1e-4 * (1:numel(theta) == k)') - ...
                          J(theta - 1e-4 * (1:numel(theta) == k)'), 1:numel(theta)) * 5000;
end
