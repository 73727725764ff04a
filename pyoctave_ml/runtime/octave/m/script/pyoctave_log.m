function pyoctave_log (number, kind, values)
  % Append a frame to the log of this KIND for the function with this NUMBER.
  packed = pyoctave_pack (values);
  file = sprintf ("%s/../%d.%s", getenv ("PYOCTAVE_COPIES"), number, kind);
  stream = fopen (file, "a", "ieee-le");
  pyoctave_send (stream, packed);
  fclose (stream);
end
