function p = predictOneVsAll(X, all_theta)
  % PREDICTONEVSALL  The most probable class of each example.
  %   p = predictOneVsAll(X, all_theta) takes the examples X (m x n, with their
  %   column of ones) and one row of weights for each class. p is m x 1.
  %
  %   The first of equal probabilities wins, and NaN is skipped.
  %
  %   See also: oneVsAll.

  [~, p] = max(sigmoid(X * all_theta'), [], 2);
end

%!assert (predictOneVsAll([1, -2; 1, 2], [0, 1; 0, -1]), [2; 1])
%!assert (predictOneVsAll(1, [40; 50; 45]), 1)
%!assert (predictOneVsAll(1, [NaN; -1; 2]), 3)
%!assert (predictOneVsAll(1, [NaN; NaN]), 1)
