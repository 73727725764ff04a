function pyoctave_capture (name, file, wanted, args)
  % Append a call to FILE, which outlives a script that hangs or crashes. The first 200 calls
  % of a function are kept, then ever fewer, and none once it has filled its 64 MB.
  persistent tallies = struct ();
  mlock ();  % Survives "clear all".

  if (isfield (tallies, name))
    tally = tallies.(name);
  else
    tally = struct ("calls", 0, "next", 1, "bytes", 0);
  end
  tally.calls++;
  if (tally.calls >= tally.next && tally.bytes < 64e6 && sizeof (args) < 256e6)
    packed = pyoctave_pack ([{wanted}, args]);
    stream = fopen (file, "a", "ieee-le");
    fwrite (stream, 8 * numel (packed), "uint64");
    fwrite (stream, packed, "double");
    fclose (stream);
    tally.bytes += 8 * numel (packed);
    tally.next = merge (tally.calls < 200, tally.calls + 1, 1.2 * tally.calls);
  end
  tallies.(name) = tally;
end
