function [best, place] = topScores(scores, k)
%TOPSCORES The k highest scores, best first, and their positions.
assert(k >= 1 && k == fix(k), 'k must be a positive integer');
[sorted, order] = sort(scores, 'descend');
k = min(k, numel(scores));
best = sorted(1:k);
place = order(1:k);
end
