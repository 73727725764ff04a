function [theta, J_history] = gradientDescentMulti (X, y, theta, alpha, num_iters)
  % [theta, J_history] = gradientDescentMulti (X, y, theta, alpha, num_iters)
  %
  % gradientDescent, which already takes any number of features.

  [theta, J_history] = gradientDescent (X, y, theta, alpha, num_iters);
end

%!assert (gradientDescentMulti ([1 2 3], 2, [0; 0; 0], 0.5, 1), [1; 2; 3])
