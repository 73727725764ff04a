"""Noting the data that Matplotlib is given. pyplot's functions all end in methods of an Axes."""

from __future__ import annotations

import contextlib
import functools
import importlib.util
import sys
from collections.abc import Callable, Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

from ...protocol.problems import LoadError, Problem
from ...protocol.scripts import MAX_POINTS, POINTS_A_SERIES, TOO_MANY
from ..loader.libraries import silence_plots

# From what a method returns, the coordinates of each series.
_Reader = Callable[[Any], list[Any]]

_FLAT: dict[str, _Reader] = {
    "plot": lambda lines: [line.get_xydata().T for line in lines],
    "scatter": lambda points: [np.ma.getdata(points.get_offsets()).T],
    "stem": lambda stems: [stems.markerline.get_xydata().T],
    "errorbar": lambda bars: [bars.lines[0].get_xydata().T],
    "bar": lambda bars: [([b.get_x() + b.get_width() / 2 for b in bars], bars.datavalues)],
    "barh": lambda bars: [([b.get_y() + b.get_height() / 2 for b in bars], bars.datavalues)],
}
_SOLID: dict[str, _Reader] = {
    **dict.fromkeys(("plot", "plot3D"), lambda lines: [line.get_data_3d() for line in lines]),
    **dict.fromkeys(("scatter", "scatter3D"), lambda points: [points._offsets3d]),
}
_OTHERS = """acorr axhline axline axvline bar3d boxplot contour contourf eventplot fill fill_between
    hexbin hist hist2d hlines imshow matshow pcolor pcolormesh pie plot_surface plot_trisurf
    plot_wireframe psd quiver specgram spy stackplot stairs streamplot tricontour tricontourf
    tripcolor triplot violinplot vlines""".split()  # noqa: SIM905


class Plots:
    """What one run draws. `line` tells where the script is."""

    current: Plots | None = None

    def __init__(self, line: Callable[[], int]) -> None:
        self.series: list[dict[str, object]] = []
        self.others: dict[str, None] = {}
        self._line, self._points, self._is_drawing = line, 0, False

    @contextlib.contextmanager
    def noting(self) -> Iterator[None]:
        """Matplotlib is not imported for a script that does not import it."""
        Plots.current = self
        sys.meta_path.insert(0, finder := _Finder())
        if "matplotlib.pyplot" in sys.modules:
            _watch()
        try:
            yield
        finally:
            Plots.current = None
            sys.meta_path.remove(finder)
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")
                pyplot.rcdefaults()

    def draw(
        self, name: str, read: _Reader | None, call: Callable[[], Any], given: tuple[Any, ...]
    ) -> Any:
        if self._is_drawing:  # As `hist` calls `bar`.
            return call()
        self._is_drawing = True
        try:
            drawn = call()
        finally:
            self._is_drawing = False
        has_no_x = len(given) == 1 or any(isinstance(each, str) for each in given[1:2])
        if name.startswith("bar"):  # Labels are no x.
            has_no_x = np.asarray(given[:1]).dtype.kind in "OU"
        try:
            for coordinates in read(drawn) if read else ():
                self._add(np.array(coordinates, float).T, has_no_x, name.startswith("bar"))
        except (AttributeError, TypeError, ValueError):
            read = None
        if name and not read:
            self.others[name] = None
        return drawn

    def _add(self, points: Any, is_counted: bool, is_bars: bool) -> None:
        self._points += len(points) + POINTS_A_SERIES
        if self._points > MAX_POINTS:
            self.others[TOO_MANY] = None
        elif points.size:
            self.series.append(
                {
                    "points": points,
                    "is_counted": is_counted,
                    "line": self._line(),
                    "is_bars": is_bars,
                }
            )


class _Finder:
    """Lets pyplot be imported as usual, and then watches it."""

    _is_looking = False

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        if name != "matplotlib.pyplot" or self._is_looking:
            return None
        self._is_looking = True
        spec = importlib.util.find_spec(name)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_watch(module: ModuleType) -> None:
                execute(module)
                _watch()

            spec.loader.exec_module = execute_and_watch  # type: ignore[method-assign]
        return spec


@functools.cache
def _watch() -> None:
    pyplot: Any = sys.modules["matplotlib.pyplot"]
    solid = importlib.import_module("mpl_toolkits.mplot3d").Axes3D
    silence_plots()
    # A script may ask for a window, or write LaTeX that only a rendering would read.
    choose = pyplot.switch_backend
    pyplot.switch_backend = lambda backend: choose("agg")
    choose("agg")
    pyplot.Figure.tight_layout = pyplot.Figure.show = lambda *arguments, **options: None
    pyplot.Figure.colorbar = _watched(pyplot.Figure.colorbar, "", None)
    for axes, readers in ((pyplot.Axes, _FLAT), (solid, _SOLID)):
        for name in vars(axes).keys() & {*_FLAT, *_SOLID, *_OTHERS}:
            setattr(axes, name, _watched(getattr(axes, name), name, readers.get(name)))


def _watched(method: Callable[..., Any], name: str, read: _Reader | None) -> Callable[..., Any]:
    @functools.wraps(method)
    def watched(axes: object, *given: object, **options: object) -> Any:
        call = functools.partial(method, axes, *given, **options)
        try:
            return Plots.current.draw(name, read, call, given) if Plots.current else call()
        except AttributeError:
            for old in (key for key in options if key[1:] != key[1:].lower() or key.istitle()):
                cause = f"it passes {old}= to {name}, which Matplotlib now spells {old.lower()}="
                raise LoadError(cause, Problem.REMOVED_NAME) from None
            raise

    return watched
