function x = rande (varargin)
  if (! nargin)
    x = pyoctave_drawn (3, builtin ("rande"));
  elseif (! ischar (varargin{1}))
    x = pyoctave_drawn (3, builtin ("rande", varargin{:}));
  elseif (nargin == 1)
    x = pyoctave_asked (3, "rande", varargin{1});
  else
    pyoctave_drawn ("seed", [{"rande"}, varargin]);
  end
end
