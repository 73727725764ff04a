function [U, S] = pca (X)
  % [U, S] = pca (X)
  %
  % The principal directions of X, which is already centred, as the columns of
  % U. The diagonal matrix S holds the variance along each, largest first.

  [U, S] = svd (X' * X / rows (X));
end

%!test
%! [U, S] = pca ([1 0; -1 0; 0 2; 0 -2]);
%! assert (abs (U), [0 1; 1 0], eps);
%! assert (full (S), [2 0; 0 0.5], eps);
