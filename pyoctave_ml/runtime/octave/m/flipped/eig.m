function varargout = eig (varargin)
  [varargout{1:max (nargout, 1)}] = builtin ("eig", varargin{:});
  if (nargout == 2)
    varargout{1} .*= pyoctave_signs (columns (varargout{1}));
  end
end
