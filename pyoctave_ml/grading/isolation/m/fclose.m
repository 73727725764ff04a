function status = fclose (file)
  % A script's habitual fclose ("all") would close the streams of pyoctave_serve.
  status = 0;
  if (! ischar (file))
    status = builtin ("fclose", file);
  end
end
