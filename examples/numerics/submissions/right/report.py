import numpy as np
from methods import bisection, heun, monte_carlo

k = 2.5
state = heun(lambda t, y: np.array([y[1], np.cos(t) - k * y[0]]), np.array([1.5, 0.2]), 2.5, 20)


def bell(x):
    return np.exp(-k * x**2)


half, _ = bisection(lambda x: bell(x) - 0.5, 0.1, 1.9, 1e-6)
area = monte_carlo(bell, -1.5, 1.5, 200)
print(f"x = {state[0]:.4f}; the curve halves at {half:.4f}, and its area is about {area:.2f}")
