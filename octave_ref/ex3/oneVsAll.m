function all_theta = oneVsAll (X, y, num_labels, lambda)
  % all_theta = oneVsAll (X, y, num_labels, lambda)
  %
  % Train a logistic classifier for each label in 1..num_labels, with 50
  % iterations of fmincg. X is m x n, WITHOUT a column of ones, and all_theta
  % is num_labels x (n + 1).

  X = [ones(rows (X), 1), X];
  options = optimset ("GradObj", "on", "MaxIter", 50);
  all_theta = zeros (num_labels, columns (X));
  for k = 1:num_labels
    cost = @(theta) lrCostFunction (theta, X, y(:) == k, lambda);
    all_theta(k, :) = fmincg (cost, zeros (columns (X), 1), options);
  end
end

%!test
%! X = [-2; -1; 1; 2];
%! all_theta = oneVsAll (X, [1; 1; 3; 3], 3, 1);
%! assert (size (all_theta), [3 2]);
%! assert (predictOneVsAll (all_theta, X), [1; 1; 3; 3]);
