"""Putting stand-ins wherever a function can find a generator, and taking them out again."""

from __future__ import annotations

import contextlib
import functools
import importlib
import random
import sys
import sysconfig
from collections.abc import Callable, Iterator
from types import BuiltinMethodType, CellType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
from numpy.random import default_rng

from ...protocol.draws import Draws
from .generators import STAND_INS, current, fed_default_rng, stand_in_for
from .source import Source

# How to set one place, what is there, and what stands in for it.
Swap = tuple[Callable[[Any], None], Any, Any]

_GLOBAL_STATE, _GLOBAL_RANDOM = np.random.mtrand._rand, random.random.__self__  # type: ignore[attr-defined]
_LIBRARIES = {"numpy", "scipy", "pandas", "matplotlib", "sklearn", "sympy", "torch", "pytest"}
_LIBRARIES |= {"_pytest", "hypothesis", "numba", "jax", "tensorflow", "seaborn", "IPython"}
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_DISTRIBUTIONS = ("norm", "uniform", "expon", "randint")
_MOST_OBJECTS, _MOST_ITEMS = 20_000, 50


@contextlib.contextmanager
def drawing(draws: Draws, function: object) -> Iterator[Source]:
    """Have the function draw from a source, and leave every generator as it was."""
    outer, current.source = current.source, None
    source, swaps = Source(draws), [*_library_swaps(), *_swaps_within(function)]
    if port := _own_port():
        swaps.append(
            (functools.partial(setattr, port.current, "source"), port.current.source, source)
        )
    # A library may hold the global generators themselves. They are seeded, and watched.
    before = _GLOBAL_STATE.get_state(legacy=False), _GLOBAL_RANDOM.getstate()
    untouched = _restarted(source.spare_seed)
    try:
        for put, _, stand_in in swaps:
            put(stand_in)
        current.source = source
        yield source
    finally:
        current.source = outer
        for put, real, _ in reversed(swaps):
            put(real)
        if untouched != (_GLOBAL_STATE.random(), _GLOBAL_RANDOM.random()):
            source.note_other()
        _GLOBAL_STATE.set_state(before[0])
        _GLOBAL_RANDOM.setstate(before[1])


def _restarted(seed: int) -> tuple[float, float]:
    """Seed the global generators, and return the numbers that they will give next."""
    for _ in range(2):
        following = _GLOBAL_STATE.random(), _GLOBAL_RANDOM.random()
        _GLOBAL_STATE.seed(seed)
        _GLOBAL_RANDOM.seed(seed)
    return following


@functools.cache
def _own_port() -> Any:
    """The module of this package's `rand`, which a sandbox does not have."""
    with contextlib.suppress(ImportError):
        return importlib.import_module("pyoctave_ml.compat.random")


@functools.cache
def _global_stand_ins() -> dict[int, Any]:
    return {id(real): stand_in_for(real) for real in (_GLOBAL_STATE, _GLOBAL_RANDOM)}


def _stand_in(value: Any) -> Any:
    """For a generator, its method or its class. None for anything else."""
    kind = type(value)
    if kind in STAND_INS:
        return _global_stand_ins().get(id(value)) or stand_in_for(value)
    if kind is type:
        return STAND_INS.get(value)
    if value is default_rng:
        return fed_default_rng
    if kind in (MethodType, BuiltinMethodType) and type(value.__self__) in STAND_INS:
        return getattr(_stand_in(value.__self__), value.__name__, None)
    if kind is type(default_rng) and value in (np.random.seed, np.random.ranf, np.random.sample):
        name = "seed" if value.__name__ == "seed" else "random_sample"
        return getattr(_stand_in(_GLOBAL_STATE), name)
    return None


