function pyoctave_capture (name, file, limit, args, outputs)
  % Append a call to FILE, which outlives a script that hangs or crashes. Every call is kept
  % until they fill LIMIT bytes. Then ever fewer are, to show where a long run goes, and none
  % past twice the limit. With no arguments, note how many calls each function got in the end.
  %
  % The first frame has the path and the global variables, which the function may depend on.
  % Each other has a call's number and, if it is kept, its count of arguments and its values.
  persistent tallies = struct ();
  mlock ();  % Survives "clear all".

  if (nargin == 0)
    for [tally, name] = tallies
      append_frame (tally.file, {tally.calls});
    end
    return;
  elseif (isfield (tallies, name))
    tally = tallies.(name);
  else
    tally = struct ("file", file, "calls", 0, "next", 1, "bytes", 0);
    folders = cellfun (@make_absolute_filename, ostrsplit (path (), pathsep)(2:end), ...
                       "UniformOutput", false);
    append_frame (file, {folders, globals()});
  end
  tally.calls++;
  if (tally.calls >= tally.next)
    frame = {tally.calls};
    if (tally.bytes < 2 * limit && sizeof ({args, outputs}) < 256e6)
      frame = [frame, {numel(args)}, args, outputs];
    end
    tally.bytes += max (append_frame (file, frame), 4000);
    tally.next = merge (tally.bytes < limit, tally.calls + 1, 1.2 * tally.calls);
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
