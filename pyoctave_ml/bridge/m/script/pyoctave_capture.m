function pyoctave_capture (name, file, args, outputs)
  % Append a call to FILE, which outlives a script that hangs or crashes. The first 200 calls
  % of a function are kept, then ever fewer, and none once it has filled its 64 MB. Before them
  % come the path and the global variables, which the function may depend on.
  persistent tallies = struct ();
  mlock ();  % Survives "clear all".

  if (isfield (tallies, name))
    tally = tallies.(name);
  else
    tally = struct ("calls", 0, "next", 1, "bytes", 0);
    folders = cellfun (@make_absolute_filename, ostrsplit (path (), pathsep)(2:end), ...
                       "UniformOutput", false);
    append_frame (file, {folders, globals()});
  end
  tally.calls++;
  if (tally.calls >= tally.next && tally.bytes < 64e6 && sizeof ({args, outputs}) < 256e6)
    tally.bytes += append_frame (file, [{numel(args)}, args, outputs]);
    tally.next = merge (tally.calls < 200, tally.calls + 1, 1.2 * tally.calls);
  end
  tallies.(name) = tally;
end

function bytes = append_frame (file, values)
  packed = pyoctave_pack (values);
  bytes = 8 * numel (packed);
  stream = fopen (file, "a", "ieee-le");
  fwrite (stream, bytes, "uint64");
  fwrite (stream, packed, "double");
  fclose (stream);
end

function pyoctave_values = globals ()
  pyoctave_values = struct ();
  for pyoctave_name = who ("global")'
    eval (sprintf ("global %s; pyoctave_values.%s = %s;", pyoctave_name{[1, 1, 1]}));
  end
end
