function ids = numberCells(mask)
  % Number the true cells of a grid 1, 2, 3, ... and leave 0 elsewhere.
  ids = zeros(size(mask));
  ids(mask) = 1:nnz(mask);
endfunction
