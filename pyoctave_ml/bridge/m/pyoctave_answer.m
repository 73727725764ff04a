function reply = pyoctave_answer (packed)
  % Run a request's calls until its slice of time is used; worker/__main__.py's twin.
  %
  % The user's folders are on the path only while their code runs, so a save.m or a length.m
  % of theirs cannot break oct2py. The working folder is scratch, so they lose no file to a
  % function that writes one.

  values = pyoctave_unpack (packed);
  request = values{1};
  calls = mat2cell (values(2:end), 1, request.counts);
  if (request.fresh)
    clear -global;
    clear -functions;  % Octave 7 misses an edit made within the same second.
  end
  try
    if (request.fresh && ! isempty (request.packages))
      pkg ("load", request.packages{:});
    end
  catch failure
    reply = pyoctave_pack ({request.token, "missing_package", failure.message});
    return;
  end

  for [value, name] = request.variables
    set_global (name, value);
  end
  home = pwd ();
  search = path ();
  % Printed text is dropped: it would pass slowly through oct2py, and may look like a prompt.
  evalc ("[kind, problem, table, results] = run_calls (request, calls);");
  cd (home);
  if (! strcmp (path (), search))
    evalc ("path (search);");
  end
  reply = pyoctave_pack ([{request.token, kind, problem, table}, results{:}]);
end

function [kind, problem, table, results] = run_calls (request, calls)
  kind = problem = "";
  table = zeros (numel (calls), 3);
  results = cell (1, numel (calls));
  % Named outputs, since a cell would take one that was never assigned without an error.
  names = sprintf ("out%d,", 1:request.nout)(1:end - 1);
  statement = ["[", names, "] = f (call{1}{:}); outputs = {", names, "};"];
  singular = {"Octave:singular-matrix", "Octave:nearly-singular-matrix"};
  deadline = time () + request.slice;
  done = 0;

  addpath (request.folders{:});
  try
    f = str2func (request.name);
    nargin (request.name);  % Parses the file.
    found = functions (f).file;
    if (! is_same_file (found, request.file))
      error ("Octave would run %s in place of %s", found, request.file);
    end
  catch failure
    kind = "syntax";
    problem = failure.message;
    calls = {};
  end

  traced = request.traced;
  for call = calls
    done++;
    lastwarn ("");
    try
      if (traced)
        pyoctave_scripted ();
      end
      eval (statement);
      if (traced)
        outputs = [{pyoctave_scripted()}, outputs];
      end
      [~, warned] = lastwarn ();
      if (warned)
        table(done, 3) = -any (strcmp (warned, singular));
      end
      results{done} = outputs;
    catch failure
      table(done, 1) = 1;
      results{done} = {describe(failure, request.folders{1})};
    end
    if (builtin ("time") > deadline)
      break;
    end
  end
  rmpath (request.folders{:});

  results = results(1:done);
  table = table(1:done, :);
  table(:, 2) = cellfun ("numel", results);
end

function set_global (pyoctave_name, pyoctave_value)
  if (isvarname (pyoctave_name))
    eval (["global ", pyoctave_name, "; ", pyoctave_name, " = pyoctave_value;"]);
  end
end

function message = describe (failure, folder)
  % The error, and the last line of the user's code that it passed.
  message = failure.message;
  for frame = failure.stack(:)'
    if (frame.line > 0 && strncmp (frame.file, folder, numel (folder)))
      message = sprintf ("%s (%s, line %d)", message, regexprep (frame.file, '.*[/\\]', ""), ...
                         frame.line);
      return;
    end
  end
end
