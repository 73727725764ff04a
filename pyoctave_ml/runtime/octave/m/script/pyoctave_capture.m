function given = pyoctave_capture (number, limit, args, outputs, began)
  % Log a call of the function with this NUMBER, in a file that outlives a hang or a crash.
  %
  % Every call is kept until they fill LIMIT bytes; then ever fewer, to show where a long run
  % goes, and none past twice the limit. Large calls have a limit of their own, so that they cannot
  % crowd out the small ones. With no arguments, write what is still waiting.
  %
  % The log's first frame has the path and the global variables, which the function may depend on.
  % Each other has the count of calls so far, a table of how many arguments, outputs and seconds
  % each call in the frame has, and their values.
  %
  % GIVEN are the outputs for the caller, in which each handle logs where it is first called.
  persistent calls = [];  % For each function, of small calls and of large ones.
  persistent bytes = [];
  persistent next = [];
  persistent waiting = cell (0, 4);
  persistent written = 0;
  mlock ();  % Survives "clear all".

  if (nargin > 0)
    seconds = builtin ("time") - began;
    given = outputs;
    if (! all (cellfun ("isnumeric", outputs)) && (number > rows (calls) || calls(number, 1) < 8))
      given = pyoctave_mapped (outputs, @(f) pyoctave_using (number, f));
    end
    if (number > rows (calls) || ! any (calls(number, :)))
      calls(number, 1:2) = bytes(number, 1:2) = next(number, 1:2) = 0;
      folders = cellfun (@make_absolute_filename, ostrsplit (path (), pathsep)(2:end), ...
                         "UniformOutput", false);
      pyoctave_log (number, "calls", {folders, globals()});
    end
    own = max (sizeof ({args, outputs}), 1000);
    kind = 1 + (own > 1e5);
    calls(number, kind) += 1;
    if (calls(number, kind) >= next(number, kind) && bytes(number, kind) < 2 * limit && own < 256e6)
      waiting(end + 1, :) = {number, args, outputs, seconds};
      bytes(number, kind) += own;
      next(number, kind) = (bytes(number, kind) >= limit) * 1.2 * calls(number, kind);
    end
    % Writing costs far more than waiting. A function's first calls go at once, in case of a hang.
    if (rows (waiting) < 200 && sum (calls(number, :)) > 200 && time () < written + 0.5)
      return;
    end
  end
  for k = find (any (calls, 2))'
    if (nargin == 0 || k == number || any ([waiting{:, 1}] == k))
      own = waiting([waiting{:, 1}] == k, 2:4)';
      table = [cellfun("numel", own(1:2, :))', vertcat(own{3, :})];
      pyoctave_log (k, "calls", [{sum(calls(k, :)), table}, own{1:2, :}]);
    end
  end
  waiting = cell (0, 4);
  written = time ();
end

function pyoctave_values = globals ()
  pyoctave_values = struct ();
  for pyoctave_name = who ("global")'
    eval (sprintf ("global %s; pyoctave_values.%s = %s;", pyoctave_name{[1, 1, 1]}));
  end
end
