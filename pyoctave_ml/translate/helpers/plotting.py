"""Plots for which Matplotlib's own functions would need other arguments than Octave's."""

import weakref
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from pyoctave_ml.translate.helpers.styles import line_property, line_style

_HELD: weakref.WeakSet[Any] = weakref.WeakSet()


def hold(on: bool | None = None) -> None:
    """Choose whether the next plots add to the current axes, or replace what they show."""
    (_HELD.add if (not ishold() if on is None else on) else _HELD.discard)(plt.gca())


def ishold() -> bool:
    """Whether the next plot adds to the current axes."""
    return plt.gca() in _HELD


def _swapped(old: Any, projection: str | None) -> Any:
    in_grid, place = old.get_subplotspec(), old.get_position()
    old.remove()
    add = plt.gcf().add_subplot if in_grid else plt.gcf().add_axes
    return add(in_grid or place, projection=projection)


def new_plot() -> Any:
    """Clear the current axes, unless `hold` is on. It gives `plt`, to draw with."""
    axes = plt.gca()
    if not ishold() and (axes.has_data() or axes.name == "3d"):
        for drawn in (*axes.images, *axes.collections):
            if drawn.colorbar:
                drawn.colorbar.remove()
        _swapped(axes, None)
    return plt


def axes3d() -> Any:
    """The current axes, in three dimensions. Lines that they had lie at z = 0."""
    old, is_held = plt.gca(), ishold()
    if old.name == "3d":
        return old
    new = _swapped(old, "3d")
    new.set(title=old.get_title(), xlabel=old.get_xlabel(), ylabel=old.get_ylabel())
    for line in old.lines:
        look = {name: plt.getp(line, name) for name in ("color", "linestyle", "marker", "label")}
        new.plot(*line.get_data(), **look)
    hold(is_held)
    return new


def grid_of(*arrays: Any) -> tuple[Any, ...]:
    """The X, Y and Z of a surface, from Z alone or from vectors beside it."""
    Z = arrays[-1]
    x, y = arrays[:-1] or (np.arange(1, length + 1) for length in Z.shape[::-1])
    return (*(np.meshgrid(x, y) if np.ndim(x) == 1 else (x, y)), Z)


def surf(*arrays: Any) -> Any:
    """A surface that is coloured by its height."""
    plt.sci(surface := axes3d().plot_surface(*grid_of(*arrays), cmap=plt.get_cmap()))
    return surface


def mesh(*arrays: Any, **options: Any) -> Any:
    """A surface of wires."""
    plt.sci(wires := axes3d().plot_wireframe(*grid_of(*arrays), **options))
    plt.clim(np.nanmin(arrays[-1]), np.nanmax(arrays[-1]))
    return wires


def levels(heights: Any, Z: Any) -> Any:
    """The heights of contours, in order. One number says how many to spread over Z."""
    if np.size(heights) > 1:
        return np.unique(heights)
    return np.linspace(np.nanmin(Z), np.nanmax(Z), int(np.ravel(heights)[0]) + 2)[1:-1]


def columns_of(*coordinates: Any) -> list[Any]:
    """The coordinates of lines, with a column for each line. With y alone, x counts from 1."""
    if len(coordinates) == 1:
        y = np.atleast_1d(np.squeeze(coordinates[0]))
        coordinates = (y.real, y.imag) if np.iscomplexobj(y) else (np.arange(1, len(y) + 1), y)
    arrays = [np.atleast_1d(np.squeeze(np.real(each))) for each in coordinates]
    length = max((len(each) for each in arrays if each.ndim == 1), default=len(arrays[0]))
    if not all(each.size for each in arrays):
        return [np.zeros((0, 1)) for _ in arrays]
    turned = (each.T if len(each) != length else each for each in arrays)
    return list(np.broadcast_arrays(*(each.reshape(len(each), -1) for each in turned)))


