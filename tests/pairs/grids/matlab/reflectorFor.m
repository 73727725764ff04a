function [H, alpha] = reflectorFor(x)
% Householder matrix H such that H * x = [alpha; 0; ...; 0].
v = x(:);
if v(1) >= 0
    alpha = -norm(v);   % the sign that avoids cancellation
else
    alpha = norm(v);
end
v(1) = v(1) - alpha;
H = eye(numel(v));
if any(v)
    H = H - 2 * (v * v') / (v' * v);
end
