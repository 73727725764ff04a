function yes = pyoctave_entered (first, last)
  % Whether this call of a function is watched. Its statements are numbered from FIRST to LAST.
  % The function that was entered first is the one being studied, and those it calls get less.
  persistent counts = [] studied = first;
  counts(end + 1:first) = 0;
  count = ++counts(first);
  yes = count <= merge (first == studied, 150, 30) || ! bitand (count, count - 1);
  if (yes)
    pyoctave_watches (first, last);
  end
end
