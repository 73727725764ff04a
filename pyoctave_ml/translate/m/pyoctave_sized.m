function pyoctave_sized (site, now, is_after)
  % Log whether an assignment changed the size of what it wrote into.
  persistent before = {} known = [];
  if (! is_after)
    before{site} = now;
    return;
  end
  grew = ! isequal (before{site}, now);
  known(end + 1:site) = 0;
  if (known(site) <= grew)
    known(site) = 1 + grew;
    pyoctave_note (site, sprintf ("%d", grew));
  end
end
