"""Checking the teacher's solution against the named suite, before anyone is graded by it."""

from dataclasses import dataclass

from pyoctave_ml.grading.trying import Trial
from pyoctave_ml.harness import (
    Check,
    Difference,
    Discard,
    Recording,
    Result,
    Settings,
    bulk,
)

_SOLUTION_FAILED = (
    Discard.RAISED,
    Discard.TIMED_OUT,
    Discard.CRASHED,
    Discard.GIVEN_UP,
    Discard.NO_OUTPUT,
)
MAX_SHOWN = 20


@dataclass(frozen=True)
class Dispute:
    """In each of `examples`, `expected` is the solution's value and `got` the suite's."""

    function: str
    suite: str
    count: int
    cases: int
    examples: list[Difference]

    def __str__(self) -> str:
        case = self.examples[0]
        call = f"{self.function}({', '.join(case.inputs.values())})"
        values = f"the solution gives {case.expected}, and the suite {case.got}"
        return f"{call}: {case.element}: {values}" if case.expected else f"{call}: {case.summary}"


def discard_disputed(recording: Recording, settings: Settings) -> list[Dispute]:
    """Discard each case in dispute, in place, so that it costs nobody points."""
    disputes = []
    for place, check in enumerate(recording.checks):
        cases = check.all_cases()
        failed = _against_suite(check, settings).failed if check.suite else []
        if not failed:
            continue
        smallest = sorted(failed, key=lambda k: bulk(cases[k].case.arguments))[:MAX_SHOWN]
        shown = [
            _against_suite(check.with_cases([cases[k]]), settings).difference for k in smallest
        ]
        name, examples = check.signature.name, list(filter(None, shown))
        disputes.append(Dispute(name, check.suite, len(failed), len(cases), examples))
        for k in failed:
            cases[k] = cases[k]._replace(discard=Discard.DISPUTED)
        recording.checks[place] = check.with_cases(cases)
    return disputes


def _against_suite(check: Check, given: Settings) -> Result:
    result = Trial(None, given).result(check, exhaustive=True)
    assert result
    return result


def warnings_about(recording: Recording, disputes: list[Dispute]) -> list[str]:
    """What the teacher should know of the solution."""
    said = [
        f"{d.function}: the solution and the built-in suite {d.suite} disagree on {d.count} of "
        f"{d.cases} cases, which cost no student points. If the solution is meant to differ, "
        f"pass --solution-is-right. One of them is {d}"
        for d in disputes
    ]
    for check in recording.checks:
        if failed := [each for each in check.all_cases() if each.discard in _SOLUTION_FAILED]:
            count = f"{len(failed)} of {check.oracle.count} cases"
            why = failed[0].why_discarded
            said.append(f"{check.signature.name}: {count} do not count, since {why}")
    said += [f"{name} is not graded: {why}." for name, why in recording.left_out.items()]
    said += [
        f"{name} is undecided for everyone: {why}. Mend the solution, or leave it out with --only."
        for name, why in recording.undecided.items()
    ]
    return said + recording.notes
