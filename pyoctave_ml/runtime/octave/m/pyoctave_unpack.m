function values = pyoctave_unpack (packed)
  % A row of values from one column of doubles; the twin of unpack in protocol/wire.py.

  count = packed(1);
  table = reshape (packed(2:1 + 3 * count), count, 3);
  pieces = mat2cell (packed(2 + 3 * count:end), table(:, 2) .* table(:, 3), 1);
  values = cellfun (@reshape, pieces, num2cell (table(:, 2)), num2cell (table(:, 3)), ...
                    "UniformOutput", false)';
  for k = find (table(:, 1) == 2)'
    values{k} = decode (values{k}, 0);
  end
end

function [value, at] = decode (tokens, at)
  % Read the value that starts after position AT, and return the position of its end.
  code = tokens(at + 1);
  if ((code == 0 || code == 3) && tokens(at + 3) == 2 && ! tokens(at + 2))
    % Nearly every part is a real matrix or text, and each statement counts.
    last = at + 5 + tokens(at + 4) * tokens(at + 5);
    value = reshape (tokens(at + 6:last), tokens(at + 4), tokens(at + 5));
    at = last;
    if (code)
      value = char (value);
    end
    return;
  end
  is_complex = tokens(at + 2);
  shape = tokens(at + 4:at + 3 + tokens(at + 3))';
  at += 3 + numel (shape);
  if (isscalar (shape))
    shape = [1, shape];
  end
  count = prod (shape);
  if (code < 12)
    width = count * (1 + (is_complex || code >= 10));
    value = reshape (dense (tokens(at + 1:at + width), code, is_complex), shape);
    at += width;
  elseif (code == 12)
    [value, at] = decode_many (tokens, at, count);
    value = reshape (value, shape);
  elseif (code == 13)
    [names, at] = decode (tokens, at);
    [fields, at] = decode_many (tokens, at, count * numel (names));
    value = reshape (cell2struct (reshape (fields, numel (names), count), names, 1), shape);
  elseif (code == 14)
    [parts, at] = decode_many (tokens, at, 3);
    value = sparse (parts{:}, shape(1), shape(2));
  elseif (code == 17)
    [value, at] = decode_handle (tokens, at);
  elseif (code == 18)
    [parts, at] = decode_many (tokens, at, 2);  % A request has only the points.
    flat = pyoctave_unpack (parts{1});
    value = mat2cell (flat(2:end), 1, flat{1});
  else
    [parts, at] = decode_many (tokens, at, 2);
    value = pyoctave_objective (parts{1}, parts{2}{:});
  end
end

function [values, at] = decode_many (tokens, at, count)
  values = cell (1, count);
  for k = 1:count
    [values{k}, at] = decode (tokens, at);
  end
end

function [f, at] = decode_handle (tokens, at)
  % The handles of a batch mostly differ only in the values that they captured. So the last one's
  % HEAD, which is its text and the names of those values, is kept with a function that makes it.
  persistent head = NaN;
  persistent make count;
  last = at + numel (head);
  if (last > numel (tokens) || any (tokens(at + 1:last) != head))
    [text, last] = decode (tokens, at);
    [names, last] = decode (tokens, last + 5);  % Past the class and size of their struct.
    make = pyoctave_handle_maker (text, names);
    count = numel (names);
    head = tokens(at + 1:last);
  end
  maker = make;  % A captured value may be another handle.
  [captured, at] = decode_many (tokens, last, count);
  f = maker (captured{:}, []);
  at += 5 + tokens(at + 5);  % What Python needs to know of it, as text.
end

function value = dense (flat, code, is_complex)
  name = pyoctave_classes (){code + 1};
  if (code >= 10)
    value = typecast (uint32 (flat), name);
  else
    value = feval (name, flat);
  end
  if (is_complex)
    value = complex (value(1:end / 2), value(end / 2 + 1:end));
  end
end
