function theta = trainLinearReg (X, y, lambda)
  % theta = trainLinearReg (X, y, lambda)
  %
  % Minimise linearRegCostFunction from zeros, with 200 iterations of fmincg.

  cost = @(theta) linearRegCostFunction (X, y, theta, lambda);
  theta = fmincg (cost, zeros (columns (X), 1), optimset ("GradObj", "on", "MaxIter", 200));
end

%!assert (trainLinearReg ([1 -1; 1 1], [1; 5], 2), [3; 1], 1e-7)
