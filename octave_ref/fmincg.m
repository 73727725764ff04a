function [X, fX, i] = fmincg(f, X, options, P1, P2, P3, P4, P5)
  % FMINCG  Minimise a function by conjugate gradients.
  %   [X, fX, i] = fmincg(f, X, options, P1, ..., P5) starts from the column X.
  %   f(X, P1, ...) returns a value and its gradient; f is a handle or a name.
  %   fX holds the value after each successful line search, and i the count used.
  %
  %   options.MaxIter (default 100) is a length or a pair [length, red]. A positive
  %   length limits the line searches, and a negative one the evaluations. red
  %   (default 1) is the fall in value that the first step aims at. Two failed
  %   searches in a row end the run. options.Display = 'iter' prints progress.
  %
  %   The algorithm is Carl Edward Rasmussen's: Polak-Ribiere directions and a
  %   Wolfe-Powell line search. The order of operations in each formula is part of
  %   it, as is the sense of each comparison, since one with NaN is false.

  MAX_MOVES = 20;        % In one line search, after its first step.
  MAX_STEP_RATIO = 100;  % Between the first step of a search and the whole of the one before.

  if nargin < 3
    options = [];
  end
  if ischar(f)
    f = str2func(f);
  end
  parameters = {};
  for k = 1:nargin - 3
    parameters{k} = eval(sprintf('P%d', k));
  end
  max_iter = [option(options, 'MaxIter', 100)(:); 1];
  allowed = abs(max_iter(1));
  counts_evaluations = max_iter(1) < 0;
  verbose = strcmpi(option(options, 'Display', 'off'), 'iter');

  fX = [];
  i = double(counts_evaluations);
  failed = false;
  [f0, g] = f(X, parameters{:});
  s = -g;
  d0 = -(s' * s);
  t = max_iter(2) / (1 - d0);

  while i < allowed
    i = i + 1;
    budget = MAX_MOVES;
    if counts_evaluations
      budget = min(budget, allowed - i);
    end
    [succeeded, reached, value, G, t, moves] = line_search(f, parameters, X, s, f0, d0, t, budget);
    i = i + counts_evaluations * moves;

    if succeeded
      X = reached;
      f0 = value;
      fX(end + 1, 1) = value;
      if verbose
        printf('Iteration %4i | Cost: %4.6e\n', i, value);
      end
      s = (G' * G - g' * G) / (g' * g) * s - G;
      d = G' * s;
      if d > 0
        s = -G;
        d = -(s' * s);
      end
      t = t * min(MAX_STEP_RATIO, d0 / (d - realmin));
      d0 = d;
    elseif failed
      break
    else
      % G belongs to the last point tried, not to X.
      s = -G;
      d0 = -(s' * s);
      t = 1 / (1 - d0);
    end
    g = G;
    failed = ~succeeded;
  end
end

function value = option(options, name, value)
  if isfield(options, name) && ~isempty(options.(name))
    value = options.(name);
  end
end

function [succeeded, x, f, g, t, moves] = ...
    line_search(objective, parameters, x, s, f0, d0, t, budget)
  % Search from x along s, where the value is f0 and the slope d0, with a first step t.

  SUFFICIENT_DECREASE = 0.01;  % The value must fall by this share of what d0 promises,
  FLATTENING = 0.5;            % and the slope must shrink to this share of d0.
  MARGIN = 0.1;                % A new point keeps this share of the bracket from its ends.
  MAX_GROWTH = 3;              % An extrapolation multiplies the step by no more than this.

  % The previous point: its value, slope and offset from the current one.
  fp = f0;
  dp = d0;
  b = -t;
  limited = false;
  moves = 0;
  u = t;

  while true
    x = x + u * s;
    [f, g] = objective(x, parameters{:});
    d = g' * s;

    too_far = f > f0 + t * SUFFICIENT_DECREASE * d0 || d > -FLATTENING * d0;
    succeeded = ~too_far && d > FLATTENING * d0;
    if succeeded || moves >= budget
      return
    end

    % The cubic through the two points.
    A = 6 * (f - fp) / b + 3 * (d + dp);
    B = 3 * (fp - f) - b * (dp + 2 * d);
    R = sqrt(B * B - A * d * b * b);
    if ~isreal(R)
      R = NaN;
    end

    if too_far
      limited = true;
      limit = t;
      if f > f0
        u = b - (0.5 * dp * b * b) / (dp * b + f - fp);
      else
        u = (R - B) / A;
      end
      if ~isfinite(u)
        u = b / 2;
      end
      u = max(min(u, MARGIN * b), (1 - MARGIN) * b);
      b = b - u;
    else
      u = -d * b * b / (B + R);
      unusable = ~isfinite(u) || u < 0;
      if limited && (unusable || u + t > limit)
        u = (limit - t) / 2;
      elseif ~limited && (unusable || u + t > t * MAX_GROWTH)
        u = t * (MAX_GROWTH - 1);
      elseif u < -b * MARGIN
        u = -b * MARGIN;
      elseif limited && u < (limit - t) * (1 - MARGIN)
        u = (limit - t) * (1 - MARGIN);
      end
      fp = f;
      dp = d;
      b = -u;
    end
    t = t + u;
    moves = moves + 1;
  end
end

%!shared bowl
%! bowl = @(x, centre) deal(sumsq([1; 3] .* (x - centre)), [2; 18] .* (x - centre));

%!test
%! [x, fX] = fmincg(bowl, [0; 0], [], [1; -2]);
%! assert (x, [1; -2], 1e-8);
%! assert (iscolumn(fX) && all(diff(fX) <= 0));

%!test  % A positive length counts line searches, and a negative one evaluations.
%! [~, fX, i] = fmincg(bowl, [0; 0], optimset('MaxIter', 2), [1; -2]);
%! assert ([numel(fX), i], [2, 2]);
%! [x, fX, i] = fmincg(bowl, [0; 0], optimset('MaxIter', -1), [1; -2]);
%! assert ({x, fX, i}, {[0; 0], [], 1});

%!test  % Two failed searches leave the start as it was.
%! [x, fX, i] = fmincg(@(x) deal(NaN, NaN), 3);
%! assert ({x, fX, i}, {3, [], 2});
