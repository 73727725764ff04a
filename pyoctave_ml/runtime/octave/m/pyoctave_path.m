function pyoctave_path (folders, again)
  % Put the user's FOLDERS on the path. With no arguments, their code has run. They are added AGAIN
  % if a package may have come before them.
  %
  % Each change makes Octave read its whole path again, which takes longer than most requests do. So
  % the folders stay while they are wanted, unless they hide something of Octave's own: an fopen.m or
  % a length.m of theirs would break our own code.
  persistent added = {};
  persistent hide = false;
  mlock ();

  if (nargin == 0)
    if (hide)
      builtin ("rmpath", added{:});
      added = {};
      hide = false;
    end
    return;
  end
  stay = cellfun (@(folder) any (strcmp (folder, folders)), added) & ! again;
  if (! all (stay))
    rmpath (added{! stay});
  end
  if (numel (folders) != nnz (stay) || ! all (strcmp (folders, added(stay))))
    has_classes = any (cellfun (@(folder) numel (glob ([folder, "/@*"])), folders));
    warning ("on", "Octave:shadowed-function", "local");
    warning ("off", "backtrace", "local");
    said = evalc ('builtin ("addpath", folders{:});');
    % People give their scripts these names, and we never call Octave's.
    said = builtin ("regexprep", said, '[^\n]*[/\\](demo|example|test)\.m shadows[^\n]*\n', "");
    hide = has_classes || ! builtin ("isempty", said);
  end
  added = folders;
end
