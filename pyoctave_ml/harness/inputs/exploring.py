"""Having Hypothesis draw cases, and shrink one that fails."""

import contextlib
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from pyoctave_ml.harness.inputs.cases import Case, FirstFailing
from pyoctave_ml.harness.inputs.domains import Choose
from pyoctave_ml.runtime.protocol.wire import pack

T = TypeVar("T")

_ONE_AT_A_TIME = threading.RLock()  # Hypothesis seeds and restores the global generators.


class _Differs(Exception):
    pass


def from_choices(build: Callable[[Choose], T]) -> Any:
    """A strategy in which Hypothesis makes each of `build`'s choices, and shrinks them towards 0.

    A choice is made of booleans. Into its other draws Hypothesis mixes the constants of loaded
    modules, and a recording must not depend on what was imported.
    """
    from hypothesis import strategies as st

    @st.composite
    def built(draw: st.DrawFn) -> T:
        def choose(count: int) -> int:
            place = 0
            for _ in range((count - 1).bit_length()):
                place = 2 * place + draw(boolean)
            return place % count

        return build(choose)

    boolean = st.booleans()
    return built()


def shrink_example(
    strategy: Any, as_case: Callable[[Any], Case | None], case: Case, first_failing: FirstFailing
) -> None:
    """Replay the draws up to the failing case, and only then start running calls."""
    from hypothesis.errors import HypothesisException

    verdicts = {pack(case.arguments): True}
    reached = False

    def test(example: Any) -> None:
        nonlocal reached
        if (smaller := as_case(example)) is None:
            return
        key = pack(smaller.arguments)
        if reached and key not in verdicts:
            verdicts[key] = first_failing([smaller]) is not None
        if verdicts.get(key):
            reached = True
            raise _Differs

    assert case.run
    with contextlib.suppress(_Differs, HypothesisException):
        _explore(strategy, *case.run, test)


def draw_examples(strategy: Any, seed: int, count: int) -> list[Any]:
    """Return up to `count` of a strategy's examples."""
    examples: list[Any] = []
    _explore(strategy, seed, count, examples.append)
    return examples


def _explore(strategy: Any, seed: int, count: int, test: Any) -> None:
    """Run `test` under Hypothesis, quietly and whatever profile the user has loaded."""
    import hypothesis as hp

    @hp.seed(seed)
    @hp.settings(
        max_examples=count,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hp.Phase.generate, hp.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hp.HealthCheck),
        verbosity=hp.Verbosity.quiet,
    )
    @hp.given(strategy)
    def run(example: Any) -> None:
        test(example)

    with _ONE_AT_A_TIME:
        run()
