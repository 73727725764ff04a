function best = records (x)
  % Each value that beats all before it.
  best = x(1);
  for k = 2:numel (x)
    if (x(k) > best(end))
      best(end + 1) = x(k);
    end
  end
end
