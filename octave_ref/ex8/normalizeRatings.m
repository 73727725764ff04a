function [Ynorm, Ymean] = normalizeRatings (Y, R)
  % [Ynorm, Ymean] = normalizeRatings (Y, R)
  %
  % Subtract each movie's mean rating from its ratings, which are where R is 1.
  % Ynorm is 0 elsewhere. A movie that nobody rated has a mean of NaN.

  unrated = R != 1;
  Y(unrated) = 0;
  Ymean = sum (Y, 2) ./ sum (! unrated, 2);
  Ynorm = Y - Ymean;
  Ynorm(unrated) = 0;
end

%!test
%! [Ynorm, Ymean] = normalizeRatings ([5 1 9; 2 2 2], [1 1 0; 0 0 0]);
%! assert ({Ynorm, Ymean}, {[2 -2 0; 0 0 0], [3; NaN]});
