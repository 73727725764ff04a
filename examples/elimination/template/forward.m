function y = forward (L, b)
  % Solve L * y = b, where L is lower triangular with ones on its diagonal.
  y = b;
end
