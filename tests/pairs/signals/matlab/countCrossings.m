function n = countCrossings(x)
  ## Number of times that x changes sign. Samples of exactly zero are skipped.
  n = 0;
  last = 0;
  for k = 1:numel(x)
    s = sign(x(k));
    if (s == 0)
      continue;
    endif
    if (s == -last)
      n++;
    endif
    last = s;
  endfor
endfunction
