function seconds = toc (varargin)
  seconds = pyoctave_tick ();
end
