function x = solveSystem (A, b)
  % Solve A * x = b with the other three functions.
  x = b;
end
