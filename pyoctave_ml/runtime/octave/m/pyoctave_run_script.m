function run = pyoctave_run_script (plan, varargin)
  % Run a whole script, and give its variables, printed text and plots; python/scripts' twin.
  %
  % harness/scripts/running.py makes the PLAN. The other arguments are the script's inputs.
  % The script leaves nothing behind that the next run, or the next check, could notice.

  [folder, scratch] = working_folder (plan);
  file = [folder, "/pyoctave_running.m"];  % Beside the script, which may ask where it is.
  write (file, plan.text);
  usual = cellfun (@fileread, plan.files, "UniformOutput", false);
  cellfun (@write, plan.files, plan.texts);
  [home, search, warnings] = deal (pwd (), path (), warning ());
  clear -global;
  clear -functions;
  pyoctave_notes ("start", plan, varargin);
  for name = plan.stand_ins
    builtin ("addpath", [fileparts(mfilename ("fullpath")), "/", name{1}]);
  end
  for k = 1:plan.turns  % Where flipped/ stands in, each turn flips other vectors.
    pyoctave_signs (1);
  end
  warning ("off", "all");
  if (! strcmp (home, folder))  % It takes longer than a small script does.
    builtin ("cd", folder);
  end
  text = evalc ("in_a_workspace_of_its_own ();");
  if (! strcmp (path (), search))
    path (search);
  end
  warning ("on", "all");
  warning (warnings);
  lastwarn ("");
  format ();
  fixed_point_format (false);
  fclose ("all");
  unlink (file);
  cellfun (@write, plan.files, usual);
  if (! isempty (scratch))
    builtin ("cd", home);
    confirm_recursive_rmdir (false, "local");
    [~] = rmdir (scratch, "s");
  end

  notes = pyoctave_notes ("stop");
  run = struct ("variables", notes.variables, "unsent", notes.unsent, "series", {notes.series}, ...
                "other_plots", {notes.other_plots}, "error", "", "line", 0);
  if (numel (text) > plan.max_text)  % A mark with nothing after it says nothing.
    text(text > 127) = " ";
    text = regexprep (text, '\x01\d+\x02(?=\x01)', "");
  end
  run.text = text(1:min (end, plan.max_text + 1));
  if (! isempty (notes.failure) && ! strcmp (notes.failure.identifier, "pyoctave:exit"))
    if (! isempty (regexp (notes.failure.message, 'belongs\s+to\s+the|^package \S+ is not')))
      rethrow (notes.failure);  % For pyoctave_answer to name the package that is lacking.
    end
    % Its first paragraph, without a column, which the text that ran does not keep.
    run.error = regexprep (strrep (notes.failure.message, file, plan.name), ...
                           {'\n\n.*', ' near line \d+, column \d+'}, "");
    run.line = pyoctave_notes ("line", notes.failure.stack);
  end
end

function in_a_workspace_of_its_own ()
  % The script may clear any variable here, so none is kept across it.
  try
    source ("pyoctave_running.m");
  catch pyoctave_failure
    pyoctave_notes ("failure", pyoctave_failure);
  end
  for pyoctave_name = builtin ("who")'
    pyoctave_notes ("variable", pyoctave_name{1}, builtin ("eval", pyoctave_name{1}));
  end
end

function [folder, scratch] = working_folder (plan)
  % A copy that cannot be written to, as in a sandbox, is copied again.
  [folder, scratch] = deal ([plan.root, "/", plan.within], "");
  if (! plan.is_read_only)
    return;
  end
  scratch = tempname ();
  folder = [scratch, "/", plan.within];
  copy (plan.root, scratch, plan.max_copied);
  for other = plan.beside
    copy (other{1}, folder, plan.max_copied);
  end
end

function copy (from, to, largest)
  [~] = mkdir (to);
  for name = readdir (from)'
    [old, new] = deal ([from, "/", name{1}], [to, "/", name{1}]);
    if (name{1}(1) == "." || ! isempty (lstat (new)))
      continue;
    elseif (isfolder (old))
      copy (old, new, largest);
    elseif (stat (old).size <= largest || symlink (old, new) != 0)
      stream = fopen (old, "rb");
      write (new, fread (stream, Inf, "*uint8"));
      fclose (stream);
    end
  end
end

function write (file, bytes)
  stream = fopen (file, "wb");
  fwrite (stream, bytes);
  fclose (stream);
end
