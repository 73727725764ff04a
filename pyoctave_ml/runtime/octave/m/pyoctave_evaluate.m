function pyoctave_evaluate (nowhere, folders)
  % Call a handle for a port, as often as it asks; python/remote.py is the other end.
  pyoctave_setup ();
  [incoming, outgoing] = pyoctave_streams (nowhere);
  builtin ("addpath", folders{:});
  while (! isempty (bytes = fread (incoming, 1, "uint64")))
    values = pyoctave_unpack (fread (incoming, bytes / 8, "double"));
    if (! ischar (values{1}))
      f = values{1};
    end
    try
      reply = [{""}, cell(1, values{2})];
      [reply{2:end}] = f (values{3:end});
    catch failure
      reply = {failure.message};
    end
    pyoctave_send (outgoing, pyoctave_pack (reply));
  end
end
