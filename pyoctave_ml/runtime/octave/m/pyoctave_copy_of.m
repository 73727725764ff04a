function folders = pyoctave_copy_of (folders)
  % Lead a list of folders, as cd and addpath take them, to their scratch copies if they have any.
  root = getenv ("PYOCTAVE_COPIES");
  if (isempty (root) || ! ischar (folders) || isempty (folders))
    return;
  end
  parts = ostrsplit (folders, pathsep);
  for k = find (! cellfun ("isempty", parts))
    folder = tilde_expand (parts{k});
    if (is_absolute_filename (folder))
      real = canonicalize_file_name (folder);
      copy = [root, real(1 + 2 * ispc ():end)];
      if (! isempty (real) && isfolder (copy))
        parts{k} = copy;
      end
    end
  end
  folders = sprintf (["%s", pathsep], parts{:})(1:end - 1);
end
