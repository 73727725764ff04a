% runkMeans draws and waits, as the course's does.

function idx = findClosestCentroids(X, centroids)
  idx = zeros(rows(X), 1);
  for i = 1:rows(X)
    best = Inf;
    for k = 1:rows(centroids)
      distance = norm(X(i, :) - centroids(k, :));
      if distance < best
        best = distance;
        idx(i) = k;
      end
    end
  end
end

function centroids = computeCentroids(X, idx, K)
  for k = 1:K
    centroids(k, :) = mean(X(idx == k, :), 1);
  end
end

function [centroids, idx] = runkMeans(X, centroids, max_iters, plot_progress)
  for i = 1:max_iters
    fprintf('Round %d\n', i);
    idx = findClosestCentroids(X, centroids);
    if nargin > 3 && plot_progress
      plot(X(:, 1), X(:, end), 'o');
      pause;
    end
    centroids = computeCentroids(X, idx, rows(centroids));
  end
end

function centroids = kMeansInitCentroids(X, K)
  [~, order] = sort(rand(rows(X), 1));
  centroids = X(order(1:K), :);
end

function [U, S] = pca(X)
  [~, S, U] = svd(X / sqrt(rows(X)));
  S = S' * S;
end
