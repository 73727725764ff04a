function [U, lengths] = unitColumns(A)
  % Scale each column to length one. A column of zeros is left as it is.
  lengths = sqrt(sum(A .^ 2, 1));
  U = A;
  keep = lengths > 0;
  U(:, keep) = A(:, keep) ./ lengths(1, keep);
endfunction
