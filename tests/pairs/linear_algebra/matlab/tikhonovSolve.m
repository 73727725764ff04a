function x = tikhonovSolve(A, b, damping)
%TIKHONOVSOLVE Minimise |A*x - b|^2 + damping^2 * |x|^2.
if damping <= 0
    error('damping must be positive');
end
n = size(A, 2);
x = [A; damping * eye(n)] \ [b; zeros(n, 1)];
end
