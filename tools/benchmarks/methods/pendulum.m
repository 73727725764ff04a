function path = pendulum (angle, steps)
  % Heun's method, with a column for each step.
  slope = @(u) [u(2); -sin(u(1))];
  path = [angle; 0];
  for k = 1:steps
    u = path(:, k);
    path(:, k + 1) = u + 0.005 * (slope (u) + slope (u + 0.01 * slope (u)));
  end
end
