function x = pyoctave_drawn (method, x)
  % Log the numbers X that were just drawn, or return the other side's in their place.
  % The twin of Source in python/draws/source.py; protocol/draws.py describes METHOD, here from 1.
  %
  % ("begin", DRAWS) starts a call, and ("end") returns what it drew. ("seed", KEY) notes that the
  % code sets a seed, and returns whether it may.
  persistent streams = {[], [], []};
  persistent used = [0, 0, 0];
  persistent counts = zeros (1, 6);
  persistent is_fed = false;
  persistent seed = 0;
  persistent pattern = 0;
  persistent keys = {};

  switch (method)
    case {1, 2, 3}
      stream = method;
    case {4, 5}
      stream = 1;
    case 6
      counts(6)++;
      return;
    case "seed"
      keys{end + 1} = x;
      x = ! is_fed;
      return;
    case "begin"
      mlock ();  % Survives "clear all".
      seed = x{1}(1);
      is_fed = numel (x) > 1;
      streams = [x(2:end)(:)', {[], [], []}](1:3);
      used(:) = counts(:) = pattern = 0;
      keys = {};
      % What follows the end of a stream must not repeat its start.
      for name = {"rand", "randn", "rande"}
        builtin (name{1}, "state", seed + is_fed * 2^31);
      end
      builtin ("randg", "state", [seed, 1]);
      builtin ("randp", "state", [seed, 2]);
      return;
    case "end"
      restarts = 0;
      if (numel (keys) > 1)
        restarts = numel (keys) - numel (unique (keys));
      end
      x = {[seed, 0, pattern, restarts, counts]};
      if (! is_fed && sum (used) <= 5e6)
        x(2:4) = {streams{1}(1:used(1)), streams{2}(1:used(2)), streams{3}(1:used(3))};
      end
      streams = {[], [], []};
      return;
  end

  first = used(stream) + 1;
  count = numel (x);
  last = used(stream) += count;
  counts(method) += count;
  if (count > 1)
    lead = size (x)(find (size (x) > 1, 1));
    pattern = mod (pattern + mod (first * (count + 31 * lead + stream), 2^31 - 1), 2^31 - 1);
  end
  if (is_fed)
    last = min (last, numel (streams{stream}));
    x(1:last - first + 1) = streams{stream}(first:last);
  elseif (last <= 5e6)
    if (last > numel (streams{stream}))
      streams{stream}(2 * last) = 0;
    end
    streams{stream}(first:last) = x;
  end
end
