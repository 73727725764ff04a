function seconds = pyoctave_tick ()
  % A clock that moves only when it is read, so that a script's runs repeat. A run at another
  % pace shows which numbers are timings.
  persistent ticks = 0;
  ticks += 1;
  seconds = pyoctave_notes ("plan").pace * ticks ^ 1.1;
end
