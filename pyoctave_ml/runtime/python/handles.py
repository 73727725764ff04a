"""A function handle as the callable that a port expects, and a port's callable as values."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..protocol.elementwise import EXTENDED, PLAIN
from ..protocol.formulas import Node
from ..protocol.operations import matrix, tidy
from ..protocol.roles import Convention, Role, Roles, by_shape, from_letters
from ..protocol.values import (
    Arguments,
    Handle,
    Opaque,
    Sampled,
    Value,
    cell,
    from_python,
    is_numeric,
    is_sparse,
    mapped,
    with_handles,
)
from .evaluating import Evaluator, evaluator, first
from .remote import call_in_octave

ToPython = Callable[[Value, Role, Convention], Any]

_REALS = {float, np.float64}
_ELEMENTWISE = {"+", "-", ".*", "./", ".^", "uminus", *PLAIN} - EXTENDED.keys()


class FirstOutput(float):
    """Octave's `J(x)` takes the first output. Ports write `J(x)`, `J(x)[0]` or `J, _ = J(x)`."""

    outputs: Sequence[Any]

    def __getitem__(self, place: int) -> Any:
        return self.outputs[place]


def first_of(number: float, *others: Any) -> FirstOutput:
    output = FirstOutput(number)
    output.outputs = (np.float64(number), *others)
    return output


class HandleCallable:
    """It reads vectors as the reference passes them, and answers in the port's own form."""

    def __init__(self, handle: Handle, convention: Convention, to_python: ToPython) -> None:
        self.handle, self._usage = handle, handle.usage
        self._convention, self._to_python = convention, to_python
        roles = {name: from_letters(letters) for name, letters in handle.usage.own_roles}
        own = {
            name: self._own(f, order, roles.get(name, ()))
            for name, (f, order) in handle.callees.items()
        }
        self._evaluate = _evaluator(handle, own)

    def __call__(self, *given: Any) -> Any:
        usage, ndim = self._usage, 0
        if _REALS.issuperset(map(type, given)):
            outputs = self._evaluate(*map(np.float64, given))
            if type(outputs) is np.float64:
                return outputs
        else:
            ndim = max(map(np.ndim, given))
            if ndim and (spread := self._spread(given)):
                return spread[0]
            outputs = self._evaluate(*map(_inward, given, usage.shapes.ljust(len(given))))
        if type(outputs) is not tuple:
            return self._outward(outputs, ndim, 0)
        outputs = tuple(self._outward(value, ndim, k) for k, value in enumerate(outputs))
        if usage.fewest <= 1 and isinstance(outputs[0], float):
            return first_of(*outputs)
        return outputs[0] if usage.most == 1 or len(outputs) == 1 else outputs

    def _spread(self, given: Sequence[Any]) -> list[Any]:
        """A port may pass an array where the reference loops over numbers, as to a `lambda`."""
        usage = self._usage
        is_misfit = (shape == "s" and np.size(v) != 1 for v, shape in zip(given, usage.shapes))
        if not (any(is_misfit) and set(usage.shapes) == {"s"} and usage.most == 1):
            return []
        points = np.broadcast(*given)
        if _broadcasts(self.handle) and all(np.asarray(each).dtype == float for each in given):
            rows = [np.broadcast_to(each, points.shape).reshape(1, -1) for each in given]
            together = self._evaluate(*rows)
            if together.dtype == float:  # One complex element would change all the others.
                return [np.broadcast_to(together, (1, points.size)).reshape(points.shape).copy()]
        values = [first(self._evaluate(*map(_inward, point))) for point in points]
        if any(value.ndim for value in values):
            return []
        return [np.array(values).reshape(points.shape)]

    def _outward(self, value: Value, ndim: int, place: int) -> Any:
        if not isinstance(value, (np.ndarray, np.generic)) or value.dtype == object:
            return self._to_python(_stored(value), Role.BY_SHAPE, self._convention)
        if not value.ndim:
            is_array = ndim and self._usage.results[place : place + 1] != "s"
            is_matrix = self._usage.results[place : place + 1] == "m"
            return value.reshape((1,) * (2 if is_matrix else ndim)) if is_array else value
        is_flat = ndim == 1 or (not ndim and self._convention.vectors == "1d")
        if is_flat and 1 in value.shape and self._usage.results[place : place + 1] != "m":
            return value.flatten()
        return value.copy()  # It may be a captured variable.

    def _own(
        self, function: Callable[..., Any], order: Sequence[int] | None, roles: Roles
    ) -> Evaluator:
        """The port's own function, called as the function that is being checked is."""

        def call(*arguments: Value) -> Any:
            typed = zip(map(_stored, arguments), roles + by_shape(len(arguments)))
            given = [self._to_python(value, role, self._convention) for value, role in typed]
            result = function(*(given if order is None else [given[k] for k in order]))
            is_row = bool(arguments) and np.shape(arguments[0])[:1] == (1,)
            outputs = result if isinstance(result, tuple) else (result,)
            return tuple(_inward(output, "r" if is_row else "c") for output in outputs)

        return call


