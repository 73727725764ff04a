function names = labelled (x)
  names = {};
  for k = 1:numel (x)
    names{end + 1} = [upper("item "), num2str(k), sprintf(": %.2f", x(k))];
  end
end
