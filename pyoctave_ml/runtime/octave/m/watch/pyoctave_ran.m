function pyoctave_ran (block)
  global pyoctave_blocks pyoctave_steps;
  pyoctave_blocks(block) += 1;
  if (--pyoctave_steps < 0)
    error ("pyoctave:steps", "too many steps");
  end
end
