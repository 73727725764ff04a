function x = solveSystem (A, b)
  [L, U, order] = factorise (A);
  y = forward (L, b(order));
  x = backward (U, y);
end
