"""An optimiser's logic: the points that it asks for, given the same answers."""

from dataclasses import dataclass

import numpy as np

from pyoctave_ml.harness.compare.agreement import Agreement, Comparison, Mismatch, Noise, Tolerance
from pyoctave_ml.harness.compare.rounding import EPS, Rounding
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.runtime.literals import number
from pyoctave_ml.runtime.protocol.values import Arguments, Array, is_numeric

ROUNDING_SIZE = 1e-9


@dataclass(frozen=True)
class Logic(Agreement):
    """In one dimension no sum has an order, so a faithful port is equal to the last bit.

    Other people may order a product differently. Unless the tolerance is `exact`, a first departure
    of rounding size ends that run's comparison. So does any departure after the steps have become
    too small to move the point, since from then on the points hide the rounding that came first.
    """

    kind = "logic"
    traced = True
    separable = False
    reach_unit = "evaluations"

    def describe(self, largest_error: float) -> str:
        return "logic, to rounding" if 0 < largest_error < ROUNDING_SIZE else "logic, bit for bit"

    def judge(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise | None,
        tolerance: Tolerance,
    ) -> Comparison:
        if not is_numeric(got[0]):
            return Comparison([Mismatch(Fault.CLASS, "the objective was not traced", 0)])
        want, have = expected[0].ravel(), got[0].ravel()
        comparison = self._compare(want, have, tolerance)
        if comparison is None:
            limits = Tolerance(0, 0) if tolerance.exact else tolerance
            comparison = Rounding().judge(arguments, expected, got, None, limits)
            comparison.discard, comparison.reach = (
                None,
                want.size,
            )  # NaN is an answer like any other here.
        if comparison.mismatches and not tolerance.exact:
            seen = want[: comparison.reach]
            if ((seen[1:] == seen[:-1]) & np.isfinite(seen[1:])).any():
                return Comparison(error=EPS, reach=comparison.reach)
        return comparison

    @staticmethod
    def _compare(want: Array, have: Array, tolerance: Tolerance) -> Comparison | None:
        """Judge the points asked for, unless they are the same."""
        reach = min(want.size, have.size)
        want_part, have_part = want[:reach], have[:reach]
        unequal = (want_part != have_part) & ~(np.isnan(want_part) & np.isnan(have_part))
        if unequal.any():
            first = int(unequal.argmax())
            # A point is a sum of steps, so its rounding has the size of the points before it.
            sizes = np.abs(want[: first + 1])
            error = float(abs(want[first] - have[first]) / sizes[sizes < np.inf].max(initial=0))
            comparison = Comparison(error=max(error, EPS) if error < 1 else 1.0, reach=first)
            allowed = ROUNDING_SIZE if tolerance.rtol is None else tolerance.rtol
            if tolerance.exact or not error <= allowed:
                values = number(want[first]), number(have[first])
                comparison.mismatches.append(
                    Mismatch(Fault.VALUE, "", 0, f"({first + 1})", *values)
                )
            return comparison
        if want.size != have.size:
            text = f"evaluates the objective {have.size} times, and the reference {want.size} times"
            return Comparison([Mismatch(Fault.VALUE, text, 0)], reach=reach)
        return None
