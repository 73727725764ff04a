function pyoctave_serve (nowhere)
  % Answer frames on the standard streams; the twin of Server in protocol/frames.py.
  % NOWHERE is the null device, which takes the place of those streams for users' code.

  greeting = pyoctave_setup ();
  incoming = fopen (nowhere, "rb");
  outgoing = fopen (nowhere, "wb");
  dup2 (stdin, incoming);
  dup2 (stdout, outgoing);
  dup2 (fopen (nowhere, "rb"), stdin);
  dup2 (fopen (nowhere, "wb"), stdout);
  dup2 (stdout, stderr);

  send (outgoing, uint8 (greeting));
  while (! isempty (bytes = fread (incoming, 1, "uint64")))
    send (outgoing, pyoctave_answer (fread (incoming, bytes / 8, "double")));
  end
end

function send (stream, frame)
  fwrite (stream, sizeof (frame), "uint64");
  fwrite (stream, frame, class (frame));
  fflush (stream);
end
