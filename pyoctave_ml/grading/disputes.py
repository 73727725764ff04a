"""Checking the teacher's solution against the named suite, before anyone is graded by it."""

from dataclasses import dataclass, replace

from pyoctave_ml import harness
from pyoctave_ml.harness.inputs.cases import bulk
from pyoctave_ml.harness.oracle import Recorded, Subject, Trial
from pyoctave_ml.harness.recording import Recording
from pyoctave_ml.harness.report import Difference, Result
from pyoctave_ml.harness.settings import Settings

DISPUTED = "the solution and the built-in suite disagree"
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


def trials(subject: Subject) -> list[Trial]:
    return [trial for batch in subject.oracle.batches() for trial in batch]


def settle_disputes(recording: Recording, settings: Settings) -> list[Dispute]:
    """Make each case in dispute moot, in place, so that it costs nobody points."""
    disputes = []
    for place, subject in enumerate(recording.checks):
        cases = trials(subject)
        failed = _against_suite(subject, cases, settings).failed if subject.suite else []
        if not failed:
            continue
        smallest = sorted(failed, key=lambda k: bulk(cases[k].case.arguments))[:MAX_SHOWN]
        shown = [_against_suite(subject, [cases[k]], settings).difference for k in smallest]
        name, examples = subject.signature.name, list(filter(None, shown))
        disputes.append(Dispute(name, subject.suite, len(failed), len(cases), examples))
        for k in failed:
            cases[k] = cases[k]._replace(moot=DISPUTED)
        recording.checks[place] = replace(subject, oracle=Recorded(cases))
    return disputes


def _against_suite(subject: Subject, cases: list[Trial], settings: Settings) -> Result:
    alone = Recording("the solution", 0, checks=[replace(subject, oracle=Recorded(cases))])
    report = harness.check(
        against=alone,
        only=subject.signature.name,
        rtol=settings.rtol,
        atol=settings.atol,
        exhaustive=True,
        lenient=True,
        explain=False,
    )
    return report.results[0]


def warnings_about(recording: Recording, disputes: list[Dispute]) -> list[str]:
    """What the teacher should know of the solution."""
    said = [
        f"{d.function}: the solution and the built-in suite {d.suite} disagree on {d.count} of "
        f"{d.cases} cases, which cost no student points. If the solution is meant to differ, "
        f"pass --solution-is-right. One of them is {d}"
        for d in disputes
    ]
    for subject in recording.checks:
        if failed := [t.moot for t in trials(subject) if t.moot.startswith("the reference")]:
            count = f"{len(failed)} of {subject.oracle.count} cases"
            said.append(f"{subject.signature.name}: {count} do not count, since {failed[0]}")
    said += [f"{name} is not graded: {why}." for name, why in recording.left_out.items()]
    said += [
        f"{name} is undecided for everyone: {why}. Mend the solution, or leave it out with --only."
        for name, why in recording.undecided.items()
    ]
    return said + recording.notes
