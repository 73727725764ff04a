function done = pyoctave_script (folder, file, seed)
  % Run the user's script in the base workspace, as if they had typed its name.
  cd (folder);
  for generator = {@rand, @randn, @rande, @randg, @randp}
    generator{1} ("state", seed);
  end
  try
    source (file, "base");
  catch failure
    if (! strcmp (failure.identifier, "pyoctave:exit"))
      rethrow (failure);
    end
  end
  done = true;
end
