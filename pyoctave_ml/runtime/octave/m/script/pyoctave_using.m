function g = pyoctave_using (number, pyoctave_used)
  % Wrap a handle that a function returned, to log the first points at which it is called.
  note = @call;
  g = @(varargin) note (number, pyoctave_used, varargin{:});
end

function varargout = call (number, f, varargin)
  persistent counts = [];
  counts(end + 1:number) = 0;
  if (++counts(number) <= 12 && sizeof (varargin) < 1e5)
    pyoctave_log (number, "points", [{max(nargout, 1)}, varargin]);
  end
  varargout = {};
  [varargout{1:nargout}] = f (varargin{:});
end
