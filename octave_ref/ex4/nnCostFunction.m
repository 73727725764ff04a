function [J, grad] = nnCostFunction (nn_params, input_layer_size, hidden_layer_size, num_labels, X, y, lambda)
  % [J, grad] = nnCostFunction (nn_params, input_layer_size, hidden_layer_size,
  %                             num_labels, X, y, lambda)
  %
  % The cost of a network with one hidden layer, and its gradient by
  % backpropagation. nn_params is [Theta1(:); Theta2(:)], y holds labels in
  % 1..num_labels, and the biases carry no penalty.

  m = rows (X);
  split = hidden_layer_size * (input_layer_size + 1);
  Theta1 = reshape (nn_params(1:split), hidden_layer_size, input_layer_size + 1);
  Theta2 = reshape (nn_params(split + 1:end), num_labels, hidden_layer_size + 1);
  W1 = Theta1(:, 2:end);
  W2 = Theta2(:, 2:end);
  Y = y(:) == 1:num_labels;

  hidden = sigmoid (X * W1' + Theta1(:, 1)');
  h = sigmoid (hidden * W2' + Theta2(:, 1)');
  loss = -Y .* log (h) - (1 - Y) .* log (1 - h);
  J = sum (loss(:)) / m + lambda / (2 * m) * (sumsq (W1(:)) + sumsq (W2(:)));

  delta2 = h - Y;
  delta1 = (delta2 * W2) .* hidden .* (1 - hidden);
  grad1 = [sum(delta1, 1)', delta1' * X + lambda * W1] / m;
  grad2 = [sum(delta2, 1)', delta2' * hidden + lambda * W2] / m;
  grad = reshape ([grad1(:); grad2(:)], size (nn_params));
end

%!assert (nnCostFunction ((1:12)' / 10, 2, 2, 2, [1 2; 3 4], [1; 2], 1), 4.10299022209, 1e-11)
%!test
%! cost = @(params) nnCostFunction (params, 2, 1, 3, [1 -2], 2, 3);
%! params = sin (1:9)';
%! [~, grad] = cost (params);
%! assert (grad, computeNumericalGradient (cost, params), 1e-8);
