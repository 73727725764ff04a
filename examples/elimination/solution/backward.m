function x = backward (U, y)
  % Solve U * x = y, where U is upper triangular.
  x = y;
  for k = rows (U):-1:1
    x(k) /= U(k, k);
    x(1:k - 1, 1) -= U(1:k - 1, k) * x(k);
  end
end
