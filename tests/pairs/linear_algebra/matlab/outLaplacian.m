function [L, degree] = outLaplacian(W)
% Laplacian of a directed graph. W is sparse; W(i,j) weighs the edge i -> j.
n = size(W, 1);
assert(size(W, 2) == n, 'W must be square');
degree = full(sum(W, 2));
L = spdiags(degree, 0, n, n) - W;
end
