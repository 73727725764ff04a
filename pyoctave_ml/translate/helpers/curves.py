"""Polynomials, interpolation and coordinates."""

from typing import Any

import numpy as np
import scipy


def polyder(p: Any) -> Any:
    """The coefficients of the derivative. That of a constant is [0]."""
    return np.polyder(p) if len(p) > 1 else np.zeros(1)


def interp1(x: Any, y: Any, at: Any, method: str = "linear", outside: float | None = np.nan) -> Any:
    """Interpolate y, or each of its columns. With None for `outside`, the end pieces go on."""
    if (
        method == "spline" and len(y) == len(x) + 2
    ):  # The first and last are the slopes at the ends.
        return scipy.interpolate.CubicSpline(x, y[1:-1], bc_type=((1, y[0]), (1, y[-1])))(at)[()]
    if x[0] > x[-1]:
        method = {"previous": "next", "next": "previous"}.get(method, method)
    order = np.argsort(x)
    x, y = x[order], 1.0 * y[order]
    if method == "spline":
        values = scipy.interpolate.CubicSpline(x, y)(at)
    elif method in ("pchip", "cubic"):
        values = scipy.interpolate.PchipInterpolator(x, y)(at)
    else:
        kind: Any = "nearest-up" if method == "nearest" else method
        values = scipy.interpolate.interp1d(x, y, kind, axis=0, fill_value="extrapolate")(at)
    if outside is not None:
        values[(at < x[0]) | (at > x[-1])] = outside
    return values[()]


def piecewise(x: Any, y: Any, method: str) -> dict[str, Any]:
    """The curve through these points. Each row of `coefs` is the polynomial of one piece."""
    order = np.argsort(x)
    x = 1.0 * x[order]
    if len(y) == len(x) + 2:  # The first and last are the slopes at the ends.
        ends: Any = ((1, y[0]), (1, y[-1]))
        coefs = scipy.interpolate.CubicSpline(x, y[1:-1][order], bc_type=ends).c.T
    elif method == "pchip":
        coefs = scipy.interpolate.PchipInterpolator(x, y[order]).c.T
    elif len(x) > 3:
        coefs = scipy.interpolate.CubicSpline(x, y[order]).c.T
    else:  # One line, or one parabola.
        coefs, x = np.polyfit(x - x[0], y[order], len(x) - 1)[None, :], x[[0, -1]]
    pieces, terms = coefs.shape
    return {"form": "pp", "breaks": x, "coefs": coefs, "pieces": pieces, "order": terms, "dim": 1}


def ppval(curve: dict[str, Any], at: Any) -> Any:
    """The values of a curve that is made of polynomials. Its end pieces go on."""
    return scipy.interpolate.PPoly(curve["coefs"].T, curve["breaks"])(at)[()]


def interp2(x: Any, y: Any, Z: Any, at_x: Any, at_y: Any, outside: float = np.nan) -> Any:
    """Interpolate linearly on a grid, which is two vectors or the matrices of `meshgrid`."""
    grid = (y[:, 0], x[0]) if np.shape(x) == Z.shape else (np.ravel(y), np.ravel(x))
    surface = scipy.interpolate.RegularGridInterpolator(
        grid, Z, bounds_error=False, fill_value=outside
    )
    return surface((at_y, at_x))[()]


def cart2pol(x: Any, y: Any) -> tuple[Any, Any]:
    """The angle and the radius."""
    return np.arctan2(y, x), np.hypot(x, y)


def pol2cart(angle: Any, radius: Any) -> tuple[Any, Any]:
    """The x and the y."""
    return radius * np.cos(angle), radius * np.sin(angle)


def sphere(faces: int) -> tuple[Any, Any, Any]:
    """The x, y and z of a grid on the unit sphere."""
    around, up = np.meshgrid(np.linspace(0, 2, faces + 1), np.linspace(-0.5, 0.5, faces + 1))
    return *pol2cart(np.pi * around, np.cos(np.pi * up)), np.sin(np.pi * up)


def peaks(count: int) -> tuple[Any, Any, Any]:
    """The x, y and z of the sample surface of three Gaussian bumps."""
    x, y = np.meshgrid(*[np.linspace(-3, 3, count)] * 2)
    weights = 3 * (1 - x) ** 2, 10 * (x**3 + y**5 - x / 5), -1 / 3
    squares = x**2 + (y + 1) ** 2, x**2 + y**2, (x + 1) ** 2 + y**2
    return x, y, sum(w * np.exp(-square) for w, square in zip(weights, squares, strict=True))
