function pyoctave_serve (nowhere)
  % Answer frames on the standard streams; the twin of Server in protocol/frames.py.
  greeting = pyoctave_setup ();
  [incoming, outgoing] = pyoctave_streams (nowhere);
  pyoctave_send (outgoing, uint8 (greeting));
  while (! isempty (bytes = fread (incoming, 1, "uint64")))
    pyoctave_send (outgoing, pyoctave_answer (fread (incoming, bytes / 8, "double")));
  end
end
