"""The functions that a spec's `function of x` draws, and their derivatives.

With z = x - r, each is C z + a sin(B z), where the waves are too gentle to undo the slope. So it
has a root at r, between -1 and 1, which Newton's method finds. A `convex` one is least at r.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.inputs.sizes import ONE, Formula, Sizes
from pyoctave_ml.runtime.protocol.formulas import Node, handle_of
from pyoctave_ml.runtime.protocol.values import Array, Handle, Usage


class Parameter(NamedTuple):
    name: str
    shape: tuple[Formula, ...] = (ONE, ONE)

    @property
    def is_number(self) -> bool:
        return self.shape == (ONE, ONE)

    @property
    def is_row(self) -> bool:
        return self.shape[0] == ONE != self.shape[1]


@dataclass(frozen=True)
class Smooth:
    """`shape` is that of its value. A derivative is by the last parameter, and has the name of the
    argument that it is `derived_from`."""

    parameters: tuple[Parameter, ...]
    shape: tuple[Formula, ...] = (ONE, ONE)
    is_convex: bool = False
    derived_from: str = ""

    def made(self, seed: int, sizes: Sizes) -> Handle:
        value = Parameter("", self.shape)
        terms = _Terms(self.parameters, _length(value, sizes), seed, sizes)
        if self.derived_from:
            body = terms.bowl_slope() if self.is_convex else terms.slope()
            is_jacobian = not (value.is_number or self.parameters[-1].is_number)
            body = body if is_jacobian or not value.is_number else terms.like_last(body)
        else:
            body, is_jacobian = terms.bowl() if self.is_convex else terms.value(), False
        if value.is_row and not is_jacobian:
            body = ["transpose", body]
        shapes = "".join("r" if p.is_row else "e" if p.is_number else "c" for p in self.parameters)
        is_reduced = value.is_number and "c" in shapes.replace("r", "c") and not self.derived_from
        result = "m" if is_jacobian else "s" if is_reduced else "v"
        usage = Usage(shapes if value.is_number else shapes.replace("e", "s"), result)
        return handle_of([p.name for p in self.parameters], body, terms.captured, usage)


def _length(parameter: Parameter, sizes: Sizes) -> int:
    return math.prod(max(formula.evaluate(sizes), 0) for formula in parameter.shape)


def _sum(terms: Sequence[Node]) -> Node:
    return reduce(lambda a, b: ["+", a, b], terms)


class _Terms:
    def __init__(
        self, parameters: Sequence[Parameter], count: int, seed: int, sizes: Sizes
    ) -> None:
        self.parameters, self.captured = parameters, dict[str, Array]()
        self._rng = np.random.default_rng(seed)
        self.a = self._drawn("a", (count, 1), 0.1, 0.25)
        self.z: list[Node] = []
        self.b: list[Node] = []
        self.c: list[Node] = []
        for parameter in parameters:
            name, length = parameter.name, _length(parameter, sizes)
            column = name if not parameter.is_row else ["transpose", name]
            self.z.append(["-", column, self._drawn(f"r{name}", (length, 1), 0.05, 0.95)])
            self.b.append(self._drawn(f"b{name}", (count, length), 0.5 / length, 2 / length))
            self.c.append(self._drawn(f"c{name}", (count, length), 0.8, 1.6))
            if count == length > 1:  # A strong diagonal keeps the system solvable.
                slopes = self.captured[self.c[-1]]
                weights = np.where(np.eye(count), 1, 1 / (6 * count))
                self.captured[self.c[-1]] = (slopes * weights).round(3)
        self.angle = _sum([["*", b, z] for b, z in zip(self.b, self.z, strict=True)])

    def _drawn(self, name: str, shape: tuple[int, int], low: float, high: float) -> str:
        while name in self.captured or name in (parameter.name for parameter in self.parameters):
            name += "_"
        signs = 2 * self._rng.integers(2, size=shape) - 1
        self.captured[name] = (signs * self._rng.uniform(low, high, shape)).round(3)
        return name

    def value(self) -> Node:
        lines = [["*", c, z] for c, z in zip(self.c, self.z, strict=True)]
        return _sum([*lines, [".*", self.a, ["sin", self.angle]]])

    def slope(self) -> Node:
        return ["+", self.c[-1], [".*", [".*", self.a, ["cos", self.angle]], self.b[-1]]]

    def bowl(self) -> Node:
        squares = [["*", ["abs", c], [".^", z, 2.0]] for c, z in zip(self.c, self.z, strict=True)]
        return _sum([*squares, [".*", self.a, ["cos", self.angle]]])

    def bowl_slope(self) -> Node:
        is_number = self.parameters[-1].is_number
        z = self.z[-1] if is_number else ["transpose", self.z[-1]]
        line = [".*", ["*", 2.0, ["abs", self.c[-1]]], z]
        return ["-", line, [".*", [".*", self.a, ["sin", self.angle]], self.b[-1]]]

    def like_last(self, row: Node) -> Node:
        """A gradient has the shape of its parameter."""
        last = self.parameters[-1]
        return row if last.is_number or last.is_row else ["transpose", row]
