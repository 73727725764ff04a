% Small calls, from which port learns the shapes.
A = randn (5) + 5 * eye (5);
x = randn (7, 1);
B = blur (randn (6, 8), rand (3, 2));
[S, order] = ranked (randi (3, 8, 3));
[values, counts] = tally (randi (4, 9, 1));
energy = spectrum (x);
best = records (x);
sorted = insertionSort (x);
slowly = eliminate (A, x(1:5));
[quickly, misfit] = solved (A, x(1:5));
swing = pendulum (0.7, 6);
U = heat (randn (5, 6), 3);
u = poisson (4);
names = labelled (x);
