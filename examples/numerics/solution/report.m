% A mass on a spring that is pushed, and a root and an area of a bell curve.
k = 2.5;
state = heun (@(t, y) [y(2); cos(t) - k * y(1)], [1.5; 0.2], 2.5, 20);
bell = @(x) exp (-k * x .^ 2);
half = bisection (@(x) bell (x) - 0.5, 0.1, 1.9, 1e-6);
area = monteCarlo (bell, -1.5, 1.5, 200);
fprintf ("position %.4f, half width %.4f, area %.2f\n", state(1), half, area);
