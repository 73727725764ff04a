"""Finding out whether a reference draws random numbers, and how many."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.runtime.protocol.draws import Draws

# So many numbers cost as much as a plain case does, and each request as much as some of them.
_DRAWS_A_COST, _DRAWS_A_REQUEST = 10_000, 50
_DRAWS_OF_SCRIPT = 20_000_000  # In all of its calls that are compared.
_FIRST_FEW = 4


class Seeded(NamedTuple):
    """A reference, what its draws add to the cost of a case, and how many of the script's calls
    there is room for."""

    reference: Binding
    cost: int = 1
    room: int | None = None


def seeded(reference: Binding, seed: int, sample: Sequence[Case]) -> Seeded:
    """A reference that has no seed yet keeps this one only if it draws on the sample."""
    trial = replace(reference, seed=seed) if reference.seed is None else reference

    def totals(cases: Sequence[Case]) -> list[int]:
        drawn = (outcome.draws or Draws(0) for outcome in trial.run(cases))
        return [draws.total + _DRAWS_A_REQUEST * draws.requests for draws in drawn]

    drawn = totals(sample[:_FIRST_FEW])
    most = max(drawn[1:], default=0)
    if not most or _DRAWS_A_COST / 10 < most < 10 * _DRAWS_A_COST:  # Else the rest tell no more.
        drawn += totals(sample[_FIRST_FEW:])
    if not any(drawn):
        return Seeded(reference)
    usual = drawn[1:] if sample[0].captured and drawn[1:] else drawn
    room = max(_DRAWS_OF_SCRIPT // max(drawn[0], 1), 1)
    return Seeded(trial, 1 + sum(usual) // len(usual) // _DRAWS_A_COST, room)
