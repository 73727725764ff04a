function handles = pyoctave_plotted (name, args)
  % Note what a running script draws by calling NAME, and give stand-ins for graphics handles.
  % With no arguments, nothing is drawn.

  plan = pyoctave_notes ("plan");
  if (isempty (plan))
    handles = 0;
    return;
  end
  handles = plan.handle;
  if (nargin == 0)
    return;
  end
  stack = dbstack (2);
  own = [OCTAVE_HOME, filesep, "share", filesep, "octave", filesep];
  depth = find (! strncmp ({stack.file}, own, numel (own)), 1) - 1;
  if (depth > 0)  % As hist calls bar.
    [~, name] = fileparts (stack(depth).file);
  end
  if (! isempty (args) && isequal (args{1}, handles))
    args(1) = [];
  end
  try
    found = cellfun (@series_of, groups_of (name, args), "UniformOutput", false);
    found = [found{:}];
  catch
    pyoctave_notes ("other plot", name);
    return;
  end
  line = pyoctave_notes ("line", stack);
  for each = found
    if (! isempty (each.points))
      [each.line, each.is_bars] = deal (line, strncmp (name, "bar", 3));
      pyoctave_notes ("series", each);
    end
  end
  handles = repmat (handles, max (numel (found), 1), 1);
end

function groups = groups_of (name, args)
  % The coordinates that belong together: {y}, {x, y} or {x, y, z}.
  is_data = cellfun (@(arg) isnumeric (arg) || islogical (arg), args);
  leading = args(1:find (! [is_data, false], 1) - 1);
  switch (name)
    case {"plot", "semilogx", "semilogy", "loglog", "polar"}
      groups = repeated (args, is_data, 2);
    case "plot3"
      groups = repeated (args, is_data, 3);
    case "plotyy"
      groups = {leading(1:2), leading(3:4)};
    case {"scatter3", "stem3", "line"}
      groups = {leading([1:2, 3:min(end, 3)])};
    case {"scatter", "stem", "stairs"}
      groups = {leading([1, 2:min(end, 2)])};
    case "errorbar"
      groups = {leading(1:1 + (end > 2))};
    case {"bar", "barh"}
      has_x = numel (leading) > 1 && (isscalar (leading{1}) || ! isscalar (leading{2}));
      groups = {leading(1:1 + has_x)};
    otherwise
      error ("it has no lines, points or bars");
  end
end

function groups = repeated (args, is_data, width)
  % As in plot (x, y, "r--", x, z, "LineWidth", 2).
  [groups, group, k] = deal ({}, {}, 1);
  while (k <= numel (args))
    if (is_data(k))
      group(end + 1) = args(k);
    end
    if (! isempty (group) && (numel (group) == width || k == numel (args) || ! is_data(k + 1)))
      [groups{end + 1}, group] = deal (group, {});
    end
    is_property = ischar (args{k}) && numel (args{k}) > 2 && all (isalpha (args{k})) ...
                  && isempty (regexp (args{k}, ['^(red|green|blue|cyan|magenta|yellow|black|', ...
                                                'white|square|diamond|[rgbcmykwoxsdvph])+$']));
    k += 1 + is_property;
  end
end

function found = series_of (group)
  % One series for each column.
  found = struct ("points", {}, "is_counted", {});
  if (any (cellfun ("isempty", group)))
    return;
  end
  if (isscalar (group) && iscomplex (group{1}))
    group = {real(group{1}), imag(group{1})};
  end
  lengths = cellfun ("numel", group(cellfun (@isvector, group)));
  for k = 1:numel (group)
    part = full (real (double (group{k})));
    if (isvector (part))
      part = part(:);
    elseif (! isempty (lengths) && rows (part) != max (lengths))
      part = part.';
    end
    group{k} = part;
  end
  is_counted = isscalar (group);
  if (is_counted)
    group = {(1:rows (group{1}))', group{1}};
  end
  whole = zeros (max (cellfun ("size", group, 1)), max (cellfun ("size", group, 2)));
  group = cellfun (@(part) part + whole, group, "UniformOutput", false);
  points = cat (3, group{:});
  for k = 1:columns (whole)
    found(k) = struct ("points", permute (points(:, k, :), [1, 3, 2]), "is_counted", is_counted);
  end
end
