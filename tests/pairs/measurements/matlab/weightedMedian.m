function m = weightedMedian(x, w)
%WEIGHTEDMEDIAN Smallest value at which half of the total weight is reached.
[x, order] = sort(x);
running = cumsum(w(order));
m = x(find(running >= running(end) / 2, 1));
end
