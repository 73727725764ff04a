"""A recorded handle that calls one of the solution's functions calls the port's own instead."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pyoctave_ml.runtime.functions import Function, LiveFunction
from pyoctave_ml.runtime.protocol.values import Arguments, with_handles

# By the reference's name: the port's function, and the places of the arguments that it takes.
Callees = Mapping[str, tuple[Function, Sequence[int] | None]]


def given_callees(arguments: Arguments, callees: Callees) -> Arguments:
    known = {name: (_reached(function), order) for name, (function, order) in callees.items()}
    return with_handles(arguments, lambda handle: replace(handle, callees=known))


def _reached(function: Function) -> object:
    """A worker loads a function from its file."""
    if isinstance(function, LiveFunction):
        return function.function
    return str(function.signature.file), function.signature.name
