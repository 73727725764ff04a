% A system with a small first pivot.
A = [0.1 2 -1; 3 1 0.5; -2 4 1.5];
x = solveSystem (A, [1; -2; 3.5]);
