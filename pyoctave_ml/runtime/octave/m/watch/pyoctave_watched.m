function [ran, near, returned] = pyoctave_watched (name, counts, varargin)
  % Call a function that octave/watching.py has rewritten. protocol/traces.py describes the outputs.
  % COUNTS are those of its outputs, blocks and comparisons, and the most steps that it may take.
  global pyoctave_blocks pyoctave_lefts pyoctave_near pyoctave_remote pyoctave_steps;
  pyoctave_blocks = zeros (counts(2), 1);
  pyoctave_lefts = cell (counts(3), 1);
  pyoctave_near = NaN (counts(3), 5);
  pyoctave_remote = realmax (counts(3), 2);
  pyoctave_steps = counts(4);
  try
    [outputs{1:counts(1)}] = feval (name, varargin{:});
    pyoctave_sampled (outputs);  % The lines of a handle that it returns run only now.
    returned = double (pyoctave_steps >= 0);
  catch
    returned = 0;
  end
  ran = pyoctave_blocks;
  near = pyoctave_near;
end
