function [S, order] = ranked (table)
  % The rows in order, with ties settled by the later columns.
  [S, order] = sortrows (table);
end
