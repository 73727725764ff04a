function y = addEcho(x, delay, gain)
  % Add one copy of x, delayed by a whole number of samples.
  y = x;
  for n = delay+1:numel(x)
    y(n) = x(n) + gain * x(n - delay);
  end
end
