function pyoctave_path (folders, fresh)
  % Put the user's FOLDERS on the path. With no arguments, their code has run.
  %
  % Each change makes Octave read its whole path again, which takes as long as a request does. So
  % the folders stay until a FRESH request, unless they hide something of Octave's own: a save.m or
  % a length.m of theirs would break oct2py.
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
  stay = cellfun (@(folder) any (strcmp (folder, folders)), added) & ! fresh;
  if (! all (stay))
    rmpath (added{! stay});
  end
  if (numel (folders) != nnz (stay) || ! all (strcmp (folders, added(stay))))
    has_classes = any (cellfun (@(folder) numel (glob ([folder, "/@*"])), folders));
    warning ("on", "Octave:shadowed-function", "local");
    said = evalc ('builtin ("addpath", folders{:});');
    hide = has_classes || ! builtin ("isempty", said);
  end
  added = folders;
end
