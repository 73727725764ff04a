function varargout = qr (varargin)
  [varargout{1:max (nargout, 1)}] = builtin ("qr", varargin{:});
  if (nargout >= 2)
    signs = pyoctave_signs (columns (varargout{1}));
    varargout{1} .*= signs;
    varargout{2} .*= signs';
  end
end
