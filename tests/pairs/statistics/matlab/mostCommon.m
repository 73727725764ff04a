function [value, count] = mostCommon(votes)
% The most frequent value and how often it occurs. The smallest wins a draw.
[candidates, ~, slot] = unique(votes);
tally = accumarray(slot(:), 1);
[count, best] = max(tally);
value = candidates(best);
end