def _library_swaps() -> list[Swap]:
    modules = ("numpy.random", "random", "numpy.matlib", "pylab")
    places = [(vars(sys.modules[m]), _names_in(m)) for m in modules if m in sys.modules]
    places.append((vars(np.random.mtrand), ["_rand"]))
    if stats := sys.modules.get("scipy.stats"):
        places += [(vars(getattr(stats, name)), ["_random_state"]) for name in _DISTRIBUTIONS]
    return [
        (functools.partial(holder.__setitem__, name), holder[name], stand_in)
        for holder, names in places
        for name in names
        if (stand_in := _stand_in(holder.get(name))) is not None
    ]


@functools.cache
def _names_in(module: str) -> list[str]:
    """Those that may be generators. What is there now may be a test's own replacement."""
    known = {*np.random.__all__, *random.__all__}
    return [name for name in vars(sys.modules[module]) if name in known]


def _swaps_within(function: object) -> list[Swap]:
    """Search the user's code from this function: globals, defaults, closures and attributes."""
    swaps, seen, pending = [], {id(function)}, [function]
    for holder in pending:
        for put, value in _places(holder):
            if (stand_in := _stand_in(value)) is not None and put:
                swaps.append((put, value, stand_in))
            elif id(value) not in seen and len(seen) < _MOST_OBJECTS and _is_searched(value):
                seen.add(id(value))
                pending.append(value)
    return swaps


def _places(holder: Any) -> list[tuple[Any, Any]]:
    """What something holds, each with the way to replace it if there is one."""
    kind = type(holder)
    if kind is dict:
        named = [(key, value) for key, value in holder.items() if key != "__builtins__"]
        return [(functools.partial(holder.__setitem__, key), value) for key, value in named]
    if kind in (list, tuple):
        put = getattr(holder, "__setitem__", None)
        return [(put and functools.partial(put, k), v) for k, v in enumerate(holder[:_MOST_ITEMS])]
    if kind is CellType:
        with contextlib.suppress(ValueError):
            return [(functools.partial(setattr, holder, "cell_contents"), holder.cell_contents)]
        return []
    if kind is FunctionType:
        parts = [holder.__globals__, holder.__kwdefaults__, vars(holder), holder.__closure__]
        defaults = enumerate(holder.__defaults__ or ())
        places = [(functools.partial(_set_default, holder, k), value) for k, value in defaults]
        return [*places, *((None, part) for part in parts if part)]
    if kind is functools.partial:
        return [(None, part) for part in (holder.func, holder.args, holder.keywords)]
    if kind in (MethodType, staticmethod, classmethod):
        return [(None, holder.__func__), (None, getattr(holder, "__self__", None))]
    if issubclass(kind, type):
        members = vars(holder).items()
        places = [(functools.partial(setattr, holder, name), value) for name, value in members]
        return [*places, (None, holder.__bases__)]
    with contextlib.suppress(AttributeError):
        return [(None, object.__getattribute__(holder, "__dict__")), (None, kind)]
    return []


def _set_default(function: FunctionType, place: int, value: object) -> None:
    defaults = function.__defaults__ or ()
    function.__defaults__ = (*defaults[:place], value, *defaults[place + 1 :])


def _is_searched(value: Any) -> bool:
    kind = type(value)
    if kind in (dict, list, tuple, CellType, MethodType, staticmethod, classmethod):
        return kind is not dict or len(value) < _MOST_OBJECTS
    if kind is functools.partial or kind.__name__ in ("_lru_cache_wrapper", "SimpleNamespace"):
        return True
    if issubclass(kind, ModuleType):
        return _is_users(vars(value).get("__name__"))
    if kind is FunctionType:
        return hasattr(value, "__wrapped__") or _is_users(value.__globals__.get("__name__"))
    return _is_users((value if issubclass(kind, type) else kind).__module__)


@functools.cache
def _is_users(module: object) -> bool:
    top = str(module).partition(".")[0]
    if top in _LIBRARIES or top in sys.builtin_module_names or str(module).startswith(__package__):
        return False
    if top == "pyoctave_ml":
        return ".loader" in str(module)  # It may wrap a function of the user's.
    file = getattr(sys.modules.get(top), "__file__", None) or ""
    return "-packages" in file or not file.startswith(_STANDARD_LIBRARY)
