function pyoctave_entered (first, last)
  % Have this call of a function watched, unless there were many. Its statements are FIRST to LAST.
  % The function that was entered first is the one being studied, and those it calls get less.
  persistent counts = [] studied = first;
  counts(end + 1:first) = 0;
  count = ++counts(first);
  if (count <= merge (first == studied, 150, 30) || ! bitand (count, count - 1))
    pyoctave_watches (first, last);
  end
end
