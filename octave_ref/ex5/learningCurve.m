function [error_train, error_val] = learningCurve (X, y, Xval, yval, lambda)
  % [error_train, error_val] = learningCurve (X, y, Xval, yval, lambda)
  %
  % Element k is the error of a model trained on the first k rows: on those
  % rows, and on the whole validation set. The errors carry no penalty.

  error_train = error_val = zeros (rows (X), 1);
  for k = 1:rows (X)
    theta = trainLinearReg (X(1:k, :), y(1:k), lambda);
    error_train(k) = linearRegCostFunction (X(1:k, :), y(1:k), theta, 0);
    error_val(k) = linearRegCostFunction (Xval, yval, theta, 0);
  end
end

%!test
%! [error_train, error_val] = learningCurve ([1; 1], [1; 5], 1, 3, 1);
%! assert ([error_train, error_val], [0 2; 2 0], 1e-7);
