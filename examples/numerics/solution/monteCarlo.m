function area = monteCarlo (f, a, b, n)
  % Estimate the integral of F from A to B, from N random points.
  x = a + (b - a) * rand (n, 1);
  area = (b - a) * mean (f (x));
end
