function pyoctave_f = pyoctave_handle (pyoctave_text, pyoctave_captured)
  % Make a function handle again, from its text and the variables that it captured.
  for [pyoctave_value, pyoctave_name] = pyoctave_captured
    eval ([pyoctave_name, " = pyoctave_value;"]);
  end
  pyoctave_f = eval (pyoctave_text);
end
