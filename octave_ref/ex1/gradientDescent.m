function [theta, J_history] = gradientDescent (X, y, theta, alpha, num_iters)
  % [theta, J_history] = gradientDescent (X, y, theta, alpha, num_iters)
  %
  % Take num_iters steps of rate alpha down the gradient of computeCost.
  % J_history(k) is the cost after step k.

  m = rows (X);
  J_history = zeros (num_iters, 1);
  residuals = X * theta(:) - y(:);
  for k = 1:num_iters
    theta(:) = theta(:) - alpha / m * (X' * residuals);
    residuals = X * theta(:) - y(:);
    J_history(k) = (residuals' * residuals) / (2 * m);
  end
end

%!test
%! [theta, J_history] = gradientDescent ([1 1; 1 2], [1; 3], [0; 0], 0.5, 1);
%! assert (theta, [1; 1.75]);
%! assert (J_history, computeCost ([1 1; 1 2], [1; 3], theta));
%!assert (gradientDescent ([1 1; 1 2], [1; 3], [0; 0], 0.5, 1000), [-1; 2], 1e-12)
