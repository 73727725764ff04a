"""A few large cases, since no comparison shows a loop that stops short or a counter that wraps."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyoctave_ml.harness.checks import ExpectedCase
from pyoctave_ml.harness.inputs.cases import Case, bulk
from pyoctave_ml.harness.inputs.domains import OneOf
from pyoctave_ml.harness.inputs.spec import Recipe
from pyoctave_ml.harness.reasons import Edge
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.search.moves import Moves
from pyoctave_ml.harness.search.watching import Watch
from pyoctave_ml.runtime.protocol.traces import MAX_STEPS
from pyoctave_ml.runtime.protocol.values import is_numeric
from pyoctave_ml.runtime.protocol.wire import pack

LARGE_SIZES = (35, 70, 135, 280, 600)
_MODES, _DIMENSIONS, _KEPT = 3, 4, 2
# Watching is slow, so a case that is forecast to take more steps than the first runs unwatched.
_WATCHED_STEPS, _UNWATCHED_STEPS = MAX_STEPS // 12, 2 * MAX_STEPS
_MAX_OUTPUT = 100_000  # The next size may give 16 times as much.


@dataclass(frozen=True)
class Growth:
    live: Live
    watches: Sequence[Watch]
    moves: Moves

    def large_cases(self, starts: Sequence[Case]) -> list[ExpectedCase]:
        """The largest along each size, for each of a few settings of the options."""
        ordinary = [case for case in starts if not case.edge] or starts
        by_mode: dict[bytes, Case] = {}
        for case in sorted(ordinary, key=lambda case: -len(self._growable(case.recipe))):
            by_mode.setdefault(_mode(case.recipe), case)
        return [
            answer
            for start in list(by_mode.values())[:_MODES]
            for name in self._growable(start.recipe)[:_DIMENSIONS]
            for answer in list(self._grown(start, name))[-_KEPT:]
        ]

    def _growable(self, recipe: Recipe) -> list[str]:
        """Where sizes are only guessed, so is how far a count may go."""
        spec = recipe.spec
        sizes = [s for s in spec.sizes if s.name in spec.dimensions or self.moves.stretches]
        return [size.name for size in sizes if self.moves.may_grow(spec, size)]

    def _grown(self, start: Case, name: str) -> Iterator[ExpectedCase]:
        """A count that is no dimension grows only if it makes a loop or an output longer."""
        last, (steps, total), power = max(start.recipe.sizes[name], 1), self._steps(start), 0.0
        is_count = name not in start.recipe.spec.dimensions
        usual = total + bulk(self.live.ask([start])[0].outputs) if is_count else -1
        for size in [size for size in LARGE_SIZES if size > last]:
            forecast = steps * (size / last) ** power
            case = self.moves.resized(start.recipe, name, size)
            if not case or forecast > _UNWATCHED_STEPS:
                return
            if forecast <= _WATCHED_STEPS or not power:
                taken, total = self._steps(case)
                if taken >= MAX_STEPS:
                    return
                power = max(math.log(max(taken, 1) / max(steps, 1), size / last), 1)
                last, steps = size, taken
            (answer,) = self.live.ask([case._replace(edge=case.edge or Edge.LARGE)])
            if total + bulk(answer.outputs) <= usual:
                return
            if not answer.discard:
                yield answer
            if not answer.outputs or bulk(answer.outputs) > _MAX_OUTPUT:
                return

    def _steps(self, case: Case) -> tuple[int, int]:
        """Those of the slower side, and of both."""
        steps = [watch.steps_of(case) for watch in self.watches]
        return max(steps, default=0), sum(steps)


def _mode(recipe: Recipe) -> bytes:
    """How many arguments a case has, and the values of those that pick a behaviour."""
    options = [
        value
        for argument, value in zip(recipe.spec.arguments, recipe.values, strict=True)
        if isinstance(value, str)
        or (isinstance(argument.domain, OneOf) and is_numeric(value) and value.size == 1)
    ]
    return pack([str(len(recipe.values)), *options])
