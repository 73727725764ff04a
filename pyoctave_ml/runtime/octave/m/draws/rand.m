function x = rand (varargin)
  if (! nargin)
    x = pyoctave_drawn (1, builtin ("rand"));
  elseif (! ischar (varargin{1}))
    x = pyoctave_drawn (1, builtin ("rand", varargin{:}));
  elseif (nargin == 1)
    x = pyoctave_asked (1, "rand", varargin{1});
  else
    pyoctave_drawn ("seed", [{"rand"}, varargin]);
  end
end
