function x = randn (varargin)
  if (! nargin)
    x = pyoctave_drawn (2, builtin ("randn"));
  elseif (! ischar (varargin{1}))
    x = pyoctave_drawn (2, builtin ("randn", varargin{:}));
  elseif (nargin == 1)
    x = pyoctave_asked (2, "randn", varargin{1});
  else
    pyoctave_drawn ("seed", [{"randn"}, varargin]);
  end
end
