function value = pyoctave_right (k, value)
  % Note how comparison K falls; the twin of Watcher.pair in python/watching.py.
  % pyoctave_remote has the remoteness of each pair that is kept, as protocol/traces.py defines it.
  global pyoctave_lefts pyoctave_near pyoctave_remote;
  a = pyoctave_lefts{k};
  if (! (isreal (a) && isreal (value)) || ischar (a) || ischar (value))
    return;
  elseif (isscalar (a) && isscalar (value))  % As in most loops, so it is worth a short cut.
    a = double (a);
    b = double (value);
    if (a == b)
      pyoctave_near(k, 5) = a;
      return;
    end
    side = 1 + (a > b);
    remote = abs (a - b);
    if (abs (a + b) > 1.02 * remote)
      remote = -abs (a + b) / remote;
    end
    if (remote <= pyoctave_remote(k, side))
      pyoctave_remote(k, side) = remote;
      pyoctave_near(k, 2 * side - [1, 0]) = [a, b];
    end
  elseif (isscalar (a) || isscalar (value) || size_equal (a, value))
    a = full (double (a(:)));
    b = full (double (value(:)));
    gaps = a - b;
    pairs = [a + zeros(size (b)), b + zeros(size (a))];
    remotes = merge (abs (a + b) > 1.02 * abs (gaps), -abs ((a + b) ./ gaps), abs (gaps));
    for side = 1:2
      [remote, nearest] = min (merge (sign (gaps) == 2 * side - 3, remotes, Inf));
      if (remote <= pyoctave_remote(k, side))
        pyoctave_remote(k, side) = remote;
        pyoctave_near(k, 2 * side - [1, 0]) = pairs(nearest, :);
      end
    end
    if (any (gaps == 0))
      pyoctave_near(k, 5) = pairs(find (gaps == 0, 1), 1);
    end
  end
end
