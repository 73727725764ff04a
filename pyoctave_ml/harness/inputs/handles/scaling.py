"""Calls in other units: of what their handles give, or of what those take."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import count

import numpy as np

from pyoctave_ml.runtime.protocol.formulas import handle_of, parameters_for
from pyoctave_ml.runtime.protocol.values import (
    Arguments,
    Handle,
    Value,
    handles_in,
    is_numeric,
    with_handles,
)

# It gives the call in which a residual, or a step, is so many times as large.
Dial = Callable[[float], Arguments]


def dials(call: Arguments) -> Iterator[Dial]:
    """One multiplies all that the handles give, and one the unknowns. The others each divide one
    output, since a step is short where a derivative is large."""
    if not can_scale(call):
        return
    outputs = range(sum(handle.usage.most or 1 for handle in handles_in(call)))
    yield partial(_with_outputs_times, call, outputs)
    yield from (partial(_with_output_over, call, each) for each in outputs[1:])
    yield partial(with_unknowns_times, call)


def can_scale(call: Arguments) -> bool:
    handles = handles_in(call)
    return bool(handles) and all(map(_can_scale, handles))


def has_fractions(value: Value) -> bool:
    """Whole numbers may be counts, which have no unit."""
    return is_numeric(value) and value.dtype == float and bool((value % 1).any())


def is_rescaled(usual: Arguments, outputs: Arguments, factor: float) -> bool:
    """Whether this is the usual answer in other units. If not, it is another problem, such as a
    rule with nodes of its own that now calls its handle far from where the script did."""

    def is_alike(old: Value, new: Value) -> bool:
        if not (is_numeric(old) and is_numeric(new) and old.shape == new.shape):
            return False
        allowed = 1e-6 * np.abs(old * 1.0).max(initial=0)
        return any((np.abs(new / factor**power - old) <= allowed).all() for power in range(-2, 3))

    return len(usual) == len(outputs) and all(map(is_alike, usual, outputs))


def _can_scale(handle: Handle) -> bool:
    """Several outputs can be told apart only where `deal` lists them."""
    if not handle.formula or not handle.usage.shapes or "o" in handle.usage.shapes:
        return False
    return len(_outputs(handle)) == (handle.usage.most or 1)


def _outputs(handle: Handle) -> list[object]:
    assert handle.formula
    body = handle.formula[2]
    return body[1:] if isinstance(body, list) and body[0] == "deal" else [body]


def _with_outputs_times(call: Arguments, chosen: Collection[int], factor: float) -> Arguments:
    numbers = count()

    def scaled(handle: Handle) -> Handle:
        assert handle.formula
        parts = [["*", factor, o] if next(numbers) in chosen else o for o in _outputs(handle)]
        body = ["deal", *parts] if parts[1:] else parts[0]
        return handle_of(handle.formula[1], body, handle.captured, handle.usage)

    return with_handles(call, scaled)


def _with_output_over(call: Arguments, chosen: int, factor: float) -> Arguments:
    return _with_outputs_times(call, {chosen}, 1 / factor)


def with_unknowns_times(call: Arguments, factor: float) -> Arguments:
    """The handles undo the factor, so they are still called where they have values."""

    def stretched(handle: Handle) -> Handle:
        names = parameters_for(handle.usage)
        body = ["apply", "f", *(["/", name, factor] for name in names)]
        return handle_of(names, body, {"f": handle}, handle.usage)

    return with_handles((v * factor if has_fractions(v) else v for v in call), stretched)
