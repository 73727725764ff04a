function seconds = cputime ()
  seconds = pyoctave_tick ();
end
