function [row, col, pivot] = choosePivot(A)
% Complete pivoting: the place and value of the entry of largest magnitude.
[~, k] = max(abs(A(:)));
[row, col] = ind2sub(size(A), k);
pivot = A(k);
end
