%% Numerical methods, sheet 4
clear; close all; clc

A = [9.0 1.5 0.5 2.0
     1.0 7.5 2.5 0.3
     0.7 2.0 8.0 1.2
     2.2 0.4 1.0 6.5];
b = [3.1; -1.4; 2.6; 0.9];

%% 1. Is the system well behaved?
disp(dominanceMargin(A)');
[i, j, pivot] = choosePivot(A);
fprintf('First pivot: A(%d,%d) = %g\n', i, j, pivot);

%% 2. Damping against residual
dampings = [0.1 0.5 2];
misfit = zeros(size(dampings));
for k = 1:numel(dampings)
    x = tikhonovSolve(A, b, dampings(k));
    misfit(k) = rmsResidual(A, x, b);
end
figure;
loglog(dampings, misfit, 'o-');
xlabel('damping'); ylabel('RMS residual');
pause;

%% 3. Cosines between random directions
[U, lengths] = unitColumns(randn(5, 3));
cosines = U' * U

%% 4. Four measured tensors, turned by 30 degrees about z
R = [cosd(30) -sind(30) 0; sind(30) cosd(30) 0; 0 0 1];
turned = transformTensors(R, randn(3, 3, 4));
disp(turned(:, :, 1));

%% 5. Flow round two one-way loops that meet at node 3
W = sparse([1 2 3 3 4 5], [2 3 1 4 5 3], [1.5 1.5 1.5 4 4 4], 5, 5);
[L, degree] = outLaplacian(W);
fprintf('%d nonzeros, largest degree %g\n', nnz(L), max(degree));
