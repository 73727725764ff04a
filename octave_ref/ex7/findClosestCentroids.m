function idx = findClosestCentroids (X, centroids)
  % idx = findClosestCentroids (X, centroids)
  %
  % For each row of X, the index of the nearest row of centroids. The first of
  % equally near centroids wins, and one that holds NaN is skipped.

  distances = zeros (rows (X), rows (centroids));
  for k = 1:rows (centroids)
    distances(:, k) = sumsq (X - centroids(k, :), 2);
  end
  [~, idx] = min (distances, [], 2);
end

%!assert (findClosestCentroids ([0; 1; 2], [2; 0]), [2; 1; 1])
%!assert (findClosestCentroids ([1 1], [NaN NaN; 5 5]), 2)
