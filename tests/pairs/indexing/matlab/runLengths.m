function [values, lengths] = runLengths(v)
% Run-length encoding: [5 5 2] gives values [5 2] and lengths [2 1].
values = v(1);
lengths = 1;
for i = 2:length(v)
    if v(i) == values(end)
        lengths(end) = lengths(end) + 1;
    else
        values(end+1) = v(i);
        lengths(end+1) = 1;
    end
end
end
