function [values, counts] = tally (x)
  % The distinct values, commonest first.
  [values, ~, groups] = unique (x);
  counts = accumarray (groups, 1);
  [counts, order] = sort (counts, "descend");
  values = values(order);
end
