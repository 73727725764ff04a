"""Naming the mistake in an answer, from the known wrong solutions that it agrees with."""

from collections.abc import Sequence

from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.attempt import Attempt, Judged
from pyoctave_ml.grading.mistakes import KnownMistake
from pyoctave_ml.harness import Fault
from pyoctave_ml.runtime.protocol.values import Arguments

# On fewer cases than this, or than the function has, two wrong answers may agree by chance.
_ENOUGH = 4


def known_cause(assignment: Assignment, function: str, attempt: Attempt) -> tuple[str, str]:
    """Its name and its message. Each wrong output may have a mistake of its own."""
    standings = attempt.standings()
    at_an_edge = "wrong" not in standings.values()
    wrong = [name for name, how in standings.items() if how == ("edge" if at_an_edge else "wrong")]
    cases = {id(e.result.expected.case): e for e in attempt.cases if at_an_edge or not e.edges}
    found: dict[tuple[str, str], list[str]] = {}
    for mistake in assignment.mistakes_of(function):
        left = [name for name in wrong if not any(name in own for own in found.values())]
        if explained := _explained(assignment, mistake, cases, left):
            found[mistake.name, mistake.message] = explained
    found = dict(sorted(found.items(), key=lambda item: wrong.index(item[1][0])))
    is_whole = list(found.values()) == [wrong]
    messages = (
        message if is_whole else f"In {' and '.join(outputs)}: {message}"
        for (_, message), outputs in found.items()
    )
    return "; ".join(dict.fromkeys(name for name, _ in found)), " ".join(messages)


def _explained(
    assignment: Assignment, mistake: KnownMistake, cases: dict[int, Judged], outputs: Sequence[str]
) -> list[str]:
    """Those on which it agrees with the mistake wherever both were run, wrong answers included."""
    recorded = assignment.cases_by_check[mistake.check]
    both = [
        (cases[key], answers)
        for place, answers in mistake.answers.items()
        if (key := id(recorded[place].case)) in cases
    ]
    if not both or len(both) < min(_ENOUGH, len(cases)):
        return []
    left = [name for name in outputs if any(name in each.wrong for each, _ in both)]
    for each, answers in both:
        left = left and [name for name in left if name not in _differing(each, answers)]
    return left


def _differing(each: Judged, answers: Arguments) -> Sequence[str]:
    expected, got = each.result.expected, each.result.outcome.outputs
    count = min(len(got), len(answers))
    if not count or Fault.MODIFIED in each.result.faults:
        return each.outputs
    agreement, tolerance = each.judge.check.agreement, each.judge.tolerance
    comparison = agreement.judge(
        expected.case.arguments, answers[:count], got[:count], expected.noise, tolerance
    )
    places = {m.output for m in comparison.mismatches if m.fault is not Fault.STRICT}
    return [n for k, n in enumerate(each.outputs) if k >= count or k in places or None in places]
