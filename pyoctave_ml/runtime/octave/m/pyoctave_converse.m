function pyoctave_converse (prompt)
  % Answer requests for ever, within one call from oct2py; octave/relay.py is the other side.
  %
  % A request and its reply are files. Asking for a line of input, with this PROMPT, says that the
  % reply is there. The line says that the next request is.
  folder = getenv ("OCT2PY_TEMP_DIR");
  reply = uint8 (pyoctave_setup ());
  while (true)
    file = fopen ([folder, "/reply"], "wb");
    fwrite (file, reply, class (reply));
    fclose (file);
    builtin ("input", ["ready", prompt], "s");
    file = fopen ([folder, "/request"], "rb");
    request = fread (file, Inf, "double");
    fclose (file);
    reply = pyoctave_answer (request);
  end
end
