function x = pyoctave_asked (method, generator, word)
  % Answer rand ("state"), which is no draw, or rand ("single"), which is one.
  x = builtin (generator, word);
  if (any (strcmp (word, {"single", "double"})))
    x = pyoctave_drawn (method, x);
  end
end
