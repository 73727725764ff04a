"""Computing a formula as Octave would. It becomes closures, so no text is ever run."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..protocol.formulas import Formula, Node
from ..protocol.operations import BINARY, FUNCTIONS, REARRANGING, indexed, matrix, tidy
from ..protocol.values import Value

# It takes Octave's values, and gives one, or a tuple of several outputs.
Evaluator = Callable[..., Any]
_Scope = dict[str, Any]
_Step = Callable[[_Scope], Any]

_END = "end"  # No variable can have this name.
_OF_REALS = {symbol: BINARY[symbol] for symbol in ("+", "-", ".*", "./")}
_OF_REALS |= {"*": operator.mul, "/": operator.truediv}


def evaluator(formula: Formula, captured: _Scope, own: Mapping[str, Evaluator]) -> Evaluator:
    _, parameters, body = formula
    step = _Compiler(own).outputs(body)

    def evaluate(*arguments: Value) -> Any:
        if len(arguments) > len(parameters):
            raise TypeError(f"the handle takes {len(parameters)} arguments, not {len(arguments)}")
        scope = captured.copy()
        scope.update(zip(parameters, arguments))
        try:
            return step(scope)
        except KeyError as name:
            raise TypeError(f"the handle was not given {name}") from None

    return evaluate


def first(outputs: Any) -> Value:
    return outputs[0] if type(outputs) is tuple else outputs


def _number(value: Value) -> Value:
    is_logical = type(value) is not str and value.dtype.kind == "b"
    return value.astype(float) if is_logical else value


def _neat(value: Value) -> Value:
    return value if type(value) is np.float64 else tidy(np.asarray(value))[()]


class _Compiler:
    def __init__(self, own: Mapping[str, Evaluator]) -> None:
        self.own = own

    def outputs(self, node: Node) -> _Step:
        """As the body of a handle, where a call may give several."""
        operation = node[0] if isinstance(node, list) else ""
        if operation == "deal":
            parts = list(map(self.value, node[1:]))
            return lambda scope: tuple(part(scope) for part in parts)
        if operation == "own":
            name, parts = node[1], list(map(self.value, node[2:]))
            return lambda scope: self.own[name](*[part(scope) for part in parts])
        return self.applied(node) if operation in ("apply", "item") else self.value(node)

    def value(self, node: Node) -> _Step:
        if isinstance(node, str):
            return operator.itemgetter(node)
        if isinstance(node, float) or node[0] in ("text", ":"):
            fixed = np.float64(node) if isinstance(node, float) else [*node, None][1]
            return lambda scope: fixed
        operation, *operands = node
        if operation in ("deal", "own", "apply", "item"):
            several = self.outputs(node)
            return lambda scope: first(several(scope))
        if operation == _END:
            return lambda scope: scope[_END]
        if operation == "field":
            name, holder = operands[0], self.value(operands[1])
            return lambda scope: holder(scope)[name]
        parts = list(map(self.value, operands))
        if operation in ("&&", "||"):
            combine = all if operation == "&&" else any
            return lambda scope: np.bool_(combine(part(scope).all() for part in parts))
        function = BINARY.get(operation) or FUNCTIONS[operation]
        if operation in REARRANGING:
            return lambda scope: _neat(function(*[part(scope) for part in parts]))
        if len(parts) != 2:
            return lambda scope: _neat(function(*[_number(part(scope)) for part in parts]))
        left, right = parts
        of_reals = _OF_REALS.get(operation)

        def binary(scope: _Scope) -> Value:
            a, b = left(scope), right(scope)
            if of_reals and type(a) is type(b) is np.float64:  # An integrator does little else.
                return of_reals(a, b)
            return _neat(function(_number(a), _number(b)))

        return binary

    def applied(self, node: Node) -> _Step:
        """`a(b)` is a call or a subscript, and only the value of `a` tells which."""
        holder, parts = self.value(node[1]), list(map(self.value, node[2:]))

        def apply(scope: _Scope) -> Any:
            value = holder(scope)
            if callable(value):
                return value(*[part(scope) for part in parts])
            outer, subscripts = scope.get(_END), []
            for length, part in zip(matrix(value).shape if parts[1:] else [value.size], parts):
                scope[_END] = np.float64(length)
                subscripts.append(part(scope))
            scope[_END] = outer
            chosen = indexed(value, subscripts)
            if value.dtype == object:
                return chosen.item() if getattr(chosen, "dtype", "") == "O" else chosen
            return _neat(chosen)

        return apply
