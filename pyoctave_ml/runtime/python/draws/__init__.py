"""Running a call so that its random numbers are logged, or are those of the other side."""

from __future__ import annotations

from collections.abc import Callable

from ...protocol.draws import Draws
from ...protocol.outcomes import Outcome


def with_draws(draws: Draws | None, function: object, run: Callable[[], Outcome]) -> Outcome:
    """`run` calls the function. Its outcome comes back with what it drew."""
    if draws is None:
        return run()
    from .replacing import drawing  # Code that never draws does not pay for this.

    with drawing(draws, function) as source:
        outcome = run()
    return outcome._replace(draws=source.taken())
