function [lambda_vec, error_train, error_val] = validationCurve (X, y, Xval, yval)
  % [lambda_vec, error_train, error_val] = validationCurve (X, y, Xval, yval)
  %
  % The training and validation errors of a model trained with each lambda in
  % lambda_vec. The errors carry no penalty.

  lambda_vec = [0; 0.001; 0.003; 0.01; 0.03; 0.1; 0.3; 1; 3; 10];
  error_train = error_val = zeros (size (lambda_vec));
  for k = 1:numel (lambda_vec)
    theta = trainLinearReg (X, y, lambda_vec(k));
    error_train(k) = linearRegCostFunction (X, y, theta, 0);
    error_val(k) = linearRegCostFunction (Xval, yval, theta, 0);
  end
end

%!test
%! [lambda_vec, error_train, error_val] = validationCurve ([1 -1; 1 1], [-1; 1], [1 1], 0);
%! slope = 2 ./ (2 + lambda_vec);
%! assert ([error_train, error_val], [1 - slope, slope] .^ 2 / 2, 1e-7);
