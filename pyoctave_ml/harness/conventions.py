"""Settling how a port takes its vectors. No one way suits every port, so each is tried."""

from collections.abc import Sequence
from dataclasses import replace

from pyoctave_ml.harness.agreement import Tolerance
from pyoctave_ml.harness.binding import Binding, Part
from pyoctave_ml.harness.contracts import SUITES
from pyoctave_ml.harness.functions import LiveFunction
from pyoctave_ml.harness.inputs.cases import bulk
from pyoctave_ml.harness.judging import NOT_RUN, Judge, Judged, failures
from pyoctave_ml.harness.oracle import Live, Subject, Trial, Undecided
from pyoctave_ml.worker.calls import Convention

VECTOR_WORDS = {"1d": "1-D", "column": "columns"}
_SAMPLE = 24
_GRAVITY = {"value": 1, "finite": 1, "modified": 1, "class": 1, "strict": 1, "shape": 2}


def takes_vectors(trials: Sequence[Trial]) -> bool:
    """Whether the convention makes any difference to these cases."""
    return any(
        role in "vlw" or (role == "?" and not isinstance(value, str))
        for trial in trials
        for role, value in zip(trial.case.roles, trial.case.arguments, strict=True)
    )


def settle(
    judge: Judge, candidate: Binding, trials: Sequence[Trial], pinned: str | None
) -> tuple[Binding, list[Judged]]:
    """Return the candidate under the convention that does it most justice, and how it fared."""
    roles = {role for trial in trials for role in trial.case.roles}
    vectors = [pinned] if pinned else ["1d", "column"] if takes_vectors(trials) else ["1d"]
    integers = ["labels", *["none"] * bool(roles & {*"lL"}), *["all"] * bool(roles & {*"wW"})]
    best: tuple[int, Binding, list[Judged]] | None = None
    for convention in (Convention(v, i) for i in integers for v in vectors):
        bound = replace(candidate, convention=convention)
        judged = judge.run(bound, trials)
        trials = [each.trial for each in judged]  # With whatever noise has been measured.
        kinds = [mismatch.kind for each in judged for mismatch in each.finding.mismatches]
        not_run = sum(each.finding.moot == NOT_RUN for each in judged)
        score = sum(_GRAVITY.get(kind, 8) for kind in kinds) + 8 * not_run
        if best is None or score < best[0]:
            best = score, bound, judged
        if not score or "timed out" in kinds:
            break
    assert best
    return best[1:]


def other_vectors(candidate: Binding) -> Binding:
    other = "column" if candidate.convention.vectors == "1d" else "1d"
    return replace(candidate, convention=candidate.convention._replace(vectors=other))


def settle_reference(subject: Subject, oracle: Live) -> Live:
    """Choose for a Python reference that has no candidate to be compared with.

    A broadcast shows in errors or in larger results, and a built-in function has a known answer.
    Otherwise, two answers are never chosen between in silence.
    """
    cases = next(replace(oracle, drawn=1 + _SAMPLE // subject.weight).cases())
    options = [oracle, replace(oracle, reference=other_vectors(oracle.reference))]
    runs = [[trial for trial in option.ask(cases) if not trial.moot] for option in options]
    if abs(len(runs[0]) - len(runs[1])) > len(cases) / 4 or not takes_vectors(runs[0]):
        return options[len(runs[1]) > len(runs[0])]

    def faults(side: int, candidate: Binding) -> int:
        judge = Judge(replace(subject, oracle=options[side]), Tolerance(waives=True))
        return len(failures(judge.run(candidate, runs[side])))

    if not faults(0, options[1].reference):
        return oracle
    demerits = [max((bulk(trial.expected) for trial in run), default=0) for run in runs]
    if subject.suite:
        name = subject.signature.name
        port = Part(LiveFunction.of(SUITES[subject.suite].port(name), name, 60))
        demerits = [faults(side, Binding((port,), subject.signature)) for side in (0, 1)]
    if demerits[0] == demerits[1]:
        raise Undecided("it answers 1-D vectors and columns differently: choose with --vectors")
    return options[demerits[1] < demerits[0]]


def silent_trap(judge: Judge, candidate: Binding, judged: Sequence[Judged]) -> str:
    """Warn if cases that agree get a wrong answer, and no error, under the other convention."""
    sound = [j.trial for j in judged if not (j.finding.mismatches or j.finding.moot)]
    sample = sorted(sound, key=lambda trial: bool(trial.case.edge))[
        : 1 + 12 // judge.subject.weight
    ]
    other = other_vectors(candidate)
    wrong = failures(judge.run(other, sample))
    if any(each.finding.mismatches[0].kind in ("value", "shape") for each in wrong):
        how = VECTOR_WORDS[other.convention.vectors]
        return f"given vectors as {how}, it raises no error but its answer is wrong"
    return ""
