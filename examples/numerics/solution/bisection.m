function [x, steps] = bisection (f, a, b, tol)
  % A root of F between A and B, where its signs differ, to within TOL.
  if (f (a) * f (b) > 0)
    error ("f must change sign between a and b");
  end
  steps = 0;
  while (b - a > tol)
    x = (a + b) / 2;
    if (f (a) * f (x) <= 0)
      b = x;
    else
      a = x;
    end
    steps = steps + 1;
  end
  x = (a + b) / 2;
end
