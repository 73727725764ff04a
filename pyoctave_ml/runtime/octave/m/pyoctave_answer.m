function reply = pyoctave_answer (packed)
  % Run a request's calls until its slice of time is used; python/__main__.py's twin.
  %
  % The user's folders are copies, and the working folder is scratch, so they lose no file to a
  % function that writes one.

  values = pyoctave_unpack (packed);
  request = values{1};
  calls = mat2cell (values(2:end), 1, request.counts);
  if (request.fresh)
    clear -global;
    clear -functions;  % Octave 7 misses an edit made within the same second.
  end
  setenv ("PYOCTAVE_COPIES", request.copies);
  for package = request.packages(1:end * request.fresh)
    try
      pkg ("load", package{1});
    catch failure
      message = ["Octave's ", failure.message, ": install it, or leave it out of --pkg"];
      reply = pyoctave_pack ({request.token, "missing_package", message, package{1}});
      return;
    end
  end

  for [value, name] = request.variables
    set_global (name, value);
  end
  home = pwd ();
  % Printed text is dropped: it would pass slowly through oct2py, and may look like a prompt.
  printed = evalc ("[failed, table, results, drawn] = run_calls (request, calls);");
  table(:, 3) = -(were_singular (printed, table(:, 3)) & ! table(:, 1));
  if (! strcmp (builtin ("pwd"), home))  % Octave reads its whole path again at each cd.
    builtin ("cd", home);
  end
  reply = pyoctave_pack ([{request.token}, failed, {table}, results{:}, drawn]);
end

function [failed, table, results, drawn] = run_calls (request, calls)
  % FAILED has the kind of a failure to load, its message, and the package that is lacking.
  failed = {"", "", ""};
  table = zeros (numel (calls), 3);
  results = cell (1, numel (calls));
  % Named outputs, since a cell would take one that was never assigned without an error.
  names = sprintf ("out%d,", 1:request.nout)(1:(end - 1) * (request.nout > 0));
  statement = ["f (call{1}{:}); outputs = {", names, "};"];
  if (request.nout > 0)
    statement = ["[", names, "] = ", statement];
  end
  deadline = time () + request.slice;
  done = 0;

  drawn = {};
  draws = isfield (request, "draws");
  if (draws)
    request.folders{end + 1} = [fileparts(mfilename ("fullpath")), "/draws"];
  end

  pyoctave_path (request.folders, request.fresh && numel (request.packages));
  search = builtin ("path");
  try
    f = str2func (request.name);
    nargin (request.name);  % Parses the file.
    found = functions (f).file;
    if (isempty (found))  % It is in a package.
      found = __which__ (request.name).file;
    end
    if (! (is_same_file (found, request.file) || strcmp (request.name, "pyoctave_run_script")))
      error ("Octave would run %s in place of %s", found, request.file);
    end
  catch failure
    failed = {"syntax", failure.message, ""};
    calls = {};
  end

  traced = request.traced;
  sampled = any (request.sampled);
  global pyoctave_points;
  pyoctave_points = {};
  for call = calls
    done++;
    if (sampled)
      pyoctave_points = {};
      if (request.sampled(done))
        pyoctave_points = call{1}{end};
        call{1}(end) = [];
      end
    end
    lastwarn ("");
    if (draws)
      pyoctave_drawn ("begin", request.draws{done});
    end
    try
      if (traced)
        pyoctave_scripted ();
      end
      eval (statement);
      if (traced)
        outputs = [{pyoctave_scripted()}, outputs];
      elseif (sampled)
        outputs = pyoctave_sampled (outputs);
      end
      results{done} = outputs;
    catch failure
      table(done, 1) = 1;
      results{done} = {describe(failure, request.folders{1})};
      failed = lacking_package (failure);
      if (! isempty (failed{1}))
        break;
      end
    end
    if (lastwarn ())
      table(done, 3) = true;
      builtin ("puts", "\apyoctave_warned");
    end
    if (draws)
      drawn{done} = pyoctave_drawn ("end", []);
    end
    if (builtin ("time") > deadline)
      break;
    end
  end
  if (! builtin ("strcmp", builtin ("path"), search))
    builtin ("path", search);
  end
  pyoctave_path ();

  results = results(1:done);
  table = table(1:done, :);
  table(:, 2) = cellfun ("numel", results);
end

function singular = were_singular (printed, warned)
  % lastwarn keeps only the last warning of a call, so the others are sought in what it printed.
  % That ends with a mark if the call has WARNED at all.
  singular = false (size (warned));
  calls = find (warned);
  if (calls)
    marks = strfind (printed, "\apyoctave_warned");
    pieces = 1 + lookup (marks, strfind (printed, "matrix singular to machine precision"));
    singular(calls(pieces(pieces <= numel (calls)))) = true;
  end
end

function set_global (pyoctave_name, pyoctave_value)
  if (isvarname (pyoctave_name))
    eval (["global ", pyoctave_name, "; ", pyoctave_name, " = pyoctave_value;"]);
  end
end

function failed = lacking_package (failure)
  % Octave gives the name that it could not find, and the package that has it, only as text.
  failed = {"", "", ""};
  name = regexp (failure.message, ['^(?:''|invalid function handle.*@|feval: function ''|', ...
                                   '\w+fun: invalid function NAME: )(\w+)'], "tokens", "once");
  if (! isempty (name) && ! exist (name{1}, "file") && ! exist (name{1}, "builtin"))
    owner = regexp (__unimplemented__ (name{1}), 'belongs\s+to\s+the\s+(\S+)', "tokens", "once");
    if (! isempty (owner))
      remedy = "install it, and name it with --pkg";
      message = sprintf ("%s needs Octave's package %s: %s", name{1}, owner{1}, remedy);
      failed = {"missing_package", message, owner{1}};
    end
  elseif (! isempty (failure.stack) && strcmp (failure.stack(1).name, "load_packages"))
    found = regexp (failure.message, 'package (\S+) is not installed', "tokens", "once");
    if (! isempty (found))
      failed = {"missing_package", ["Octave's ", failure.message], found{1}};
    end
  end
end

function message = describe (failure, folder)
  % The error, and the last line of the user's code that it passed.
  % A file in a copy is named in full, for runnable.py to say which of the user's it stands for.
  message = failure.message;
  copies = getenv ("PYOCTAVE_COPIES");
  folder = merge (isempty (copies), folder, copies);
  for frame = failure.stack(:)'
    if (frame.line > 0 && strncmp (frame.file, folder, numel (folder))
        && isempty (stat ([frame.file, ".wrapper"])))
      file = merge (isempty (copies), regexprep (frame.file, '.*[/\\]', ""), frame.file);
      message = sprintf ("%s (%s, line %d)", message, file, frame.line);
      return;
    end
  end
end
