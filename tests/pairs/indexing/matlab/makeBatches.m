function batches = makeBatches(v, batchSize)
% Cut v into a cell array of batches. Only the last may be short.
if batchSize < 1 || mod(batchSize, 1) ~= 0
    error('batchSize must be a positive integer');
end
batches = {};
first = 1;
while first <= numel(v)
    last = min(first + batchSize - 1, numel(v));
    batches{end+1} = v(first:last);
    first = last + 1;
end
end
