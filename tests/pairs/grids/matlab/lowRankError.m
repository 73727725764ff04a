function err = lowRankError(A, k)
%LOWRANKERROR How far A is from its best approximation of rank k.
[U, S, V] = svd(A, 'econ');
keep = 1:min(k, size(S, 1));
err = norm(A - U(:, keep) * S(keep, keep) * V(:, keep)');
end
