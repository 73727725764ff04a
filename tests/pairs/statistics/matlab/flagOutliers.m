function mask = flagOutliers(x, opts)
% True where x lies more than opts.threshold robust deviations from the median.
% opts.minScale keeps the deviation from collapsing on nearly constant data.
centre = median(x);
scale = max(robustScale(x, centre), opts.minScale);
mask = abs(x - centre) > opts.threshold * scale;
end

function s = robustScale(x, centre)
s = 1.4826 * median(abs(x - centre));
end
