function varargout = pyoctave_as_numpy (trap, f, varargin)
  % Do an operation as the NumPy that looks like it does. Each TRAP is a function below.
  [varargout{1:max (nargout, 1)}] = feval (trap, f, varargin{:});
end

function varargout = first_axis (f, x, varargin)
  if (isempty (varargin))
    before_dimension = struct ("max", {{[]}}, "min", {{[]}}, "std", {{0}}, "var", {{0}});
    if (isfield (before_dimension, func2str (f)))
      varargin = before_dimension.(func2str (f));
    end
    varargin{end + 1} = 1;
  end
  [varargout{1:nargout}] = f (x, varargin{:});
end

function r = row_for_element (A, varargin)
  if (is_matrix (A) && numel (varargin) == 1 && isnumeric (varargin{1}))
    varargin{2} = ":";
  end
  r = A(varargin{:});
end

function r = row_major (f, varargin)
  if (is_function_handle (f) && strcmp (func2str (f), "reshape"))
    r = f (varargin{:});
    r = reshape (varargin{1}.', columns (r), rows (r)).';
  elseif (is_matrix (f) && numel (varargin) == 1 && ! islogical (varargin{1}))
    r = f.'(varargin{1});
  else
    r = f (varargin{:});
  end
end

function r = mask_by_rows (A, varargin)
  if (is_matrix (A) && numel (varargin) == 1 && islogical (varargin{1}))
    r = A.'(varargin{1}.');
  else
    r = A(varargin{:});
  end
end

function r = paired_subscripts (A, varargin)
  is_list = @(k) isnumeric (k) && numel (k) > 1;
  if (is_matrix (A) && numel (varargin) == 2 && all (cellfun (is_list, varargin)))
    r = A(sub2ind (size (A), varargin{1}(:), varargin{2}(:)));
  else
    r = A(varargin{:});
  end
end

function r = len (f, x)
  r = rows (x);
end

function r = logical_arithmetic (f, a, b)
  r = f (a, b);
  if (islogical (a) && islogical (b))
    r = double (r != 0);
  end
end

function r = negated_logical (f, x)
  r = merge (islogical (x), double (! x), f (x));
end

function r = inverted_bits (f, x)
  r = -x - 1;
end

function r = not_complex (f, varargin)
  r = f (varargin{:});
  if (all (cellfun ("isreal", varargin)))
    r(imag (r) != 0) = NaN;
  end
end

function r = zero_division (f, a, b)
  if (isscalar (a) && isscalar (b) && b == 0)
    error ("division by zero");
  end
  r = f (a, b);
end

function r = floor_division (f, a, b)
  r = f (a, b);
  if (isinteger (r))
    r = cast (floor (f (double (a), double (b))), class (r));
  end
end

function r = overflow (f, a, b)
  r = f (a, b);
  if (isinteger (r))
    low = double (intmin (class (r)));
    count = double (intmax (class (r))) - low + 1;
    r = cast (low + mod (f (double (a), double (b)) - low, count), class (r));
  end
end

function r = halves_to_even (f, x)
  r = f (x);
  is_half = abs (x - fix (x)) == 0.5;
  r(is_half) = 2 * f (x(is_half) / 2);
end

function [r, place] = nan_wins (f, x, varargin)
  if (numel (varargin) == 1)
    r = f (x, varargin{1});
    r(isnan (x) | isnan (varargin{1})) = NaN;
  else
    [r, place] = f (x, varargin{:});
    [has_nan, first] = max (isnan (x), varargin{:});
    r(has_nan) = NaN;
    place(has_nan) = first(has_nan);
  end
end

function r = n_for_n_minus_one (f, x, varargin)
  r = f (x, 1, varargin{2:end});
end

function r = arange (f, first, step, last)
  r = first + (0:ceil ((last + step - first) / step) - 1) * step;
end

function r = empty_reversal (f, first, step, last)
  r = f (first, step, last);
  if (step < 0 && last == 1)
    r = zeros (1, 0);
  end
end

function r = no_broadcast (f, a, b)
  if (is_column_and_row (a, b) || is_column_and_row (b, a))
    r = f (a(:), b(:));
  else
    r = f (a, b);
  end
end

function r = inner_for_outer (f, a, b)
  if (is_column_and_row (a, b))
    r = f (b, a);
  else
    r = f (a, b);
  end
end

function r = frobenius (f, x, varargin)
  if (isempty (varargin))
    varargin = {"fro"};
  end
  r = f (x, varargin{:});
end

function r = no_conjugate (f, x)
  r = x.';
end

function varargout = lower_cholesky (f, x, varargin)
  [varargout{1:nargout}] = f (x, "lower");
end

function r = modulo_zero (f, a, b)
  r = f (a, b);
  r(b == 0 & true (size (r))) = NaN;
end

function answer = is_matrix (x)
  answer = ismatrix (x) && rows (x) > 1 && columns (x) > 1;
end

function answer = is_column_and_row (a, b)
  answer = iscolumn (a) && isrow (b) && ! isscalar (a) && ! isscalar (b);
end
