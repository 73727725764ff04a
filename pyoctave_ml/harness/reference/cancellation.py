"""How far the rounding of a reference's own sums can move its results.

Nudging the inputs cannot show this where a large term absorbs them, as in `(R + a) - (R + b)`.
"""

from collections.abc import Sequence

import numpy as np

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import ExpectedCase
from pyoctave_ml.harness.compare import Noise, Rounding
from pyoctave_ml.harness.compare.rounding import EPS
from pyoctave_ml.harness.compare.scales import largest
from pyoctave_ml.runtime.protocol.values import Array, Value, is_numeric, leaves

SAMPLE = 8

# Whole numbers may be subscripts, which cannot be moved, or terms like any others.
_WAYS = ("shaken", "shaken_if_fractional")
_ULPS, _LARGE_TERMS = 64, 100


class Cancellation:
    """Runs the reference with each sum and difference moved by some ulps of its terms."""

    def __init__(self, reference: Binding, agreement: Rounding) -> None:
        # Not at the top: a check against a recording has no need of the parser.
        from pyoctave_ml.harness.reference.altering import Alterable

        self._shaken, self._agreement = Alterable(reference, ("plus", "minus")), agreement

    def is_usual(self, sample: Sequence[ExpectedCase]) -> bool:
        """Whether the terms are often far larger than the result. Else it is not worth the runs."""
        usable = [expected for expected in sample if not expected.discard]
        if not (self._shaken.sites and usable):
            return False
        pairs = zip(usable, self._measure(usable), strict=True)
        count = sum(any(map(_has_large_terms, each.outputs, ulps)) for each, ulps in pairs)
        return count > len(usable) / 4

    def added_to(self, cases: Sequence[ExpectedCase]) -> list[ExpectedCase]:
        """Extend the noise of each case that has only been nudged."""
        extended = list(cases)
        places = [k for k, e in enumerate(cases) if e.noise and len(e.noise) == len(e.outputs)]
        for place, ulps in zip(places, self._measure([cases[k] for k in places]), strict=True):
            extended[place] = cases[place]._replace(noise=(*(cases[place].noise or ()), *ulps))
        return extended

    def _measure(self, cases: Sequence[ExpectedCase]) -> list[Noise]:
        sites, rng, changes = self._shaken.sites, np.random.default_rng(0), []
        for way in _WAYS:
            steps = rng.choice((-1, 1), len(sites)) * rng.uniform(0.5, 1.5, len(sites)) * _ULPS
            changes += [(way, dict(zip(sites, k * steps, strict=True))) for k in (1, 2)]
        runs = self._shaken.run(changes, [expected.case for expected in cases])
        return [
            self._agreement.slopes(expected.outputs, [run.outputs for run in own], _ULPS)
            for expected, *own in zip(cases, *runs, strict=True)
        ]


def _has_large_terms(output: Value, ulps: Array) -> bool:
    size = max((largest(leaf) for leaf in leaves(output) if is_numeric(leaf)), default=0)
    return largest(ulps) > _LARGE_TERMS * EPS * size > 0
