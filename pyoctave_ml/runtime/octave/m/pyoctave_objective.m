function f = pyoctave_objective (kind, A, b)
  % The handle that an objective stands for; the twin of python/objectives.py.
  switch (strtok (kind))
    case "scripted"
      f = @(x, varargin) pyoctave_scripted (A, x, varargin{:});
    case "softplus"
      formula = @softplus;  % A handle still finds a subfunction after clear -functions.
      f = @(x) formula (A, b, x);
    case "quartic"
      formula = @quartic;
      f = @(x) formula (A, b, x);
  end
end

function [value, gradient] = softplus (A, weights, x)
  growth = exp (A * x);
  value = sum (log (1 + growth)) / rows (A) + sum (weights .* x .* x) / 2;
  gradient = A' * (1 - 1 ./ (1 + growth)) / rows (A) + weights .* x;
end

function [value, gradient] = quartic (A, b, x)
  r = A * x - b;
  value = sum (r .* r / 2 + r .* r .* r .* r / 4) + 1;
  gradient = A' * (r + r .* r .* r);
end
