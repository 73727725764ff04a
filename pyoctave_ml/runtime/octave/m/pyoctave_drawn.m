function x = pyoctave_drawn (method, x)
  % Log the numbers X that were just drawn, or return the other side's in their place.
  % The twin of Source in python/draws/source.py; protocol/draws.py describes METHOD, here from 1.
  %
  % ("begin", DRAWS) starts a call, and ("end", []) returns what it drew. ("seed", ARGUMENTS)
  % stands for the code's own setting of a seed.
  persistent streams = {[], [], []};
  persistent used = [0, 0, 0];
  persistent room = [0, 0, 0];  % How many of each stream are given, or can be logged.
  persistent is_fed = false;
  persistent call = started (0);

  % Each statement here slows a loop that draws one number at a time.
  if (isscalar (x) && method < 4 && used(method) < room(method))
    if (is_fed)
      x = streams{method}(used(method) += 1);
    else
      streams{method}(used(method) += 1) = x;
    end
    return;
  end

  switch (method)
    case {1, 2, 3, 4, 5}
      stream = [1, 2, 3, 1, 1](method);
      first = used(stream) + 1;
      last = used(stream) += numel (x);
      call = counted (call, method, stream, first, size (x));
      if (is_fed)
        last = min (last, room(stream));
        x(1:last - first + 1) = streams{stream}(first:last);
      elseif (last <= 5e6)
        if (last > room(stream))
          streams{stream}(room(stream) = 2 * last + 100) = 0;
        end
        streams{stream}(first:last) = x;
      end
    case 6
      call.counts(6)++;
    case "seed"
      call = seeded (call, is_fed, sum (used) + call.counts(6), x{:});
    case "begin"
      mlock ();  % Survives "clear all".
      call = started (x{1});
      is_fed = numel (x) > 1;
      streams = [x(2:end)(:)', {[], [], []}](1:3);
      used(:) = 0;
      room = cellfun ("numel", streams);
      % What follows the end of a stream must not repeat its start.
      for name = {"rand", "randn", "rande"}
        builtin (name{1}, "state", call.seed + is_fed * 2^31);
      end
      builtin ("randg", "state", [call.seed, 1]);
      builtin ("randp", "state", [call.seed, 2]);
    case "end"
      counts = [used - [sum(call.counts(4:5)), 0, 0], call.counts(4:6)];
      total = sum (counts);
      manner = [call.pattern, total - call.spared, seeding(call.seeds, total)];
      x = {[call.seed, 0, call.keeps_own_seed, manner, counts]};
      if (! is_fed && sum (used) <= 5e6)
        x(2:4) = {streams{1}(1:used(1)), streams{2}(1:used(2)), streams{3}(1:used(3))};
      end
      streams = {[], [], []};
      room(:) = 0;
  end
end

function call = started (head)
  % SPARED counts the requests that arrays spared. Each of SEEDS has how many had been drawn.
  call = struct ("seed", head(1), "keeps_own_seed", numel (head) > 2 && head(3), ...
                 "counts", zeros (1, 6), "pattern", 0, "spared", 0, "seeds", {cell(0, 2)});
end

function call = seeded (call, is_fed, drawn, generator, kind, seed)
  % A seed that is replaced still gives the same numbers each time that it is set.
  if (ischar (seed))  % "reset"
    key = sprintf ("%s new %d", generator, rows (call.seeds));
  else
    key = [generator, sprintf(" %.17g", seed)];
  end
  call.seeds(end + 1, :) = {key, drawn};
  is_a_state = numel (seed) == 625;
  if (is_fed)
    return;
  elseif (is_a_state || (call.keeps_own_seed && ! ischar (seed)))
    builtin (generator, kind, seed);
  else
    % It is known by when it was first set. Before any draw, it is the call's own seed.
    first = call.seeds{find(strcmp (call.seeds(:, 1), key), 1), 2};
    builtin (generator, "state", [call.seed, first(first > 0) + 2]);
  end
end

function call = counted (call, method, stream, first, shape)
  count = prod (shape);
  call.counts(method) += count;
  if (count > 1)
    term = first * (count + 31 * shape(find (shape > 1, 1)) + stream);
    call.pattern = mod (call.pattern + term, 2^31 - 1);
    call.spared += count - 1;
  end
end

function how = seeding (seeds, total)
  how = ! isempty (seeds);
  if (how && any (is_used = [seeds{:, 2}] < total))
    [~, ~, keys] = unique (seeds(is_used, 1));
    how += rows (unique ([keys(:), [seeds{is_used, 2}]'], "rows")) > max (keys);
  end
end
