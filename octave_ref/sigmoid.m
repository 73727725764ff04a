function g = sigmoid(z)
  % SIGMOID  The logistic function.
  %   g = sigmoid(z) is 1 / (1 + exp(-z)) for each element of a scalar, vector
  %   or matrix. It rounds to exactly 1 above about 37, and to 0 below about -710.

  g = 1 ./ (1 + exp(-z));
end

%!assert (sigmoid(0), 0.5)
%!assert (sigmoid([log(3), -log(3); 0, NaN]), [0.75, 0.25; 0.5, NaN], eps)
%!assert (sigmoid([-Inf, -800, 40, Inf]), [0, 0, 1, 1])
