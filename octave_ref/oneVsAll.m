function all_theta = oneVsAll(X, y, num_of_classes, lambda)
  % ONEVSALL  Train one logistic classifier for each class.
  %   all_theta = oneVsAll(X, y, num_of_classes, lambda) takes the examples X
  %   (m x n, with their column of ones) and their labels y (m x 1, from 1 to
  %   num_of_classes). Row k of all_theta tells class k from the rest, after 50
  %   iterations of fmincg from zeros.
  %
  %   See also: predictOneVsAll, lrCostFunction, fmincg.

  n = columns(X);
  options = optimset('GradObj', 'on', 'MaxIter', 50);
  all_theta = zeros(num_of_classes, n);

  for k = 1:num_of_classes
    in_class = double(y == k);
    cost = @(theta) lrCostFunction(theta, X, in_class, lambda);
    all_theta(k, :) = fmincg(cost, zeros(n, 1), options);
  end
end

%!test
%! X = [ones(6, 1), [0, 0; 0, 1; 4, 0; 4, 1; 2, 5; 2, 6]];
%! y = [1; 1; 2; 2; 3; 3];
%! all_theta = oneVsAll(X, y, 4, 0.1);  % Class 4 has no example.
%! assert (size(all_theta), [4, 3]);
%! assert (predictOneVsAll(X, all_theta), y);

%!test  % With no features, the weights are the log odds of each class.
%! assert (oneVsAll(ones(4, 1), [1; 2; 2; 2], 2, 1), [-log(3); log(3)], 1e-6);
