function varargout = randp (varargin)
  pyoctave_drawn (6, []);
  [varargout{1:nargout}] = builtin ("randp", varargin{:});
end
