function value = pyoctave_mapped (value, change)
  % Change each function handle in a value, at any depth of cells and structs.
  if (is_function_handle (value))
    value = change (value);
  elseif (iscell (value))
    for k = 1:numel (value)
      value{k} = pyoctave_mapped (value{k}, change);
    end
  elseif (isstruct (value) && numfields (value) > 0)
    fields = pyoctave_mapped (struct2cell (value), change);
    value = reshape (cell2struct (fields, fieldnames (value), 1), size (value));
  end
end
