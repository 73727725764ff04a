function A = swapRows (A, i, j)
  A([i, j], :) = A([j, i], :);
end
