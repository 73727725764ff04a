"""Cases on and beside each tolerance at which an iteration stops.

An iteration usually meets a tolerance in its last step, where only rounding is left to compare. In
other units it meets it in the first, with all its digits. So a wrong tolerance shows, and so does a
test that was left out because another nearly always ends the loop first.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.inputs.handles.scaling import Dial, dials
from pyoctave_ml.harness.reasons import Edge
from pyoctave_ml.harness.search.goals import WITHIN_ROUNDING, Watched
from pyoctave_ml.runtime.protocol.traces import ABOVE, BELOW, TIE

_FAINT = 2.0**-80  # Below any tolerance. A power of two changes no digit.
_BESIDE = (0.99975, 1.00025)
_ULPS = (0, -1, 1, -2, 2)
_AS_FORECAST = 1e-5

Watching = Callable[[Sequence[Case]], list[Watched | None]]


class _Aim(NamedTuple):
    """With the dial at this `factor`, comparison k should meet its `tolerance`."""

    dial: Dial
    factor: float
    k: int
    tolerance: float


def at_tolerances(start: Case, watch: Watching) -> list[Watched]:
    """`watch` gives nothing for a case that the reference does not answer."""

    def watched(dial: Dial, factors: Sequence[float]) -> list[Watched | None]:
        made = (Case(dial(factor), start.roles, Edge.UNITS) for factor in factors)
        return watch(list(made))

    aims: dict[int, _Aim] = {}
    for dial in dials(start.arguments):
        once, twice = watched(dial, (_FAINT, 2 * _FAINT))
        for aim in _aims(dial, once, twice) if once and twice else ():
            aims.setdefault(aim.k, aim)
    found: list[Watched] = []
    for aim in aims.values():
        beside = watched(aim.dial, [aim.factor * share for share in _BESIDE])
        found += [each for each in beside if each and _is_beside(each, aim)]
        near = watched(aim.dial, [aim.factor + n * float(np.spacing(aim.factor)) for n in _ULPS])
        found += [each for each in near if each and _is_shared_tie(each, aim)][:1]
    return found


def _aims(dial: Dial, once: Watched, twice: Watched) -> Iterator[_Aim]:
    """The reference's comparisons of a fixed number with a faint one that follows the dial."""
    for k in range(once.split):
        for side in (BELOW, ABOVE):
            (faint, tolerance), (moved, same) = (
                sorted(np.abs(each.near[k, side]).tolist()) for each in (once, twice)
            )
            if 0 < faint < tolerance / 2 and (moved, same) == (2 * faint, tolerance):
                yield _Aim(dial, _FAINT * tolerance / faint, k, tolerance)


def _is_beside(watched: Watched, aim: _Aim) -> bool:
    share = np.nanmin(watched.gaps()[aim.k], initial=np.inf) / aim.tolerance
    return bool(abs(share - (1 - _BESIDE[0])) < _AS_FORECAST) and _is_clear(watched)


def _is_shared_tie(watched: Watched, aim: _Aim) -> bool:
    """Whether both sides compare the very same numbers, so that rounding plays no part."""
    is_tied = np.abs(watched.near[:, TIE]) == aim.tolerance
    return bool(is_tied[aim.k] and is_tied[watched.split :].any()) and _is_clear(watched)


def _is_clear(watched: Watched) -> bool:
    """Whether none of the reference's comparisons comes within rounding of a tie."""
    sizes = np.abs(watched.near[: watched.split, :TIE]).reshape(-1, 2, 2).max(axis=2)
    return not (watched.gaps()[: watched.split] <= WITHIN_ROUNDING * sizes).any()
