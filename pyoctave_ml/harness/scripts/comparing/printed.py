"""Comparing two sequences of printed numbers, some of which either side may leave out."""

import cmath
import math
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, groupby, pairwise
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.compare import Mismatch
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.harness.scripts.comparing.closeness import (
    RELATIVE,
    TIMES_NOISE,
    TRACE,
    Findings,
    Fit,
)
from pyoctave_ml.harness.scripts.reading.printed import Need, Number
from pyoctave_ml.harness.scripts.reading.variables import PRINTED, Purpose
from pyoctave_ml.runtime.protocol.values import Array, is_numeric

_MAX_DETOURS = 200_000


class _Path(NamedTuple):
    """A way to get as far as the reference's number `i` and the port's `j`.

    `fit` is that of the two numbers before them, if those were matched.
    """

    i: int = 0
    j: int = 0
    matched: int = 0
    left_out: int = 0
    fit: Fit | None = None
    before: "_Path | None" = None


class Printed:
    """If it is `strict`, the port must print even what the reference only echoes."""

    def __init__(self, findings: Findings, *, strict: bool) -> None:
        self._findings, self._want, self._have = (
            findings,
            findings.want.printed,
            findings.have.printed,
        )
        self._noise, self._is_signless = self._spread()
        self._allowed = self._rounding()
        self._skips = _skips(self._want, echoes=not strict), _skips(self._have, echoes=True)
        self._known = self._variables_shown()
        self._skips[1].update(self._known)

    def compare(self) -> set[int]:
        """Return the reference's lines of which the port prints the numbers."""
        findings, (path, is_whole) = self._findings, self._search(thrifty=False)
        if is_whole and path.left_out > abs(len(self._want) - len(self._have)):
            other, is_found = self._search(thrifty=True)
            path = other if is_found else path
        steps = [path]
        while steps[-1].before:
            steps.append(steps[-1].before)
        if parting := self._passing_each_other(steps[::-1]) or (None if is_whole else path):
            findings.note_fault(PRINTED, self._mismatch(parting))
            is_whole = False
        fits = {
            step.i - 1: step.fit
            for step in steps
            if step.fit is not None and self._want[step.i - 1].need is not Need.WORDING
        }
        telling = [fit for fit in fits.values() if fit is not Fit.ALL_NOISE]
        if is_whole and fits:
            findings.fits[PRINTED] = max(telling, default=Fit.ALL_NOISE)
        echoes = {n.line for k, n in enumerate(self._want) if n.need is Need.ECHO and k not in fits}
        if is_whole and echoes:
            findings.comparison.mentions.add("it does not print all that a missing semicolon shows")
        matched = {step.j - 1 for step in steps if step.fit is not None}
        if is_whole and self._known.keys() - matched:
            findings.comparison.mentions.add("it prints more of its variables")
        return {self._want[k].line for k in fits} - echoes

    def _variables_shown(self) -> dict[int, int]:
        """Skips for the port's lines that only print variables that the reference ends with."""
        want, groups = self._findings.want, dict[int, list[tuple[int, list[Number]]]]()
        for start, numbers in _groups(self._have):
            groups.setdefault(numbers[0].line, []).append((start, numbers))
        by_size: dict[int, list[tuple[str, Array]]] = {}
        for name, value in want.variables.items():
            if is_numeric(value) and want.use_of(name).purpose is not Purpose.TEMPORARY:
                by_size.setdefault(value.size, []).append((name, value.ravel() * 1.0))

        def shown(numbers: Sequence[Number]) -> str:
            due = [number for number in numbers if number.need is not Need.WORDING]
            values, units = np.array([n.value for n in due]), np.array([n.unit for n in due])
            alike = by_size.get(len(due), ())
            close = (n for n, v in alike if np.allclose(values, v, RELATIVE, units / 2 + 1e-15))
            return next(close, "")

        skips: dict[int, int] = {}
        for own in (own for own in groups.values() if len(own) <= len(want.variables)):
            names = {shown(numbers) for _, numbers in own}
            if "" not in names and len(names) == len(own):
                skips |= {start: start + len(numbers) for start, numbers in own}
        return skips

    def _passing_each_other(self, steps: Sequence[_Path]) -> _Path | None:
        """Where both sides only echo as many numbers, those are meant to be the same."""
        start, ours, theirs = steps[0], set[int](), set[int]()
        for before, step in pairwise(steps):
            if step.fit is not None:
                start, ours, theirs = step, set(), set()
            elif step.i > before.i and self._want[before.i].need is Need.ECHO:
                ours.add(step.i - before.i)
            elif step.j > before.j and self._have[before.j].need is Need.ECHO:
                theirs.update(() if before.j in self._known else [step.j - before.j])
            if ours & theirs:
                return start
        return None

    def _spread(self) -> tuple[list[float], list[bool]]:
        noise, is_signless = np.zeros(len(self._want)), np.zeros(len(self._want), bool)
        lines = np.array([number.line for number in self._want])
        for key, spread in self._findings.spreads.items():
            if key[0] == "printed":
                noise[lines == key[1]], is_signless[lines == key[1]] = spread
        return (TIMES_NOISE * noise).tolist(), is_signless.tolist()

    def _rounding(self) -> list[float]:
        allowed: list[float] = []
        for _, numbers in groupby(self._want, lambda number: number.group):
            sizes = np.nan_to_num(np.abs([number.value for number in numbers]), posinf=0)
            top = np.median(sizes[sizes > 0]) if sizes.size > 2 and sizes.any() else 0
            allowed += self._findings.allowed(sizes, top).tolist()
        return allowed

    def _fit(self, i: int, j: int) -> Fit | None:
        want, have = self._want[i], self._have[j]
        allowed = max(want.unit, have.unit) / 2 * (1 + 1e-6) + self._allowed[i]
        if (gap := _gap(want.value, have.value)) <= allowed:
            return Fit.CLOSE
        if self._is_signless[i] and (gap := min(gap, _gap(-want.value, have.value))) <= allowed:
            return Fit.UP_TO_SIGN
        if not gap <= allowed + self._noise[i]:
            return None
        is_all_noise = self._noise[i] > max(abs(want.value), TRACE)
        return Fit.ALL_NOISE if is_all_noise else Fit.WITHIN_NOISE

    def _search(self, *, thrifty: bool) -> tuple[_Path, bool]:
        """A way through both, or else the one that matches most.

        If it is `thrifty`, it is the way that leaves out the fewest, which may take far longer.
        """
        ends, best, seen = (len(self._want), len(self._have)), _Path(), set[tuple[int, int]]()
        pending, order = [(0, 0, best)], count(1)
        while pending and len(seen) < _MAX_DETOURS + 3 * sum(ends):
            path = heappop(pending)[2]
            if path[:2] == ends:
                return path, True
            if path[:2] not in seen:
                seen.add(path[:2])
                best = path if path.matched > best.matched else best
                for step in self._steps(path):
                    heappush(pending, (step.left_out * thrifty, -next(order), step))
        return best, False

    def _steps(self, path: _Path) -> Iterator[_Path]:
        """The most likely comes last."""
        want, have, (skip_want, skip_have) = self._want, self._have, self._skips
        i, j = path[:2]

        def skipping(to_i: int, to_j: int, first: Number) -> _Path:
            more = 0 if first.need is Need.WORDING else to_i - i + to_j - j
            return _Path(to_i, to_j, path.matched, path.left_out + more, None, path)

        # A loop whose length is noise may print once more, or once less.
        goes_on = 0 < j < len(have) and i and self._noise[i - 1] == math.inf
        if goes_on and have[j].line == have[j - 1].line:
            yield skipping(i, j + 1, have[j])
        if i < len(want) and self._noise[i] == math.inf:
            yield skipping(i + 1, j, want[i])
        if j in skip_have:
            yield skipping(i, skip_have[j], have[j])
        if i in skip_want:
            yield skipping(skip_want[i], j, want[i])
        if i < len(want) and j < len(have) and (fit := self._fit(i, j)) is not None:
            counts = Need.WORDING not in (want[i].need, have[j].need)
            yield _Path(i + 1, j + 1, path.matched + counts, path.left_out, fit, path)

    def _mismatch(self, path: _Path) -> Mismatch:
        """Of the numbers that might come next on each side, blame two of groups of one size."""
        sides = zip((self._want, self._have), self._skips, (path.i, path.j), strict=True)
        ours, theirs = (_next_numbers(*side) for side in sides)
        alike = [(a, b) for a in ours for b in theirs if a[1] == b[1] and a[0] and b[0]]
        dues = [(a, b) for a, b in alike if Need.DUE in (a[0].need, b[0].need)]  # type: ignore[union-attr]
        (want, _), (have, _) = [(ours[-1], theirs[-1]), *alike[:1], *dues[-1:]][-1]
        lines = want.line if want else 0, have.line if have else 0
        if not want:  # The port goes on after the reference's last.
            lines = self._want[-1].line if self._want else 0, lines[1]
        return Mismatch(Fault.VALUE, "", None, "", _shown(want), _shown(have), lines)


