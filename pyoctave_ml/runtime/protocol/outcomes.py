"""What came of a call, and how a batch of outcomes is sent."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

import numpy as np

from .draws import Draws
from .values import Arguments, Value

SINGULAR = -1


class CallStatus(IntEnum):
    RETURNED = 0
    RAISED = 1
    TIMED_OUT = 2
    CRASHED = 3
    NOT_RUN = 4

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")


class Failure(IntEnum):
    """How a call came to raise."""

    ERROR = 0
    WRONG_CALL = 1  # The function does not take that many arguments.
    REFUSED = 2  # It checked its input, or a routine of linear algebra did.
    NEGATION = 3  # A minus sign met something that has no negative.
    NO_DISTRIBUTION = 4  # NumPy would not draw with those parameters.
    LINEAR_ALGEBRA = 5  # A `LinAlgError`, as for a matrix that is singular or not square.


class Outcome(NamedTuple):
    """`flag` is the 1-based place of an argument that the call modified, `SINGULAR` if Octave
    warned of a singular matrix, or the `Failure` of a call that raised. A call that was
    given `draws` gives back what it drew."""

    status: CallStatus
    outputs: Arguments = ()
    message: str = ""
    flag: int = 0
    draws: Draws | None = None


def flatten(outcomes: Sequence[Outcome]) -> list[Value]:
    """A table of status, count of values and flag; then each outcome's outputs, or its message;
    then the draws of each, if they have them."""
    contents = [(outcome.message,) if outcome.status else outcome.outputs for outcome in outcomes]
    rows = [(o.status, len(content), o.flag) for o, content in zip(outcomes, contents)]
    table = np.array(rows, dtype=float).reshape(-1, 3)
    draws = [outcome.draws.to_value() for outcome in outcomes if outcome.draws]
    return [table, *(value for content in contents for value in content), *draws]


def gather(values: Sequence[Value]) -> list[Outcome]:
    """Undo `flatten`."""
    table, rest = values[0], iter(values[1:])
    outcomes = []
    for status, count, flag in table.astype(int).tolist():
        content = tuple(islice(rest, count))
        if status:  # The other statuses are the caller's to give: NOT_RUN would excuse the case.
            outcomes.append(Outcome(CallStatus.RAISED, (), str(content[0])[:2000], flag))
        else:
            outcomes.append(Outcome(CallStatus.RETURNED, content, "", flag))
    for place, draws in enumerate(rest):
        outcomes[place] = outcomes[place]._replace(draws=Draws.from_value(draws))
    return outcomes
