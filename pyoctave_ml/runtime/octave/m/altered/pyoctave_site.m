function varargout = pyoctave_site (site, f, varargin)
  % One operation of a rewritten function. F is a function, or an array that is being indexed.
  global pyoctave_way pyoctave_amounts;
  if (! pyoctave_amounts(site))
    [varargout{1:max (nargout, 1)}] = f (varargin{:});
  elseif (strncmp (pyoctave_way, "shaken", 6))
    varargout = {shaken(pyoctave_amounts(site), strcmp (pyoctave_way, "shaken"), f, varargin{:})};
  else
    [varargout{1:max (nargout, 1)}] = pyoctave_as_numpy (pyoctave_way, f, varargin{:});
  end
end

function r = shaken (ulps, even_if_whole, f, a, b)
  % Move a sum by some ulps of its terms.
  r = f (a, b);
  if (isfloat (r) && ! issparse (r))
    moves = even_if_whole | (a != fix (a)) | (b != fix (b));
    r += ulps * eps (class (r)) * moves .* max (abs (a), abs (b));
  end
end
