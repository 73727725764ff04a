"""Running a candidate on trials, and judging each outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.agreement import Finding, Mismatch, Rounding, Tolerance
from pyoctave_ml.harness.agreement.base import ILL_CONDITIONED, NOT_FINITE
from pyoctave_ml.harness.binding import Binding
from pyoctave_ml.harness.inputs.cases import FEWER_ARGUMENTS, NOT_SQUARE
from pyoctave_ml.harness.names import padded, place_of
from pyoctave_ml.harness.oracle import Live, Subject, Trial
from pyoctave_ml.worker.outcomes import Failure, Outcome, Status
from pyoctave_ml.worker.values import Arguments, cell, is_numeric
from pyoctave_ml.worker.wire import pack

NOT_RUN = "the candidate was given up"
# A port may refuse what its script never asked of it.
_REFUSALS = {NOT_SQUARE: Failure.REFUSED, FEWER_ARGUMENTS: Failure.WRONG_CALL}


class Judged(NamedTuple):
    """`outcome` has the outputs that were compared."""

    trial: Trial
    outcome: Outcome
    finding: Finding


@dataclass(frozen=True)
class Judge:
    subject: Subject
    tolerance: Tolerance
    lenient: bool = False

    def run(
        self, candidate: Binding, trials: Sequence[Trial], confirm: bool = True
    ) -> list[Judged]:
        """Judge trials that are not moot. Unless confirmed, a mismatch may yet be excused."""
        cases = [trial.case for trial in trials]
        outcomes = candidate.run(cases)
        remarks = candidate.departures()
        judged = [self._judge(*pair, remarks) for pair in zip(trials, outcomes, strict=True)]
        if self.subject.agreement.random and len(cases) >= 10:
            again = candidate.run(cases)
            if all(
                pack(a.outputs) == pack(b.outputs) for a, b in zip(outcomes, again, strict=True)
            ):
                for each in judged:
                    each.finding.mismatches.append(Mismatch("value", "is the same each time", 0))
        return self.confirmed(judged) if confirm else judged

    def confirmed(self, judged: Sequence[Judged]) -> list[Judged]:
        """Judge the mismatches again, knowing the reference's noise on those cases."""
        result = list(judged)
        places = [
            k
            for k, each in enumerate(judged)
            # No noise excuses a difference of form, and its outcome has been trimmed to hide it.
            if each.trial.noise is None and any(m.kind != "strict" for m in each.finding.mismatches)
        ]
        trials = self.subject.oracle.measured([judged[k].trial for k in places])
        for k, trial in zip(places, trials, strict=True):
            if trial.noise is not None:
                result[k] = self._judge(trial, judged[k].outcome, judged[k].finding.notes)
        return result

    def _judge(self, trial: Trial, outcome: Outcome, remarks: set[str]) -> Judged:
        if outcome.status is Status.NOT_RUN:
            return Judged(trial, outcome, Finding(moot=NOT_RUN))
        if outcome.status is Status.RETURNED:
            outcome, finding = self._compare(trial, outcome, remarks)
        else:
            finding = Finding([Mismatch(outcome.status.words, outcome.message)])
        if finding.mismatches and (excuse := self._excuse(trial, outcome, finding)):
            finding = Finding(moot=excuse, notes={f"it differs, which is no fault, where {excuse}"})
        return Judged(trial, outcome, finding)

    def _compare(
        self, trial: Trial, outcome: Outcome, remarks: set[str]
    ) -> tuple[Outcome, Finding]:
        arguments, expected, got = trial.case.arguments, trial.expected, outcome.outputs
        agreement, notes = self.subject.agreement, set()
        if len(got) > len(expected):
            # A tuple is several outputs, unless the one output wanted is itself a sequence.
            is_sequence = len(expected) == 1 and np.size(expected[0]) == len(got)
            if is_sequence and np.size(got[0]) != len(got):
                got = (cell(got),)
            else:
                got, notes = got[: len(expected)], {"more outputs than the reference"}
            outcome = outcome._replace(outputs=got)
        elif len(got) == 1 < len(expected) and isinstance(got[0], dict):
            names, fields = self.subject.signature.outputs, list(got[0])
            places = [place_of(name, fields) for name in names]
            if len(names) == len(expected) and None not in places:
                got = tuple(got[0][fields[place]] for place in places if place is not None)
                outcome, notes = outcome._replace(outputs=got), {"its outputs as named fields"}
        elif len(got) == 1 < len(expected) and getattr(got[0], "dtype", None) == "O":
            outcome = outcome._replace(outputs=(got := tuple(got[0].ravel()[: len(expected)])))
        if len(got) < len(expected):
            given, wanted = len(got) - agreement.traced, len(expected) - agreement.traced
            text = f"returns {given} of {wanted} outputs" if given > 0 else "returns nothing"
            return outcome, Finding([Mismatch("outputs", text)])
        finding = agreement.judge(arguments, expected, got, trial.noise, self.tolerance)
        finding.notes |= notes | remarks
        if self.tolerance.strict and finding.notes and not finding.mismatches:
            finding.mismatches.append(
                Mismatch("strict", as_clause(min(finding.notes)).removeprefix("it "))
            )
        if 0 < outcome.flag <= len(arguments):
            name = padded(self.subject.signature.inputs, len(arguments), "input")[outcome.flag - 1]
            finding.mismatches.append(Mismatch("modified", f"modifies its argument {name}"))
        return outcome, finding

    def _excuse(self, trial: Trial, outcome: Outcome, finding: Finding) -> str:
        kinds = {mismatch.kind for mismatch in finding.mismatches}
        if self.tolerance.exact or self.tolerance.strict or "modified" in kinds:
            return ""
        if self.lenient and (finding.moot == NOT_FINITE or kinds == {"finite"}):
            return NOT_FINITE
        if kinds == {"raised"} and _has_no_number(trial.expected):
            return NOT_FINITE
        if (
            kinds == {"shape"}
            and not self.subject.suite  # A contract draws its edges on purpose.
            and isinstance(self.subject.agreement, Rounding)
            and _is_debris(trial)
        ):
            return ILL_CONDITIONED
        if kinds == {"raised"} and _REFUSALS.get(trial.case.edge) == outcome.flag:
            return f"it refuses {trial.case.edge}"
        if kinds & {"timed out", "crashed"} or trial.case.captured or not self.tolerance.waives:
            return ""
        oracle = self.subject.oracle
        if isinstance(oracle, Live) and oracle.excuse:  # Asking now spares measuring the noise.
            return oracle.excuse(trial.case.arguments)
        return trial.excuse


def _has_no_number(outputs: Arguments) -> bool:
    return any(is_numeric(v) and v.size and not np.isfinite(v).any() for v in outputs)


def _is_debris(trial: Trial) -> bool:
    """Whether the reference only went through the motions, as Gram-Schmidt does when it has more
    vectors than dimensions: part of its result is rounding noise."""
    return any(
        noise.max() > 1e-6 * np.abs(want).max() > 0
        for want, noise in zip(trial.expected, trial.noise or (), strict=False)
        if is_numeric(want) and want.size
    )


def as_clause(note: str) -> str:
    return note if note.startswith("it ") else f"it gives {note}"


def failures(judged: Sequence[Judged]) -> list[Judged]:
    return [each for each in judged if each.finding.mismatches]
