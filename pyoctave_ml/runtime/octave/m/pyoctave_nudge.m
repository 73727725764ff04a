function pyoctave_nudge (largest, names, steady)
  % Move the caller's variables of these NAMES, or else all, as other rounding might have.
  %
  % The direction depends on the name and on the value. So equal elements stay equal, a symmetric
  % matrix stays symmetric, and twice the ulps take the same value twice as far. Numbers such as 3
  % and 2.5 were never rounded, and a STEADY scalar sets the length of a range.

  plan = pyoctave_notes ("plan");
  if (isempty (names))
    names = evalin ("caller", "who")';
  end
  for name = names
    value = evalin ("caller", name{1}, "[]");
    if (! isfloat (value) || issparse (value) || isempty (value) || numel (value) > largest ...
        || value(1) == plan.handle || (isscalar (value) && any (strcmp (name, steady))))
      continue;
    end
    is_exact = value == round (value) | (isa (value, "double") & value == double (single (value)));
    is_matrix = plan.wholes && issquare (value) && ! isscalar (value);
    movable = isfinite (value) & (is_matrix | ! is_exact);
    if (any (movable(:)))
      halves = double (typecast (double (abs (value(movable)(:))), "uint32"));
      salt = sum (sqrt (name{1} + (1:numel (name{1})) / 7));
      bits = halves(1:2:end)(:) + halves(2:2:end)(:);
      turn = mod ((bits + salt) * sqrt (plan.direction + 0.1), 1) - 0.5;
      steps = (0.6 * sign (turn) + 0.8 * turn) * plan.ulps * eps (class (value));
      value = full (value);
      value(movable) = value(movable)(:) .* (1 + steps);
      assignin ("caller", name{1}, value);
    end
  end
end
