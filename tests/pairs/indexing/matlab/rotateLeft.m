function w = rotateLeft(v, k)
% Move the entries of v left by k places, wrapping round. Negative k goes right.
n = numel(v);
w = v(mod((0:n-1) + k, n) + 1);
end
