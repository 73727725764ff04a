function counts = binCounts(x, edges)
% counts(k) is the number of values with edges(k) <= x < edges(k+1).
assert(numel(edges) >= 2 && all(diff(edges) > 0), 'edges must increase');

counts = zeros(1, numel(edges) - 1);
for k = 1:numel(counts)
  counts(k) = sum(x >= edges(k) & x < edges(k+1));
end
end
