% Small matrix and grid exercises.
clear; clc;

%% Linear algebra
A = randn(6, 3);
fprintf('Rank-2 error: %.4f\n', lowRankError(A, 2));

leslie = [0 1.2 0.9; 0.6 0 0; 0 0.7 0.3];
fprintf('Population grows by %.3f a year\n', growthRate(leslie));
fprintf('Damped system: %.3f\n', growthRate([0.9 0.2; -0.1 0.5]));

[H, alpha] = reflectorFor(A(:, 1));
disp(H * A);

weather = [0.7 0.2 0.1; 0.3 0.4 0.3; 0.2 0.3 0.5];
disp(advanceChain([0.5 0.3 0.2], weather, 4));

%% Indexing
G = randi(9, 5, 6);
fprintf('Around (3, 4): %d\n', neighbourSum(G, 3, 4));
fprintf('Around (2, 2): %d\n', neighbourSum(G, 2, 2));

temperature = [11.2 12.8 10.1; 14.6 15.9 12.7; 17.3 18.4 14.8; 19.5 21.0 16.6];
disp(firstAbove(temperature, 15));

[word, count] = nthWord('probe 7 reads 21.4 degrees', 4);
fprintf('%s (of %d words)\n', word, count);

disp(clearCrossings(G, [2 4], [1 5]));
