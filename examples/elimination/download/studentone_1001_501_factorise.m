function [L, U, p] = factorise (A)
  n = length (A);
  L = zeros (n);
  U = A;
  p = (1:n)';
  for k = 1:n
    [~, i] = max (abs (U(k:end, k)));
    i += k - 1;
    U = swapRows (U, k, i);
    L = swapRows (L, k, i);
    p = swapRows (p, k, i);
    L(k:n, k) = U(k:n, k) / U(k, k);
    U(k + 1:n, :) -= L(k + 1:n, k) * U(k, :);
  end
  U = triu (U);
end
