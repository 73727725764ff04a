function [incoming, outgoing] = pyoctave_streams (nowhere)
  % Take the standard streams for frames. NOWHERE, the null device, takes their place for users' code.
  incoming = fopen (nowhere, "rb");
  outgoing = fopen (nowhere, "wb");
  dup2 (stdin, incoming);
  dup2 (stdout, outgoing);
  dup2 (fopen (nowhere, "rb"), stdin);
  dup2 (fopen (nowhere, "wb"), stdout);
  dup2 (stdout, stderr);
end
