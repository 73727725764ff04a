function name = pyoctave_mfilename (option = "")
  % mfilename, for a function that was moved out of a script: it answers with that script.
  stack = dbstack (1);
  name = regexprep (stack(1).file, '\.functions[/\\][^/\\]*$', "");
  [folder, stem] = fileparts (name);
  if (strcmp (option, "fullpath"))
    name = fullfile (folder, stem);
  elseif (! strcmp (option, "fullpathext"))
    name = stem;
  end
end
