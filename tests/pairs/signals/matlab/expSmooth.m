function y = expSmooth(x, alpha)
% first-order low-pass, started at the first sample
assert(alpha >= 0 && alpha <= 1, 'alpha must lie between 0 and 1');
y = x;
for n = 2:length(x)
  y(n) = alpha*x(n) + (1 - alpha)*y(n-1);
end
