function x = backward (U, y)
  % Solve U * x = y, where U is upper triangular.
  x = y;
end
