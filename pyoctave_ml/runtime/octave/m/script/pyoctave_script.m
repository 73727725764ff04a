function done = pyoctave_script (folder, file, seed)
  % Run the user's script in the base workspace, as if they had typed its name.
  tally = @pyoctave_capture;  % The script may change the path.
  builtin ("cd", folder);
  for generator = {"rand", "randn", "rande", "randg", "randp"}
    builtin (generator{1}, "state", seed);
  end
  unwind_protect
    try
      source (file, "base");
    catch failure
      if (! strcmp (failure.identifier, "pyoctave:exit"))
        rethrow (failure);
      end
    end
  unwind_protect_cleanup
    tally ();
  end
  done = true;
end
