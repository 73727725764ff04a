function yes = pyoctave_watches (statement, last)
  % Whether this run of a statement is watched: all of a short loop's are, so that its last
  % round is seen, and ever fewer of a long one's.
  % With LAST, the statements up to that one start their counts again.
  persistent counts = zeros (1, 1e4);
  if (nargin == 2)
    counts(statement:last) = 0;
    return;
  elseif (statement > numel (counts))
    counts(2 * statement) = 0;
  end
  count = ++counts(statement);
  yes = count < 10 || ! bitand (count, count - 1);
end
