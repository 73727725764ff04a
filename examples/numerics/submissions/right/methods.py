import numpy as np


def bisection(f, a, b, tol):
    if f(a) * f(b) > 0:
        raise ValueError("f must change sign between a and b")
    steps = 0
    while b - a > tol:
        x = (a + b) / 2
        a, b = (a, x) if f(a) * f(x) <= 0 else (x, b)
        steps += 1
    return (a + b) / 2, steps


def heun(f, y, T, n):
    h = T / n
    for t in h * np.arange(n):
        slope = f(t, y)
        y = y + h / 2 * (slope + f(t + h, y + h * slope))
    return y


def monte_carlo(f, a, b, n):
    return (b - a) * f(np.random.default_rng().uniform(a, b, n)).mean()
