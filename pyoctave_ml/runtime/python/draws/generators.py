"""Generators that draw from this thread's `Source`, and are ordinary ones while it has none.

So other threads are not disturbed, and one that outlives a check does no harm.
"""

from __future__ import annotations

import random
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np
from numpy.random import PCG64, Generator, RandomState, default_rng

from . import methods
from .source import Source

_NO_DRAW = {"get_state", "set_state", "getstate", "setstate"}


class _Current(threading.local):
    source: Source | None = None
    modules = 0  # How many there were at the last draw that was the user's.


current = _Current()


def _source() -> Source | None:
    """None while a library is being imported: `scipy.stats` draws numbers for its docstrings."""
    if current.source and current.modules != len(sys.modules):
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_back:
            is_imported = frame.f_back.f_code.co_filename.startswith("<frozen importlib")
            if is_imported and "-packages" in frame.f_code.co_filename:
                return None
            frame = frame.f_back
        current.modules = len(sys.modules)
    return current.source


class _AsReal(type):
    """While it stands in for a class, that class's own instances are still instances."""

    def __instancecheck__(cls, instance: object) -> bool:
        is_stand_in = cls in STAND_INS.values()
        return type.__instancecheck__(cls.__mro__[1] if is_stand_in else cls, instance)


def _method(real: Callable[..., Any], own: Callable[..., Any] | None, spare: Any) -> Any:
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        if (source := _source()) is None:
            return real(vars(self).get("_original", self), *args, **kwargs)
        if own is None:
            source.note_other()
            return real(spare(source), *args, **kwargs)
        if (args or kwargs) and real.__name__ not in ("shuffle", "seed"):
            real(spare(source), *args, **kwargs)  # It raises whatever the real one would.
        return own(source, *args, **kwargs)

    method.__name__ = real.__name__
    return method


def _stand_in(real: type, own: methods.Methods, make: Callable[[int], object]) -> Any:
    """`make` gives a real generator, for the methods that are not among our `own`."""

    def spare(source: Source) -> object:
        if real not in source.spares:
            source.spares[real] = make(source.spare_seed)
        return source.spares[real]

    def initialise(self: Any, /, *args: Any, **kwargs: Any) -> None:
        source, current.source = current.source, None
        try:
            real.__init__(self, *args, **kwargs)  # type: ignore[misc]
        finally:
            current.source = source
        if source and _source():
            source.seed(_key(*args, *kwargs.values()), "random" if real is random.Random else "")

    names = {name for name in dir(real) if name[0] != "_" and callable(getattr(real, name))}
    members = {
        n: _method(getattr(real, n), own.get(n), spare) for n in names - _NO_DRAW - {"spawn"}
    }
    members |= {"__init__": initialise, "__module__": real.__module__}
    if hasattr(real, "spawn"):
        members["spawn"] = lambda self, n_children: [
            type(self)(bits) for bits in self.bit_generator.spawn(n_children)
        ]
    return _AsReal(real.__name__, (real,), members)


def _key(seed: Any = None) -> object:
    """What tells one seed from another."""
    if not isinstance(seed, np.random.BitGenerator):
        return seed
    state = getattr(getattr(seed, "seed_seq", None), "state", {})
    is_from_the_system = isinstance(state.get("entropy"), int) and state["entropy"] > 2**64
    return None if is_from_the_system else state or None


STAND_INS: dict[type, Any] = {
    Generator: _stand_in(Generator, methods.GENERATOR, default_rng),
    RandomState: _stand_in(RandomState, methods.RANDOM_STATE, lambda k: RandomState(PCG64(k))),
    random.Random: _stand_in(random.Random, methods.STANDARD, random.Random),
}


def fed_default_rng(seed: Any = None) -> Any:
    made = default_rng(seed)
    if current.source is None or type(made) is not Generator:
        return made
    return STAND_INS[Generator](made.bit_generator)


def stand_in_for(generator: Any) -> Any:
    """Outside a call, it draws from the original."""
    if isinstance(generator, Generator):
        stand_in = STAND_INS[Generator](generator.bit_generator)
    elif isinstance(generator, RandomState):
        stand_in = STAND_INS[RandomState](generator._bit_generator)
    else:
        stand_in = STAND_INS[random.Random]()
    stand_in._original = generator
    return stand_in
