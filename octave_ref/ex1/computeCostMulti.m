function J = computeCostMulti (X, y, theta)
  % J = computeCostMulti (X, y, theta)
  %
  % computeCost, which already takes any number of features.

  J = computeCost (X, y, theta);
end

%!assert (computeCostMulti ([1 1 0; 1 2 1], [1; 3], [0; 1; 3]), 1)
