function pyoctave_note (site, text)
  % Add a line to the log, whose place pyoctave_log_file gives, at once: the code may yet hang.
  stream = fopen (pyoctave_log_file (), "a");
  fprintf (stream, "[%d,%s]\n", site, text);
  fclose (stream);
end
