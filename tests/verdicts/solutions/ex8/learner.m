function [mu sigma2] = estimateGaussian(X)
  mu = sum(X, 1) / rows(X);
  sigma2 = var(X, 1, 1);
end

function [bestEpsilon bestF1] = selectThreshold(yval, pval)
  bestEpsilon = bestF1 = 0;
  for epsilon = min(pval):(max(pval) - min(pval)) / 1000:max(pval)
    tp = yval' * (pval < epsilon);
    prec = tp / sum(pval < epsilon);
    rec = tp / sum(yval);
    F1 = 2 * prec * rec / (prec + rec);
    if F1 > bestF1
      bestF1 = F1;
      bestEpsilon = epsilon;
    end
  end
end

function [J, grad] = cofiCostFunc(params, Y, R, num_users, num_movies, num_features, lambda)
  X = reshape(params(1:num_movies * num_features), num_movies, []);
  Theta = reshape(params(numel(X) + 1:end), num_users, []);
  M = X * Theta' - Y;
  J = sum(M(R == 1) .^ 2) / 2 + lambda / 2 * sum(params .^ 2);
  grad = [vec(M .* R * Theta); vec((M .* R)' * X)] + lambda * params;
end
