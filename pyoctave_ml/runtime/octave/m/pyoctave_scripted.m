function [value, gradient] = pyoctave_scripted (script, x, varargin)
  % The twin of Scripted in python/objectives.py. Without arguments, it returns the points
  % that were asked for and starts afresh.
  persistent asked count x0 value0 gradient0;

  if (nargin == 0)
    value = asked(:);
    asked = [];
    count = 0;
    return;
  elseif (count == 0)
    value = script(1, 1);
    gradient = script(1, 2);
    for place = 1:numel (varargin)
      gradient = gradient + place * varargin{place};
    end
  elseif (count == 2000)
    error ("the objective was evaluated %d times", count);
  else
    ratios = script(2 + mod (count - 1, rows (script) - 1), :);
    value = value0 + ratios(1) * ((x - x0) * gradient0);
    gradient = ratios(2) * gradient0;
  end
  if (count == 0 || (isfinite (x + value + gradient) && gradient != 0))
    x0 = x;
    value0 = value;
    gradient0 = gradient;
  end
  asked(++count) = x;
end
