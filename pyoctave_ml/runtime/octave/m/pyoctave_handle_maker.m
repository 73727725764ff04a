function pyoctave_make = pyoctave_handle_maker (pyoctave_text, pyoctave_names)
  % A function that makes a handle again, from the values of the variables that it captured.
  % It takes one more argument, so that a variable called varargin is one like any other.
  pyoctave_make = eval (["@(", strjoin([pyoctave_names(:)', {"~"}], ", "), ") ", pyoctave_text]);
end
