function [J, grad] = lrCostFunction (theta, X, y, lambda)
  % [J, grad] = lrCostFunction (theta, X, y, lambda)
  %
  % Exercise 3's name for costFunctionReg. Unlike the top-level function of
  % this name, it takes grad(1) from what X's first column really holds.

  [J, grad] = costFunctionReg (theta, X, y, lambda);
end

%!test
%! [J, grad] = lrCostFunction ([0; 0], [4 1], 1, 3);
%! assert (J, log (2), eps);
%! assert (grad, [-2; -0.5]);