def _broadcasts(handle: Handle) -> bool:
    """Whether its formula works on each element of a row as it would on that element alone."""

    def is_elementwise(node: Node) -> bool:
        if not isinstance(node, list):
            return node not in handle.captured or np.shape(handle.captured[node]) == (1, 1)
        operation, *operands = node
        is_by_a_number = operation in ("*", "/") and isinstance(operands[1], float)
        is_by_a_number |= operation == "*" and isinstance(operands[0], float)
        return (is_by_a_number or operation in _ELEMENTWISE) and all(map(is_elementwise, operands))

    return handle.formula is not None and is_elementwise(handle.formula[2])


def _evaluator(handle: Handle, own: Mapping[str, Evaluator]) -> Evaluator:
    if handle.formula is None:
        return lambda *given: _ready(call_in_octave(handle, [_stored(value) for value in given]))

    def usable(leaf: Value) -> Value:
        return _evaluator(leaf, own) if isinstance(leaf, Handle) else _computable(leaf)

    captured = {name: mapped(value, usable) for name, value in handle.captured.items()}
    return evaluator(handle.formula, captured, own)


def _ready(values: Sequence[Value]) -> Arguments:
    return tuple(mapped(value, _computable) for value in values)


def computed(
    handle: Handle, callees: Mapping[str, Callable[[Arguments], Arguments]], arguments: Arguments
) -> Arguments:
    """Call a handle on Octave's values, for Octave's values. Its callees take and give those."""

    def call(name: str, *given: Value) -> Arguments:
        return _ready(callees[name](tuple(map(_stored, given))))

    own = {name: partial(call, name) for name in callees}
    outputs = _evaluator(handle, own)(*_ready(arguments))
    return tuple(map(_stored, outputs if type(outputs) is tuple else (outputs,)))


def with_callees(values: Sequence[Value], load: Callable[[str, str], Any]) -> Sequence[Value]:
    """Load the functions that handles call, which cross between processes as a file and a name."""

    def loaded(handle: Handle) -> Handle:
        callees = {name: (load(*place), order) for name, (place, order) in handle.callees.items()}
        return replace(handle, callees=callees) if callees else handle

    is_plain = all(type(value) is np.ndarray and value.dtype.kind != "O" for value in values)
    return values if is_plain else with_handles(values, loaded)


def _inward(value: Any, shape: str = "") -> Value:
    """What Python passed, as a formula takes it."""
    if isinstance(value, (float, int)):
        return np.float64(value)
    if isinstance(value, (list, tuple)) and shape != "o":
        value = np.array(value)
    value = from_python(value)
    if is_numeric(value) and value.ndim == 1:
        value = value[None, :] if shape == "r" else value[:, None]
    return mapped(value, _computable)


def _computable(value: Value) -> Value:
    value = value.toarray() if is_sparse(value) else value
    if not is_numeric(value):
        return value
    return tidy(value.astype(float) if value.dtype.kind in "iu" else value)


def _stored(value: Value) -> Value:
    """Undo `_computable`."""
    return mapped(value, lambda leaf: matrix(leaf) if isinstance(leaf, np.generic) else leaf)


def sampled(
    function: Callable[..., Any], asked: Sampled, convention: Convention, to_python: ToPython
) -> Sampled:
    """Call what a port returned; octave/m/pyoctave_sampled.m is the twin."""

    def result(count: int, point: Sequence[Value], role: Role) -> Value:
        roles = (role if is_numeric(v) and v.size == 1 else Role.BY_SHAPE for v in point)
        value = function(*(to_python(v, own, convention) for v, own in zip(point, roles)))
        outputs = value if isinstance(value, tuple) else (value,)
        return from_python(outputs[0]) if count == 1 else cell(map(from_python, outputs[:count]))

    def attempt(count: int, point: Sequence[Value]) -> Value:
        try:
            return result(count, point, Role.SCALAR)
        except Exception as error:
            try:  # Octave does not tell a number from a vector of one.
                return result(count, point, Role.VECTOR)
            except Exception:
                return Opaque(f"{type(error).__name__}: {error}"[:200])

    return Sampled((), tuple(attempt(int(n.item()), rest) for n, *rest in asked.points))
