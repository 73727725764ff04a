function m = trimmedMean(x, percent)
%TRIMMEDMEAN Mean of x without its most extreme values.
%   percent is the share of the sample to drop, half from each end.

n = numel(x);
k = round(n * percent / 200);
if percent < 0 || 2 * k >= n
  error('trimmedMean: cannot drop %g%% of %d values', percent, n);
end
x = sort(x);
m = mean(x(k+1:n-k));
end
