function depth = firstAbove(T, level)
% For each column, the first row whose value exceeds level, or 0 if none does.
depth = zeros(1, size(T, 2));
for j = 1:size(T, 2)
    hit = find(T(:, j) > level, 1);
    if ~isempty(hit)
        depth(j) = hit;
    end
end
end
