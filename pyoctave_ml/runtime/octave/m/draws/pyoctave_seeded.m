function pyoctave_seeded (generator, kind, seed)
  % Set a seed as the code asks, unless it is given the other side's draws.
  if (ischar (seed))  % "reset" is a new seed each time.
    key = tempname ();
  else
    key = [generator, sprintf(" %.17g", seed)];
  end
  if (pyoctave_drawn ("seed", key))
    builtin (generator, kind, seed);
  end
end
