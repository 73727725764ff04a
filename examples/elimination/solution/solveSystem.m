function x = solveSystem (A, b)
  % Solve A * x = b with the other three functions.
  [L, U, p] = factorise (A);
  x = backward (U, forward (L, b(p)));
end
