function varargout = pyoctave_altered (name, way, amounts, varargin)
  % Call a rewritten function, and do in another WAY each operation whose amount is not zero.
  global pyoctave_way pyoctave_amounts;
  pyoctave_way = way;
  pyoctave_amounts = amounts;
  [varargout{1:nargout}] = feval (name, varargin{:});
end
