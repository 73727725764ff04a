function [J, grad] = cofiCostFunc (params, Y, R, num_users, num_movies, num_features, lambda)
  % [J, grad] = cofiCostFunc (params, Y, R, num_users, num_movies, num_features, lambda)
  %
  % The cost of predicting the ratings Y (movies x users) as X * Theta', where
  % R is 1, and its gradient. params is [X(:); Theta(:)].

  split = num_movies * num_features;
  X = reshape (params(1:split), num_movies, num_features);
  Theta = reshape (params(split + 1:end), num_users, num_features);

  errors = (X * Theta' - Y) .* R;
  J = (sumsq (errors(:)) + lambda * sumsq (params(:))) / 2;
  grad = reshape ([(errors * Theta)(:); (errors' * X)(:)], size (params)) + lambda * params;
end

%!test
%! [J, grad] = cofiCostFunc ([1; 2; 3], [5 1], [1 0], 2, 1, 1, 1);
%! assert ({J, grad}, {11.5, [-5; -1; 3]});
