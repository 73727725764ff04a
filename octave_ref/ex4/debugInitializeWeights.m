function W = debugInitializeWeights (fan_out, fan_in)
  % W = debugInitializeWeights (fan_out, fan_in)
  %
  % fan_out x (1 + fan_in) fixed weights: sin (1) / 10, sin (2) / 10, ...,
  % column by column.

  W = reshape (sin (1:fan_out * (1 + fan_in)), fan_out, 1 + fan_in) / 10;
end

%!assert (debugInitializeWeights (2, 2), sin ([1 3 5; 2 4 6]) / 10)
