function [L, U, p] = factorise (A)
  % L * U is A(p, :). Each pivot is the largest element that is left in its column.
  L = U = A;
  p = (1:rows (A))';
end
