"""The picture of a model: each class's cost by iteration and, for two features, its regions."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from pyoctave_ml.figures import drawing, literal
from pyoctave_ml.training.model import Model
from pyoctave_ml.training.report import SATURATED, shown

_LARGEST_LEGEND = 20
_GRID = 400


def plot(model: Model, title: str, path: Path) -> None:
    """Draw the picture into a file."""
    count, is_plane = len(model.all_theta), len(model.examples.features) == 2
    palette = colormaps["tab10"] if count <= 10 else colormaps["turbo"].resampled(count)
    colors = palette(np.arange(count))
    with drawing(path, 12 if is_plane else 7.5, 4.8) as figure:
        figure.suptitle(literal(title))
        panels = figure.subplots(1, 1 + is_plane, squeeze=False)[0]
        _costs(panels[0], model, colors)
        if is_plane:
            _regions(panels[1], model, colors)
        if count <= _LARGEST_LEGEND:
            names = [literal(shown(label)) for label in model.examples.classes]
            figure.legend(panels[0].lines, names, title="Class", loc="outside right center")


def _costs(axes: Axes, model: Model, colors: Any) -> None:
    for k, history in enumerate(model.histories):
        # From zeros every cost starts at log 2. Two classes mirror each other, so dash one.
        dashes = "--" if len(colors) == 2 and k else "-"
        axes.plot([np.log(2), *history], dashes, color=colors[k])
    axes.set(title="Cost of each class", xlabel="Iteration", ylabel="Cost", yscale="log")
    if not all(np.isfinite(history).all() for history in model.histories):
        axes.set_xlabel(f"Iteration (gaps: {SATURATED})")
    axes.set_xlim(0, max(1, *map(len, model.histories)))
    low, high = axes.get_ylim()
    ticks = MaxNLocator(6) if high < 10 * low else LogLocator(subs=(1, 3))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=(1, 2, 5, 10)))
    axes.yaxis.set_major_locator(ticks)
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)


def _regions(axes: Axes, model: Model, colors: Any) -> None:
    X, y = model.examples.X, model.examples.y
    X = X if isinstance(X, np.ndarray) else X.toarray()
    margin = np.where(np.ptp(X, axis=0) > 0, 0.06 * np.ptp(X, axis=0), 1)
    across, up = np.linspace(X.min(axis=0) - margin, X.max(axis=0) + margin, _GRID).T
    grid = [model.predict(np.c_[across, np.full(_GRID, height)]) for height in up]
    axes.imshow(
        grid,
        ListedColormap(colors),
        vmin=0.5,
        vmax=len(colors) + 0.5,
        alpha=0.22,
        extent=(across[0], across[-1], up[0], up[-1]),
        origin="lower",
        aspect="auto",
    )
    size = np.clip(8000 / len(X), 2, 26)
    for rows, marker, scale in ((~model.held_out, "o", 1), (model.held_out, "X", 2)):
        axes.scatter(
            X[rows, 0],
            X[rows, 1],
            s=size * scale,
            c=colors[y[rows] - 1],
            marker=marker,
            edgecolors="white",
            linewidths=size / 60,
            rasterized=len(X) > 5000,
        )
    xlabel, ylabel = (literal(shown(name)) for name in model.examples.features)
    title = "Decision boundary" + (" (crosses are held out)" if model.held_out.any() else "")
    axes.set(title=title, xlabel=xlabel, ylabel=ylabel)
