function centroids = kMeansInitCentroids (X, K)
  % centroids = kMeansInitCentroids (X, K)
  %
  % K rows of X, drawn at random without replacement.

  centroids = X(randperm (rows (X), K), :);
end

%!assert (sortrows (kMeansInitCentroids ([1 2; 3 4; 5 6], 3)), [1 2; 3 4; 5 6])
%!assert (size (kMeansInitCentroids (magic (4), 1)), [1 4])