def plot(*arguments: Any, kind: str = "plot") -> list[Any]:
    """Lines from Octave's arguments: coordinates, styles, and properties by name."""
    groups: list[tuple[list[Any], dict[str, Any]]] = []
    rest, is_open, options = list(arguments), False, {}
    while rest:
        argument = rest.pop(0)
        if not isinstance(argument, str):
            if not is_open or len(groups[-1][0]) == 2 + (kind == "plot3"):
                groups.append(([], {}))
            groups[-1][0].append(argument)
        elif style := line_style(argument):
            groups[-1][1].update(spec=style[0], label=style[1] or None)
        else:
            options[line_property(argument) or ""] = rest.pop(0)
        is_open = not isinstance(argument, str)
    options.pop("", None)
    lines = []
    for coordinates, look in groups:
        draw = axes3d().plot if kind == "plot3" else getattr(plt, kind)
        spec = look.pop("spec", "")
        for line in zip(*(each.T for each in columns_of(*coordinates)), strict=True):
            lines += draw(*line, spec, **(look | options))
    return lines


def bar(*coordinates: Any, width: float = 0.8, kind: str = "bar", **options: Any) -> None:
    """Bars at x, or at 1, 2, 3 ..., side by side for the columns of a matrix."""
    x, y = columns_of(*coordinates)
    width *= min(np.diff(np.unique(x)), default=1) / y.shape[1]
    for k, heights in enumerate(y.T):
        getattr(plt, kind)(x[:, 0] + (k - (y.shape[1] - 1) / 2) * width, heights, width, **options)


def hist(x: Any, bins: Any = 10) -> tuple[np.ndarray, np.ndarray]:
    """The count and the centre of each bin. `bins` is how many, or their centres. A value on the
    edge of two bins is in the lower one."""
    x, centres = np.ravel(x)[~np.isnan(np.ravel(x))], np.ravel(bins).astype(float)
    if centres.size == 1:
        n, low, high = int(centres[0]), x[np.isfinite(x)].min(), x[np.isfinite(x)].max()
        centres = (np.arange(n) + 0.5) / n * (high - low) + low
        centres = centres if high > low else low + np.arange(n, dtype=float) - (n - 1) // 2
    places = np.searchsorted((centres[:-1] + centres[1:]) / 2, x)
    return np.bincount(places, minlength=len(centres)).astype(float), centres


def extent(x: Any, y: Any, image: Any) -> list[float]:
    """The edges of an image whose first and last pixels are centred on the ends of x and y."""
    edges = []
    for centres, length in ((np.ravel(x), image.shape[1]), (np.ravel(y)[::-1], image.shape[0])):
        half = (centres[-1] - centres[0]) / max(length - 1, 1) / 2 or 0.5
        edges += [centres[0] - half, centres[-1] + half]
    return edges


def palette(name: str, n: int = 256) -> np.ndarray:
    """n colours of a map, as rows of red, green and blue. Those of gray and hsv are Octave's own,
    and the others Matplotlib's."""
    if name == "gray":
        return np.outer(np.linspace(0, 1, n), np.ones(3))
    if name == "hsv":
        sixths = 6 * np.arange(n)[:, None] / n
        return np.asarray(np.clip(abs((sixths + np.array([0, 4, 2])) % 6 - 3) - 1, 0, 1))
    return np.asarray(plt.get_cmap(name)(np.linspace(0, 1, n))[:, :3])


def colormap(colours: Any) -> Any:
    """Colour images and surfaces by these rows of red, green and blue."""
    from matplotlib import colormaps, colors

    name = f"colours {len(colormaps)}"
    colormaps.register(colors.ListedColormap(colours, name))
    plt.set_cmap(name)
    return colours


def subplot(rows: int, columns: int, place: Any) -> Any:
    """Go to the axes at one or several places of a grid, and remove others that lie under them."""
    span: Any = int(np.min(place)), int(np.max(place))
    axes = plt.subplot(rows, columns, span)
    for other in plt.gcf().axes:
        if other is not axes and other.get_position().fully_overlaps(axes.get_position()):
            other.remove()
    return axes
