"""Comparing two sequences of printed numbers, some of which either side may leave out."""

import cmath
import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.compare import Mismatch
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.harness.scripts.comparing.closeness import TIMES_NOISE, TRACE, Findings, Fit
from pyoctave_ml.harness.scripts.reading.printed import Need, Number
from pyoctave_ml.harness.scripts.reading.variables import PRINTED

_MAX_DETOURS = 200_000


class _Path(NamedTuple):
    """A way to get as far as the reference's number `i` and the port's `j`.

    `fit` is that of the two numbers before them, if those were matched.
    """

    i: int = 0
    j: int = 0
    matched: int = 0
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

    def compare(self) -> set[int]:
        """Return the reference's lines of which the port prints the numbers."""
        findings, (path, is_whole) = self._findings, self._search()
        if not is_whole:
            findings.note_fault(PRINTED, self._mismatch(path))
        fits: dict[int, Fit] = {}
        while path.before:
            if path.fit is not None and self._want[path.i - 1].need is not Need.WORDING:
                fits[path.i - 1] = path.fit
            path = path.before
        telling = [fit for fit in fits.values() if fit is not Fit.ALL_NOISE]
        if is_whole and fits:
            findings.fits[PRINTED] = max(telling, default=Fit.ALL_NOISE)
        echoes = {n.line for k, n in enumerate(self._want) if n.need is Need.ECHO and k not in fits}
        if is_whole and echoes:
            findings.comparison.mentions.add("it does not print all that a missing semicolon shows")
        return {self._want[k].line for k in fits} - echoes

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

    def _search(self) -> tuple[_Path, bool]:
        """A way through both, or else the one that matches most. Matching is tried first."""
        want, have, (skip_want, skip_have) = self._want, self._have, self._skips
        pending, seen, best = [_Path()], set[tuple[int, int]](), _Path()
        while pending and len(seen) < _MAX_DETOURS + 3 * (len(want) + len(have)):
            i, j, matched, *_ = path = pending.pop()
            if (i, j) == (len(want), len(have)):
                return path, True
            if (i, j) in seen:
                continue
            seen.add((i, j))
            best = path if matched > best.matched else best
            # A loop whose length is noise may print once more.
            goes_on = 0 < j < len(have) and i and self._noise[i - 1] == math.inf
            if goes_on and have[j].line == have[j - 1].line:
                pending.append(_Path(i, j + 1, matched, None, path))
            if j in skip_have:
                pending.append(_Path(i, skip_have[j], matched, None, path))
            if i < len(want) and self._noise[i] == math.inf:
                pending.append(_Path(i + 1, j, matched, None, path))
            if i in skip_want:
                pending.append(_Path(skip_want[i], j, matched, None, path))
            if i < len(want) and j < len(have) and (fit := self._fit(i, j)) is not None:
                counts = Need.WORDING not in (want[i].need, have[j].need)
                pending.append(_Path(i + 1, j + 1, matched + counts, fit, path))
        return best, False

    def _mismatch(self, path: _Path) -> Mismatch:
        """Of the numbers that might come next on each side, blame two of groups of one size."""
        sides = zip((self._want, self._have), self._skips, (path.i, path.j), strict=True)
        ours, theirs = (_next_numbers(*side) for side in sides)
        alike = [(a, b) for a in ours for b in theirs if a[1] == b[1] and a[0] and b[0]]
        dues = [(a, b) for a, b in alike if Need.DUE in (a[0].need, b[0].need)]  # type: ignore[union-attr]
        (want, _), (have, _) = dues[-1] if dues else (ours[-1], theirs[-1])
        lines = want.line if want else 0, have.line if have else 0
        if not want:  # The port goes on after the reference's last.
            lines = self._want[-1].line if self._want else 0, lines[1]
        return Mismatch(Fault.VALUE, "", None, "", _shown(want), _shown(have), lines)


def _skips(numbers: Sequence[Number], *, echoes: bool) -> dict[int, int]:
    """From each place at which numbers may be left out, the place after them."""
    skips, start = dict[int, int](), 0
    for _, grouped in groupby(numbers, lambda number: number.group):
        needs = [number.need for number in grouped]
        skips |= {k: k + 1 for k, need in enumerate(needs, start) if need is Need.WORDING}
        if Need.DUE not in needs and (echoes or Need.ECHO not in needs):
            first = next((k for k, need in enumerate(needs) if need is not Need.WORDING), None)
            skips |= {} if first is None else {start + first: start + len(needs)}
        start += len(needs)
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
