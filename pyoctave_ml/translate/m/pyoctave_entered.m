function yes = pyoctave_entered (first)
  % Whether this call of a function is watched. FIRST is the number of its first statement.
  persistent counts = [];
  counts(end + 1:first) = 0;
  count = ++counts(first);
  yes = count <= 150 || ! mod (count, 100);
  if (yes)
    pyoctave_watches (0, first);
  end
end
