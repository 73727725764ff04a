function centroids = computeCentroids (X, idx, K)
  % centroids = computeCentroids (X, idx, K)
  %
  % Row k is the mean of the rows of X whose idx is k, for k = 1..K. An empty
  % cluster gives a row of NaN.

  members = sparse (1:rows (X), idx, 1, rows (X), K);
  centroids = full (members' * X) ./ full (sum (members, 1))';
end

%!assert (computeCentroids ([1 2; 3 4; 5 9], [1; 3; 1], 3), [3 5.5; NaN NaN; 3 4])
%!assert (computeCentroids (7, 2, 2), [NaN; 7])
