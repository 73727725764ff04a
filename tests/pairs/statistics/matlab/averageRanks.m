function r = averageRanks(x)
% Ranks from 1 (smallest) to n. Equal values share the mean of their ranks.
n = length(x);
r = zeros(size(x));
for i = 1:n
    below = 0;
    same = 0;
    for j = 1:n
        if x(j) < x(i)
            below = below + 1;
        elseif x(j) == x(i)
            same = same + 1;
        end
    end
    r(i) = below + (same + 1) / 2;
end
end
