function out = mapFeature (X1, X2)
  % out = mapFeature (X1, X2)
  %
  % The 28 products of powers of two features, up to degree 6:
  % 1, X1, X2, X1.^2, X1.*X2, X2.^2, X1.^3, ... X2.^6.

  degree = 6;
  [j, i] = find (triu (ones (degree + 1)));
  powers1 = X1(:) .^ (0:degree);
  powers2 = X2(:) .^ (0:degree);
  out = powers1(:, i - j + 1) .* powers2(:, j);
end

%!assert (mapFeature (2, 3)(1:10), [1 2 3 4 6 9 8 12 18 27])
%!assert (mapFeature ([2; 0], [3; 1])(:, [1 22 28]), [1 64 729; 1 0 1])
