function y = heun (f, y, T, n)
  % Follow y' = f (t, y) from 0 to T, in N steps of Heun's method.
  h = T / n;
  for k = 0:n - 1
    slope = f (k * h, y);
    y = y + h / 2 * (slope + f ((k + 1) * h, y + h * slope));
  end
end
