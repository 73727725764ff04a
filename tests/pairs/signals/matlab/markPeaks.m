function isPeak = markPeaks(x, minHeight)
% True at each inner sample, at least minHeight high, that is above the one
% before it and not below the one after. A flat top is marked at its start.
isPeak = false(size(x));
k = 2:numel(x) - 1;
isPeak(k) = x(k) > x(k-1) & x(k) >= x(k+1) & x(k) >= minHeight;
end
