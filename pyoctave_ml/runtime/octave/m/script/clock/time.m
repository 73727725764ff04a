function seconds = time ()
  seconds = pyoctave_tick ();
end
