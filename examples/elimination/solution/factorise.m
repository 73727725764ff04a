function [L, U, p] = factorise (A)
  % L * U is A(p, :). Each pivot is the largest element that is left in its column.
  n = rows (A);
  p = (1:n)';
  for k = 1:n - 1
    [~, pivot] = max (abs (A(k:n, k)));
    A = swapRows (A, k, k + pivot - 1);
    p = swapRows (p, k, k + pivot - 1);
    A(k + 1:n, k) /= A(k, k);
    A(k + 1:n, k + 1:n) -= A(k + 1:n, k) * A(k, k + 1:n);
  end
  L = tril (A, -1) + eye (n);
  U = triu (A);
end
