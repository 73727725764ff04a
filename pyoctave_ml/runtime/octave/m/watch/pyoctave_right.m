function value = pyoctave_right (k, value)
  % Note how comparison K falls; the twin of Watcher.pair in python/watching.py.
  global pyoctave_lefts pyoctave_near;
  a = pyoctave_lefts{k};
  if (! (isreal (a) && isreal (value)) || ischar (a) || ischar (value))
    return;
  elseif (isscalar (a) && isscalar (value))  % As in most loops, so it is worth a short cut.
    gap = a - value;
    if (a == value)
      pyoctave_near(k, 5) = a;
    elseif (isfinite (gap))
      side = [1, 2] + 2 * (a > value);
      if (! (abs (diff (pyoctave_near(k, side))) < abs (gap)))
        pyoctave_near(k, side) = [double(a), double(value)];
      end
    end
  elseif (isscalar (a) || isscalar (value) || size_equal (a, value))
    a = full (double (a(:)));
    b = full (double (value(:)));
    gaps = a - b;
    pairs = [a + zeros(size (b)), b + zeros(size (a))];
    for side = [1, 3; 2, 4]
      candidates = [pyoctave_near(k, side); pairs(sign (gaps) == side(1) - 2 & isfinite (gaps), :)];
      [~, nearest] = min (abs (diff (candidates, 1, 2)));
      pyoctave_near(k, side) = candidates(nearest, :);
    end
    if (any (gaps == 0))
      pyoctave_near(k, 5) = pairs(find (gaps == 0, 1), 1);
    end
  end
end
