% Marks for one class, from the scores of three tests.
clear; close all; clc

X = load ("scores.txt");
weights = [2; 3; 5];

[Z, mu, sigma] = standardScores (X);
marks = finalMarks (X, weights);
best = topStudents (marks, 3);

printf ("The best students are rows %d, %d and %d\n", best);
bar (marks); xlabel ("student"); ylabel ("mark");
pause;
