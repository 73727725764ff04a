function [centroids, idx] = runkMeans (X, initial_centroids, max_iters, plot_progress)
  % [centroids, idx] = runkMeans (X, initial_centroids, max_iters, plot_progress)
  %
  % max_iters rounds of K-means. idx is the assignment that the last centroids
  % were computed from. plot_progress is optional, and nothing is drawn.

  centroids = initial_centroids;
  idx = zeros (rows (X), 1);
  for k = 1:max_iters
    idx = findClosestCentroids (X, centroids);
    centroids = computeCentroids (X, idx, rows (centroids));
  end
end

%!test
%! [centroids, idx] = runkMeans ([0; 2; 10], [0; 2], 1, false);
%! assert ({centroids, idx}, {[0; 6], [1; 2; 2]});
%!assert (runkMeans ([0; 2; 10], [0; 2; 99], 3), [1; 10; NaN])
