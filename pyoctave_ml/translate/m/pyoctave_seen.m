function value = pyoctave_seen (site, value)
  % Pass a value on, and log its kind if that is new at this site.
  % A kind is its class, its shape, whether it is sparse, the kinds of its items, and of its fields.
  persistent known = {} counts = zeros (1, 1e5) latest = zeros (1, 1e5);
  if (site > 1e5)
  elseif (++counts(site) > 1000 && mod (counts(site), 101))  % A test in a long loop.
    return;
  elseif ((isa (value, "double") || islogical (value)) && isreal (value))
    % Most values are like the one before, and this mark tells so sooner than a description.
    if (isscalar (value))
      mark = [value == fix(+value), value > 0, value < 0, isfinite(value), abs(value) < 2^53];
      mark = mark * [1; 2 * mark(1); 4 * mark(1); 8; 16] + 1;
    else
      [height, width, pages] = size (value);
      mark = min ([height, width, pages], 2) * [40; 120; 360] + 1080;
    end
    mark += [issparse(value), islogical(value)] * [3000; 6000];
    if (mark == latest(site))
      return;
    end
    latest(site) = mark;
  end
  kind = described (value, 0);
  if (site > numel (known))
    known{site} = {};
  end
  if (! any (strcmp (kind, known{site})) && numel (known{site}) < 40)
    known{site}{end + 1} = kind;
    pyoctave_note (site, kind);
  end
end

function kind = described (value, depth)
  name = class (value);
  items = fields = "";
  if (iscomplex (value))
    name = "complex";
  elseif (isscalar (value) && isfloat (value) && value == fix (value) && abs (value) < 2^53)
    name = merge (name(1) == "d", {"negative", "zero", "whole"}{sign (value) + 2}, name);
  elseif (isscalar (value) && isa (value, "double") && ! isfinite (value))
    name = "special";
  elseif (is_function_handle (value))
    head = regexp (func2str (value), '^(?:@\([^)]*\)[ (]*)?([\w.]*)', "tokens", "once");
    fields = [',"', head{:}, '":[]'];
  elseif (iscell (value) && depth < 4)
    items = each (value, depth);
  elseif (isstruct (value) && depth < 4)
    for field = fieldnames (value)'
      if (isvarname (field{1}))
        fields = [fields, ',"', field{1}, '":[', each({value.(field{1})}, depth), "]"];
      end
    end
  end
  [height, width, pages] = size (value);
  shapes = {"SCALAR", "COLUMN", "ROW", "MATRIX", "EMPTY", "ARRAY"};
  shape = 1 + (height != 1) + 2 * (width != 1);
  if (height * width * pages == 0)
    shape = 5;
  elseif (pages > 1)
    shape = 6;
  end
  kind = sprintf ('["%s","%s",%d,[%s],{%s}]', name, shapes{shape}, issparse (value), items, ...
                  fields(2:end));
end

function text = each (values, depth)
  kinds = cellfun (@(v) described (v, depth + 1), values(1:min (end, 8)), "UniformOutput", false);
  text = sprintf (",%s", unique (kinds){:})(2:end * ! isempty (kinds));
end
