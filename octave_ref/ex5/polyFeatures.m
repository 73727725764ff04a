function X_poly = polyFeatures (X, p)
  % X_poly = polyFeatures (X, p)
  %
  % Column k holds the vector X to the power k, for k = 1..p.

  X_poly = X(:) .^ (1:p);
end

%!assert (polyFeatures ([2; -3], 3), [2 4 8; -3 9 -27])
%!assert (polyFeatures (2, 1), 2)
