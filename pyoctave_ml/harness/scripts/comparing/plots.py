"""Comparing the data that two scripts draw, in whatever order and figures they draw it."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from pyoctave_ml.harness.compare import Mismatch
from pyoctave_ml.harness.compare.scales import largest
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.harness.scripts.comparing.closeness import Findings, Fit, Match
from pyoctave_ml.harness.scripts.comparing.noise import Spread, series_keys
from pyoctave_ml.harness.scripts.reading.variables import PLOTS
from pyoctave_ml.harness.scripts.transcript import Series
from pyoctave_ml.runtime.literals import number
from pyoctave_ml.runtime.protocol.scripts import TOO_MANY
from pyoctave_ml.runtime.protocol.values import Array

_MAX_TRIED = 100


class Plots:
    def __init__(self, findings: Findings) -> None:
        self._findings, self._want, self._have = (
            findings,
            findings.want.series,
            findings.have.series,
        )
        self._spreads = [
            spread and spread.at(slice(None), series.points.shape)
            for key, series in zip(series_keys(findings.want), self._want, strict=True)
            for spread in [findings.spreads.get(key)]
        ]

    def compare(self) -> None:
        findings = self._findings
        if TOO_MANY in (*findings.want.other_plots, *findings.have.other_plots):
            findings.comparison.unproved = "the plots have more points than the limit: --skip plots"
            return
        spare, lacking, fits = dict(enumerate(self._have)), [], []
        for place, want in enumerate(self._want):
            if (spread := self._spreads[place]) and np.isinf(spread.moves).mean() >= 0.5:
                fits.append(Fit.ALL_NOISE)
                continue
            alike = (k for k, have in spare.items() if have.points.shape == want.points.shape)
            for k in list(islice(alike, _MAX_TRIED)):
                if (match := self._match(place, spare[k])).fit is not Fit.WRONG:
                    findings.comparison.error = max(findings.comparison.error, match.error)
                    fits.append(match.fit)
                    del spare[k]
                    break
            else:
                lacking.append(place)
        extra = list(spare.values())
        if (lacking or extra) and self._want and self._have:
            still_lacking, still_extra = self._regrouped(lacking, extra)
            if len(still_lacking) + len(still_extra) < len(lacking) + len(extra):
                findings.comparison.mentions.add("it draws the same points in other groups")
                lacking, extra, fits = still_lacking, still_extra, [*fits, Fit.CLOSE]
        # The port may draw with a line what the reference draws in a way that is not compared.
        may_draw_more = findings.want.other_plots or Fit.ALL_NOISE in fits
        if lacking or (extra and not may_draw_more):
            findings.note_fault(PLOTS, self._mismatch(lacking, extra))
            return
        if extra:
            findings.comparison.mentions.add("it draws more lines, points or bars")
        if fits:
            telling = [fit for fit in fits if fit is not Fit.ALL_NOISE]
            findings.fits[PLOTS] = max(telling, default=Fit.ALL_NOISE)

    def _match(self, place: int, have: Series) -> Match:
        """Each coordinate has a scale of its own. `worst` is the row of a point."""
        want, spread, matches = self._want[place], self._spreads[place], []
        for k in range(_are_in_step(want, have), want.points.shape[1]):
            own = spread and Spread(spread.moves[:, k], spread.is_signless[:, k])
            matches.append(self._findings.match(want.points[:, k], have.points[:, k], own))
            if matches[-1].fit is Fit.WRONG:
                return matches[-1]
        return Match(max(m.fit for m in matches), 0, max(m.error for m in matches))

    def _regrouped(self, lacking: list[int], extra: list[Series]) -> tuple[list[int], list[Series]]:
        """Those of each side that have a point which the other side draws nowhere.

        One call may draw what the other side draws in a loop. But as many groups of other sizes
        mean that points are in the wrong ones.
        """
        from scipy.spatial import KDTree

        sizes = sorted(len(self._want[k].points) for k in lacking)
        if len(lacking) == len(extra) and sizes != sorted(len(each.points) for each in extra):
            return lacking, extra
        want, have = _pooled(self._want), _pooled(self._have)
        moves = np.vstack(
            [
                _in_space(spread.moves if spread else 0 * np.isfinite(series.points))
                for spread, series in zip(self._spreads, self._want, strict=True)
            ]
        )
        scales = np.array([largest(column) or 1.0 for column in want.T])

        def found(in_want: Array, in_have: Array) -> Array:
            wrong = [
                self._findings.wrong(
                    want[in_want, k],
                    have[in_have, k],
                    Spread(moves[in_want, k], np.zeros(len(in_want), bool)),
                )[1]
                for k in range(3)
            ]
            return np.asarray(~np.any(wrong, axis=0))

        def nearest(points: Array, among: Array) -> Array:
            points, among = (
                np.nan_to_num(a / scales, nan=9).clip(-1e9, 1e9) for a in (points, among)
            )
            distinct, firsts = np.unique(among, axis=0, return_index=True)
            return np.asarray(firsts[KDTree(distinct).query(points)[1]])

        ours = _by_series(found(np.arange(len(want)), nearest(want, have)), self._want)
        theirs = _by_series(found(nearest(have, want), np.arange(len(have))), self._have)
        is_drawn = {id(series): own for series, own in zip(self._have, theirs, strict=True)}
        return [k for k in lacking if not ours[k]], [s for s in extra if not is_drawn[id(s)]]

    def _mismatch(self, lacking: Sequence[int], extra: Sequence[Series]) -> Mismatch:
        want = self._want[lacking[0]] if lacking else None
        alike = [each for each in extra if want and each.points.shape == want.points.shape]
        have = next(iter([*alike, *extra]), None)
        lines = want.line if want else 0, have.line if have else 0
        if want and have and alike:
            row = self._match(lacking[0], have).worst
            ours, theirs = (_point(each.points[row]) for each in (want, have))
            return Mismatch(Fault.VALUE, "", None, f"'s point {row + 1}", ours, theirs, lines)
        return Mismatch(Fault.VALUE, "", None, "", _summary(want), _summary(have), lines)


def _are_in_step(want: Series, have: Series) -> bool:
    """Whether their x differ only by counting from 0, or as bars do that stand side by side."""
    ours, theirs = want.points[:, 0], have.points[:, 0]
    starts = (-1, 0, 1) if want.is_counted or have.is_counted else (0,)
    if not (want.is_bars and have.is_bars):
        return len(starts) > 1 and _counts(want) and _counts(have)
    room = np.abs(np.diff(ours)).min(initial=np.inf) / 2 if len(ours) > 1 else 0.5
    return have.is_counted or any((np.abs(ours - theirs + k) < room).all() for k in starts)


def _counts(series: Series) -> bool:
    x = series.points[:, 0]
    return x[0] in (0, 1) and bool((np.diff(x) == 1).all())


def _in_space(points: Array) -> Array:
    return np.pad(points, [(0, 0), (0, 3 - points.shape[1])])


def _pooled(series: Sequence[Series]) -> Array:
    """An x that the script did not give counts from 1."""
    parts = [_in_space(each.points) for each in series]
    for each, part in zip(series, parts, strict=True):
        part[:, 0] += each.is_counted and _counts(each) and part[0, 0] == 0
    return np.vstack(parts)


def _by_series(is_found: Array, series: Sequence[Series]) -> list[bool]:
    ends = np.cumsum([len(each.points) for each in series])
    return [bool(part.all()) for part in np.split(is_found, ends[:-1])]


def _point(coordinates: Array) -> str:
    return f"({', '.join(map(number, coordinates))})"


def _summary(series: Series | None) -> str:
    if series is None:
        return "nothing more"
    count, first = len(series.points), _point(series.points[0])
    return f"the point {first}" if count == 1 else f"{count:,} points, from {first}"
