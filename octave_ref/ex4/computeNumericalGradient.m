function numgrad = computeNumericalGradient (J, theta)
  % numgrad = computeNumericalGradient (J, theta)
  %
  % The gradient of the function J at theta, by central differences with a
  % step of 1e-4. It has theta's shape.

  step = 1e-4;
  numgrad = zeros (size (theta));
  for k = 1:numel (theta)
    above = below = theta;
    above(k) += step;
    below(k) -= step;
    numgrad(k) = (J (above) - J (below)) / (2 * step);
  end
end

%!assert (computeNumericalGradient (@(t) sum (t .^ 3), [1 2]), [3 12] + 1e-8, 1e-10)
