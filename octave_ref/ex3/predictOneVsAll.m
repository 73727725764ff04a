function p = predictOneVsAll (all_theta, X)
  % p = predictOneVsAll (all_theta, X)
  %
  % The most probable label for each row of X, which comes WITHOUT a column of
  % ones. The first of equal probabilities wins.

  [~, p] = max (sigmoid ([ones(rows (X), 1), X] * all_theta'), [], 2);
end

%!assert (predictOneVsAll ([0 -1; 0 1], [-1; 0; 1]), [1; 1; 2])
%!assert (predictOneVsAll ([40 0; 50 0], 1), 1)
