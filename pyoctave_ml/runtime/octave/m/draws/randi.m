function x = randi (bounds, varargin)
  % Octave's own numbers, made from one uniform number each so that the other side can follow.
  type = "double";
  if (nargin > 1 && ischar (varargin{end}))
    type = varargin{end};
    varargin(end) = [];
  end
  if (! (isnumeric (bounds) && ! isempty (bounds) && all (bounds == fix (bounds))))
    error ("randi: the bounds must be whole numbers");
  elseif (isscalar (bounds))
    bounds = [1, bounds];
  end
  low = double (bounds(1));
  span = double (bounds(2)) - low + 1;
  if (! (span >= 1 && span < flintmax ()))
    error ("randi: the bounds must hold at least one number, and fewer than flintmax");
  end
  u = builtin ("rand", varargin{:});
  % Octave draws some to spare, in case it must reject any.
  wanted = numel (u) / (floor (flintmax () / span) * span / flintmax ());
  builtin ("rand", ceil (wanted + 10 * sqrt (wanted - numel (u))) - numel (u), 1);
  x = feval (type, low + floor (pyoctave_drawn (4, u) * span));
end
