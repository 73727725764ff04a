function p = predict (Theta1, Theta2, X)
  % p = predict (Theta1, Theta2, X)
  %
  % The label that a network with one hidden layer gives each row of X. The
  % first column of Theta1 and of Theta2 holds the biases.

  bias = ones (rows (X), 1);
  hidden = sigmoid ([bias, X] * Theta1');
  [~, p] = max (sigmoid ([bias, hidden] * Theta2'), [], 2);
end

%!assert (predict ([0 1], [1 -2; -1 2], [-1; 0; 1]), [1; 1; 2])
