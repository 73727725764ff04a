function text = shown (value)
  % A value as JSON: its class, its size, whether it is sparse, and its elements by columns.
  if (iscell (value))
    parts = cellfun (@shown, value(:)', "UniformOutput", false);
    data = sprintf ("%s,", parts{:});
  elseif (isstruct (value))
    data = "";
    for k = 1:numel (value)
      data = [data, "[", shown(fieldnames (value)), ",", shown(struct2cell (value(k))), "],"];
    end
  elseif (isnumeric (value) || islogical (value) || ischar (value))
    numbers = full (double (value(:)));
    if (iscomplex (value))
      numbers = [real(numbers), imag(numbers)]';
    end
    data = regexprep (sprintf ("%.17e,", numbers), {"Inf", "NA"}, {"Infinity", "NaN"});
    data = data(1:end * ! isempty (value));
  else
    data = "";
  end
  text = sprintf ('["%s",[%s],%d,[%s]]', class (value), sprintf ("%d,", size (value))(1:end - 1), ...
                  issparse (value), data(1:end - 1));
end
