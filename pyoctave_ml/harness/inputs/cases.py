"""A case, and what every source of cases offers."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from pyoctave_ml.harness.reasons import Edge
from pyoctave_ml.runtime.protocol.draws import Draws
from pyoctave_ml.runtime.protocol.roles import Roles
from pyoctave_ml.runtime.protocol.values import Arguments, Handle, Objective, Sampled, Value, leaves

LARGE_SIZES = (35, 70, 135, 280, 600)
WIDENED = (Edge.VECTOR, Edge.SYSTEM)  # These have sizes that the ordinary cases lack.


class Case(NamedTuple):
    """The arguments of one call.

    `edge` says what is unusual about the case, if anything. `recipe` is whatever its source needs
    to shrink it. A `captured` case is a call that the script made. If Hypothesis drew it, `run`
    has the seed and the count of examples that lead to it again. `asked` says where to call the
    handles that it returns. `draws` has its seed, and then the numbers that the reference drew.
    """

    arguments: Arguments
    roles: Roles
    edge: str = ""
    recipe: Any = None
    captured: bool = False
    run: tuple[int, int] | None = None
    asked: Sampled | None = None
    draws: Draws | None = None

    @property
    def size(self) -> int:
        """How many elements it takes to send."""
        return bulk(self.arguments) + (self.draws.total if self.draws else 0)

    @property
    def is_grown(self) -> bool:
        """Whether the search made it large. A widened case keeps its own edge when it grows."""
        if self.edge in WIDENED:
            return any(bulk(value) >= LARGE_SIZES[0] for value in self.arguments)
        return self.edge == Edge.LARGE


FirstFailing = Callable[[Sequence[Case]], Case | None]


class Inputs(Protocol):
    def batches(self, seed: int, count: int) -> Iterator[list[Case]]:
        """Yield up to `count` cases, the same ones for the same seed."""

    def shrink(self, case: Case, first_failing: FirstFailing) -> None:
        """Offer ever smaller cases to `first_failing`, which remembers the last that failed."""


def bulk(value: Value) -> int:
    """How many elements a value has, at any depth."""
    if isinstance(value, tuple):
        return sum(map(bulk, value))
    if isinstance(value, Objective):
        return bulk(value.parameters)
    return sum(map(_size, leaves(value)))


def _size(leaf: Value) -> int:
    if isinstance(leaf, Handle):
        return 1 + bulk(tuple(leaf.captured.values()))
    return len(leaf) if isinstance(leaf, str) else int(np.size(leaf))
