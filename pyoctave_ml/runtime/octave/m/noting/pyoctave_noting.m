function [notes, count] = pyoctave_noting (name, nout, varargin)
  % Call a function, and note how it calls the handles among its arguments.
  % A row of NOTES has a handle's number, the count of outputs asked for, the arguments and the
  % outputs. The handles are numbered depth first. COUNT is of all calls, noted or not.
  global pyoctave_notes pyoctave_counts;
  pyoctave_notes = cell (0, 4);
  pyoctave_counts = [];
  given = pyoctave_mapped (varargin, @noted);
  [outputs{1:nout}] = feval (name, given{:});
  pyoctave_sampled (outputs);
  notes = pyoctave_notes;
  count = sum (pyoctave_counts);
end

function g = noted (f)
  global pyoctave_counts;
  pyoctave_counts(end + 1) = 0;
  number = numel (pyoctave_counts);
  note = @call;
  g = @(varargin) note (number, f, varargin{:});
end

function varargout = call (number, f, varargin)
  global pyoctave_notes pyoctave_counts;
  [varargout{1:max (nargout, 1)}] = f (varargin{:});
  count = ++pyoctave_counts(number);
  if (count <= 8 || ! bitand (count, count - 1))
    outputs = varargout;
    try  % A port may expect the gradient that this function never takes.
      [outputs{1:max (nargout, 2)}] = f (varargin{:});
    end
    pyoctave_notes(end + 1, :) = {number, numel(varargout), varargin, outputs};
  end
end
