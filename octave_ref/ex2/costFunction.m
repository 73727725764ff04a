function [J, grad] = costFunction (theta, X, y)
  % [J, grad] = costFunction (theta, X, y)
  %
  % The logistic cost and its gradient, with no penalty.
  % X is m x n and holds its column of ones; y is 0 or 1.

  [J, grad] = costFunctionReg (theta, X, y, 0);
end

%!test
%! [J, grad] = costFunction ([0; 0], [1 1; 1 3], [0; 1]);
%! assert (J, log (2), eps);
%! assert (grad, [0; -0.5]);
