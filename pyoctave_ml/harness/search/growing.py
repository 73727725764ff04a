"""A few large cases, since no comparison shows a loop that stops short or a counter that wraps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from pyoctave_ml.harness.checks import ExpectedCase
from pyoctave_ml.harness.inputs.cases import LARGE_SIZES, WIDENED, Case, bulk
from pyoctave_ml.harness.inputs.domains import OneOf
from pyoctave_ml.harness.inputs.spec import Recipe
from pyoctave_ml.harness.reasons import Discard, Edge
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.search.moves import Moves
from pyoctave_ml.harness.watching import Watch
from pyoctave_ml.runtime.protocol.traces import MAX_STEPS
from pyoctave_ml.runtime.protocol.values import is_numeric
from pyoctave_ml.runtime.protocol.wire import pack

_MODES, _DIMENSIONS, _KEPT = 3, 4, 2
# Watching is slow, so a case that is forecast to take more steps than the first runs unwatched.
_WATCHED_STEPS, _UNWATCHED_STEPS = MAX_STEPS // 12, 2 * MAX_STEPS
# Caps of 50, 64, 100 and 128 are usual, so one case may take this many steps to get past them.
_PAST_CAPS, _STEPS_PAST_CAPS = 135, 8 * MAX_STEPS
_MAX_OUTPUT = 100_000  # The next size may give 16 times as much.


@dataclass
class _Line:
    """One case, growing along one size. It took so many `steps` at the size that was `watched`
    last, and they grow with the size to a `power`. A count that the reference refused alone
    `has_company`."""

    start: Case
    name: str
    watched: int
    first_steps: int = 0
    steps: int = 0
    power: float | None = None
    usual_effort: int = -1
    effort: int = 0
    is_open: bool = True
    has_company: bool = False
    answers: list[ExpectedCase] = field(default_factory=list)

    @property
    def is_count(self) -> bool:
        return self.name not in self.start.recipe.spec.dimensions

    def forecast(self, size: int) -> float:
        return float(self.steps * (size / self.watched) ** (self.power or 0))

    def needs_watching(self, size: int) -> bool:
        return self.power is None or (self.power > 0 and self.forecast(size) <= _WATCHED_STEPS)

    def start_again_in_company(self) -> None:
        self.watched, self.steps = max(self.start.recipe.sizes[self.name], 1), self.first_steps
        self.power, self.is_open, self.has_company = None, True, True

    def learn(self, size: int, steps: Sequence[int]) -> None:
        """`steps` are each side's. Where they grow at all, they grow at least as the size does."""
        taken = max(steps, default=0)
        power = math.log(max(taken, 1) / max(self.steps, 1), size / self.watched)
        self.power = 0.0 if taken == self.steps else max(power, 1)
        self.watched, self.steps, self.effort = size, taken, sum(steps)


@dataclass(frozen=True)
class Growth:
    """All lines grow together, since a request to Octave costs more than most cases do."""

    live: Live
    watches: Sequence[Watch]
    moves: Moves

    def large_cases(self, starts: Sequence[Case]) -> list[ExpectedCase]:
        """The largest along each size, for each of a few settings of the options."""
        ordinary = [case for case in starts if case.edge in ("", *WIDENED)] or starts
        by_mode: dict[bytes, Case] = {}
        for case in sorted(ordinary, key=lambda case: -len(self._growable(case.recipe))):
            by_mode.setdefault(_mode(case.recipe), case)
        lines = [
            _Line(start, name, max(start.recipe.sizes[name], 1))
            for start in list(by_mode.values())[:_MODES]
            for name in self._growable(start.recipe)[:_DIMENSIONS]
        ]
        self._begin(lines)
        for size in LARGE_SIZES:
            self._grow([line for line in lines if line.is_open and line.watched < size], size)
        return [answer for line in lines for answer in line.answers[-_KEPT:]]

    def _growable(self, recipe: Recipe) -> list[str]:
        """Where sizes are only guessed, so is how far a count may go."""
        spec = recipe.spec
        sizes = [s for s in spec.sizes if s.name in spec.dimensions or self.moves.stretches]
        return [size.name for size in sizes if self.moves.may_grow(spec, size)]

    def _begin(self, lines: Sequence[_Line]) -> None:
        """A count that is no dimension grows only if it makes a loop or an output longer."""
        for line, steps in zip(lines, self._steps([line.start for line in lines]), strict=True):
            line.steps = line.first_steps = max(steps, default=0)
            line.effort = sum(steps)
        counts = [line for line in lines if line.is_count]
        for line, answer in zip(counts, self.live.ask([c.start for c in counts]), strict=True):
            line.usual_effort = line.effort + bulk(answer.outputs)

    def _grow(self, lines: Sequence[_Line], size: int) -> None:
        grown = []
        for place, line in enumerate(lines):
            most = _STEPS_PAST_CAPS if size <= _PAST_CAPS and not place else _UNWATCHED_STEPS
            resize = self.moves.raised_together if line.has_company else self.moves.resized
            case = resize(line.start.recipe, line.name, size)
            line.is_open = False
            if case and line.forecast(size) <= most:
                grown.append((line, case._replace(edge=case.edge or Edge.LARGE)))
        watched = [(line, case) for line, case in grown if line.needs_watching(size)]
        for (line, _), steps in zip(watched, self._steps([c for _, c in watched]), strict=True):
            line.learn(size, steps)
        grown = [(line, case) for line, case in grown if line.steps < MAX_STEPS]
        answers = self.live.ask([case for _, case in grown])
        for (line, _), answer in zip(grown, answers, strict=True):
            if answer.discard is Discard.RAISED and line.is_count and not line.has_company:
                line.start_again_in_company()
            elif line.effort + bulk(answer.outputs) > line.usual_effort:
                line.answers += [] if answer.discard else [answer]
                line.is_open = bool(answer.outputs) and bulk(answer.outputs) <= _MAX_OUTPUT

    def _steps(self, cases: Sequence[Case]) -> list[list[int]]:
        """For each case, those of each side."""
        by_side = [watch.steps_of(cases) for watch in self.watches]
        return [[steps[place] for steps in by_side] for place in range(len(cases))]


def _mode(recipe: Recipe) -> bytes:
    """A case's family, how many arguments it has, and those that pick a behaviour."""
    options = [
        value
        for argument, value in zip(recipe.spec.arguments, recipe.values, strict=True)
        if isinstance(value, str)
        or (isinstance(argument.domain, OneOf) and is_numeric(value) and value.size == 1)
    ]
    return pack([f"{recipe.spec.edge} {len(recipe.values)}", *options])
