"""Solvers that must look where Octave's do, to find the same answer."""

import itertools
import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy


def fzero(function: Callable[[float], Any], start: Any) -> tuple[float, float]:
    """A root, and the value there. `start` is two ends, or one point to look outwards from."""
    low, *others = np.ravel(start).astype(float)
    centre = low if low else 0.1
    reaches = (-0.01, 0.025, -0.05, 0.1, -0.25, 0.5, -1, 2.5, -5, 10, -50, 100, -500, 1000)
    sign = np.sign(function(low))
    for high in others or (centre + centre * reach for reach in reaches):
        if sign * np.sign(function(high)) <= 0:
            root = scipy.optimize.brentq(function, low, high, xtol=1e-300, maxiter=2000)
            return root, function(root)
    raise ValueError("fzero: not a valid initial bracketing")


def fminsearch(
    function: Callable[[Any], Any], start: Any, options: dict[str, Any] | None = None
) -> tuple[Any, float]:
    """Nelder and Mead's search from a regular simplex: the best point, and the value there."""
    shape, n = np.shape(start), np.size(start)
    limits = {"TolX": 1e-4, "TolFun": 1e-4, "MaxIter": 200 * n, "MaxFunEvals": 200 * n}
    limits |= {name: value for name, value in (options or {}).items() if np.size(value)}
    calls = 0

    def vertex(x: Any) -> tuple[float, Any]:
        nonlocal calls
        calls += 1
        return np.ravel(function(x.reshape(shape, order="F")[()]))[0], x

    first = np.ravel(start, order="F").astype(float)
    edges = (math.sqrt(n + 1) - 1 + n * np.eye(n)) * max(abs(first).max(), 1) / (n * math.sqrt(2))
    simplex = [vertex(x) for x in (first, *(first + edges))]
    for round_ in itertools.count(1):
        simplex.reverse()  # Of equals, the later one leads.
        simplex.sort(key=lambda each: each[0])
        values, points = map(np.array, zip(*simplex, strict=True))
        width = abs(points - points[0]).sum(axis=1).max() / max(1, abs(points[0]).sum())
        is_small = width <= limits["TolX"] and np.ptp(values) <= limits["TolFun"]
        if is_small or round_ > limits["MaxIter"] or calls >= limits["MaxFunEvals"]:
            break
        centre = points[:-1].mean(axis=0)
        new = vertex(2 * centre - points[-1])
        if new[0] < values[0]:
            further = vertex(2 * new[1] - centre)
            new = further if further[0] < values[0] else new
        elif not new[0] < values[-2]:
            new = vertex((centre + (new[1] if new[0] < values[-1] else points[-1])) / 2)
            if not new[0] < values[-2]:
                *simplex[1:-1], new = (vertex((points[0] + x) / 2) for x in points[1:])
        simplex[-1] = new
    return points[0].reshape(shape, order="F")[()], values[0]


def ode45(
    function: Callable[[float, Any], Any],
    times: Any,
    start: Any,
    options: dict[str, Any] | None = None,
    refine: int = 4,
) -> tuple[Any, Any]:
    """Dormand and Prince's method with Octave's steps: the times, and the state at each as a row.

    Given just a first and a last time, it reports `refine` times in each step.
    `scipy.integrate.solve_ivp` is the same method, but its other steps give other errors.
    """
    method: Any = scipy.integrate.RK45
    t, end, y = times[0], times[-1], 1.0 * np.ravel(start)
    settings = {"RelTol": 1e-3, "AbsTol": 1e-6, "MaxStep": abs(end - t) / 10, "Refine": refine}
    settings |= options or {}
    way = np.sign(end - t)

    def slope(t: float, y: Any) -> Any:
        return np.ravel(function(t, y if np.ndim(start) else y[0]))

    def size(change: Any, *states: Any) -> Any:
        allowed = np.maximum(settings["AbsTol"], settings["RelTol"] * np.abs(states).max(axis=0))
        return np.max(abs(change) / allowed)

    first = slope(t, y)
    step = settings.get("InitialStep")
    if step is None:  # The guess of Hairer, Norsett and Wanner.
        height, speed = size(y, y), size(first, first)
        step = 1e-6 if min(height, speed) < 1e-5 else height / speed / 100
        change = slope(t + step, y + step * first) - first
        pace = max(speed, size(change, change) / step)
        step = min(100 * step, (0.01 / pace) ** (1 / 6) if pace > 1e-15 else max(1e-6, step / 1000))
    found_times, states = [t], [y]
    while way * (end - t) > 0:
        h = way * min(step, settings["MaxStep"], abs(end - t))
        slopes = np.tile(first + 0 * y, (7, 1))
        for k in range(1, 6):
            slopes[k] = slope(t + h * method.C[k], y + h * method.A[k, :k] @ slopes[:k])
        later, after = end if h == end - t else t + h, y + h * method.B @ slopes[:6]
        slopes[6] = slope(later, after)
        error = size(h * method.E @ slopes, y, after)
        if error <= 1:
            wanted = np.linspace(t, later, int(settings["Refine"]) + 1)[1:]
            if len(times) > 2:
                wanted = times[(way * t < way * times) & (way * times <= way * later)]
            powers = ((wanted[:, None] - t) / h) ** np.arange(1, 5)
            found_times.extend(wanted)
            states.extend(y + h * powers @ method.P.T @ slopes)
            t, y, first = later, after, slopes[6]
        step = abs(h) * min(1.5, max(0.8, (0.38 / (error + np.finfo(float).eps)) ** (1 / 6)))
        if step <= np.spacing(abs(t)):
            warnings.warn(f"ode45: the steps became too small at t = {t}", stacklevel=2)
            break
    return np.array(found_times, float), np.array(states)
