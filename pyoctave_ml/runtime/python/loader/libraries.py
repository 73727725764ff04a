"""Keeping what a port does to libraries away from the other ports in the process."""

from __future__ import annotations

import contextlib
import functools
import sys
import traceback
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import numpy as np

from .context import library_state
from .outdated import STARRED

_ABSENT = object()


class Patches:
    """The attributes of libraries that a port replaces, and its `np.seterr`."""

    def __init__(self) -> None:
        # Of the port's value and the library's, this holds the one that is not in force.
        self._other: dict[tuple[ModuleType, str], object] = {}
        self._errors: dict[str, Any] = {}

    def __bool__(self) -> bool:
        return bool(self._other or self._errors)

    @contextlib.contextmanager
    def watching(self, states: set[str]) -> Iterator[None]:
        """Note what the block does to these libraries."""
        modules = [each for name, each in sys.modules.items() if library_state(name) in states]
        before = {each: dict(vars(each)) for each in modules if isinstance(each, ModuleType)}
        try:
            yield
        finally:
            for module, old in before.items():
                new = vars(module)
                for name in old.keys() | new.keys():
                    is_import = name not in old and isinstance(new[name], ModuleType)
                    if old.get(name, _ABSENT) is not new.get(name, _ABSENT) and not is_import:
                        self._other.setdefault((module, name), old.get(name, _ABSENT))

    @contextlib.contextmanager
    def in_force(self) -> Iterator[None]:
        usual = np.geterr()
        np.seterr(**self._errors)
        self._swap()
        try:
            yield
        finally:
            self._swap()
            self._errors = dict(np.seterr(**usual).items() - usual.items())

    def around(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def patched(*arguments: object, **options: object) -> object:
            with self.in_force():
                return function(*arguments, **options)

        return patched

    def _swap(self) -> None:
        for (module, name), value in self._other.items():
            self._other[module, name] = vars(module).pop(name, _ABSENT)
            if value is not _ABSENT:
                vars(module)[name] = value


def silence_plots() -> None:
    """Even with no window, matplotlib would wait, write files and pile up figures."""
    pyplot: Any = sys.modules.get("matplotlib.pyplot")
    if pyplot is None or not hasattr(pyplot, "close"):
        return
    _replace_for_ports(pyplot, "show", lambda: pyplot.close("all"))
    for name in ("pause", "imsave", "savefig"):
        _replace_for_ports(pyplot, name, lambda: None)
    for name in ("savefig", "ginput", "waitforbuttonpress"):
        _replace_for_ports(pyplot.Figure, name, lambda: None)


def _replace_for_ports(owner: object, name: str, instead: Callable[[], object]) -> None:
    """The program that calls `load_python` shares the library, and keeps the real function."""
    real = getattr(owner, name)
    if hasattr(real, "is_silenced"):
        return

    @functools.wraps(real)
    def silenced(*arguments: object, **options: object) -> object:
        callers = traceback.walk_stack(sys._getframe())
        in_a_port = any(STARRED in frame.f_builtins for frame, _ in callers)
        return instead() if in_a_port else real(*arguments, **options)

    vars(silenced)["is_silenced"] = True
    setattr(owner, name, silenced)
