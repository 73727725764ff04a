function varargout = randg (varargin)
  pyoctave_drawn (6, []);
  [varargout{1:nargout}] = builtin ("randg", varargin{:});
end
