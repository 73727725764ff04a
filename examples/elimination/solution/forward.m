function y = forward (L, b)
  % Solve L * y = b, where L is lower triangular with ones on its diagonal.
  y = b;
  for k = 2:rows (L)
    y(k) -= L(k, 1:k - 1) * y(1:k - 1);
  end
end