def _groups(numbers: Sequence[Number]) -> Iterator[tuple[int, list[Number]]]:
    """Each with the place at which it starts."""
    start = 0
    for _, grouped in groupby(numbers, lambda number: number.group):
        yield start, (own := list(grouped))
        start += len(own)


def _skips(numbers: Sequence[Number], *, echoes: bool) -> dict[int, int]:
    """From each place at which numbers may be left out, the place after them."""
    skips: dict[int, int] = {}
    for start, grouped in _groups(numbers):
        needs = [number.need for number in grouped]
        skips |= {k: k + 1 for k, need in enumerate(needs, start) if need is Need.WORDING}
        if Need.DUE not in needs and (echoes or Need.ECHO not in needs):
            first = next((k for k, need in enumerate(needs) if need is not Need.WORDING), None)
            skips |= {} if first is None else {start + first: start + len(needs)}
    return skips


def _next_numbers(
    numbers: Sequence[Number], skips: dict[int, int], place: int
) -> list[tuple[Number | None, int]]:
    """Each with how many are left of its group. The last is the first that cannot be left out."""
    found: list[tuple[Number | None, int]] = []
    while place < len(numbers):
        number = numbers[place]
        if number.need in (Need.DUE, Need.ECHO):
            end = place
            while end < len(numbers) and numbers[end].group == number.group:
                end += 1
            found.append((number, end - place))
        if place not in skips:
            return found
        place = skips[place]
    return [*found, (None, 0)]


def _gap(want: complex, have: complex) -> float:
    if want == have or (cmath.isnan(want) and cmath.isnan(have)):
        return 0.0
    gap = max(abs(want.real - have.real), abs(want.imag - have.imag))
    return math.inf if cmath.isnan(want - have) else gap


def _shown(number: Number | None) -> str:
    if number is None:
        return "nothing more"
    value = number.value
    text = f"{value:.15g}".replace("j", "i") if value.imag else f"{value.real:.15g}"
    return text.replace("nan", "NaN").replace("inf", "Inf")
