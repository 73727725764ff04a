function varargout = svd (varargin)
  % A method, since the built-in svd is one and would win over a plain function.
  [varargout{1:max (nargout, 1)}] = builtin ("svd", varargin{:});
  if (nargout == 3)
    signs = pyoctave_signs (max (size (varargout{2})));
    for k = [1, 3]
      varargout{k} .*= signs(1:columns (varargout{k}));
    end
  end
end
