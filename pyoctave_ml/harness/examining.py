"""One check of one function: run, compare, shrink, and reach a verdict."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyoctave_ml.bridge.session import Unloadable
from pyoctave_ml.harness.agreement import History, Tolerance
from pyoctave_ml.harness.agreement.long_runs import costs_of
from pyoctave_ml.harness.binding import Binding
from pyoctave_ml.harness.causes import explain
from pyoctave_ml.harness.conventions import VECTOR_WORDS, settle, silent_trap, takes_vectors
from pyoctave_ml.harness.differences import describe, output_names
from pyoctave_ml.harness.judging import NOT_RUN, Judge, Judged, as_clause
from pyoctave_ml.harness.oracle import Subject, Trial, Undecided
from pyoctave_ml.harness.report import Drift, Result
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.harness.shrinking import smallest

ENOUGH_EVIDENCE = 10
_KEPT_FAILURES, _KEPT_DRIFTS = 400, 12


def examine(
    subject: Subject, candidate: Binding, settings: Settings, tolerance: Tolerance
) -> Result:
    examination = _Examination(Judge(subject, tolerance, settings.lenient), candidate, settings)
    result = examination.result
    try:
        with np.errstate(all="ignore"):
            examination.run()
            examination.conclude()
    except Undecided as error:
        result.verdict, result.reason = "undecided", str(error)
    except Unloadable as error:
        result.reason, result.problem = f"the candidate cannot be loaded: {error}", error.kind
        result.package = error.package
    result.check = subject.agreement.describe(result.largest_error)
    return result


class _Examination:
    def __init__(self, judge: Judge, candidate: Binding, settings: Settings) -> None:
        self.judge, self.subject, self.candidate = judge, judge.subject, candidate
        self.settings = settings
        self.result = Result(
            self.subject.signature.name, inputs=self.subject.inputs, suite=self.subject.suite
        )
        self.failing: list[Judged] = []
        self.notes: set[str] = set()
        self.moot: Counter[str] = Counter()
        self.first_moot: dict[str, str] = {}
        self.reaches: set[int] = set()
        self.is_scaled = False

    def run(self) -> None:
        settled = self.candidate.language != "Python"
        self.settings.progress(self.result.function, 0, self.subject.oracle.count)
        for trials in self.subject.oracle.batches():
            places = [k for k, trial in enumerate(trials) if not trial.moot]
            usable = [trials[k] for k in places]
            if usable and not self.is_scaled:
                self.learn_scales(usable)
            if settled or not usable:
                judged = self.judge.run(self.candidate, usable)
            else:
                judged, settled = self.settle(usable), True
            for trial in trials:
                if trial.moot:
                    self.count_moot(trial.moot)
            for place, each in zip(places, judged, strict=True):
                self.tally(self.result.cases + place, each)
            self.result.cases += len(trials)
            self.settings.progress(
                self.result.function, self.result.cases, self.subject.oracle.count
            )
            kinds = {each.finding.mismatches[0].kind for each in self.failing}
            # Only a full run can say that NaN and Inf are the only difference.
            if kinds & {"timed out", "crashed"} or (
                kinds - {"finite"} and not self.settings.exhaustive
            ):
                break

    def learn_scales(self, trials: Sequence[Trial]) -> None:
        ordinary = [trial for trial in trials if not trial.case.edge] or trials
        agreement = self.subject.agreement.for_outputs([trial.expected for trial in ordinary])
        self.subject = replace(self.subject, agreement=agreement)
        self.judge, self.is_scaled = replace(self.judge, subject=self.subject), True

    def settle(self, trials: Sequence[Trial]) -> list[Judged]:
        self.candidate, judged = settle(self.judge, self.candidate, trials, self.settings.vectors)
        if takes_vectors(trials):
            self.result.vectors = VECTOR_WORDS[self.candidate.convention.vectors]
            if self.settings.explain and not any(j.finding.mismatches for j in judged):
                self.result.notes += filter(None, [silent_trap(self.judge, self.candidate, judged)])
        return judged

    def count_moot(self, reason: str) -> None:
        heading = reason.partition(":")[0]
        self.moot[heading] += 1
        self.first_moot.setdefault(heading, reason)

    def tally(self, place: int, judged: Judged) -> None:
        result, (trial, outcome, finding) = self.result, judged
        self.notes |= finding.notes
        if not result.outputs:
            result.outputs = output_names(self.subject, len(trial.expected))
        if finding.moot and not finding.mismatches:
            self.count_moot(finding.moot)
            return
        result.evidence += 1
        result.largest_error = max(result.largest_error, min(finding.error, 1e300))
        self.reaches.add(finding.reach)
        if finding.mismatches:
            result.failed.append(place)
            result.ordinary_failed += not trial.case.edge
            result.failed_edges = sorted({*result.failed_edges, trial.case.edge} - {""})
            wrong = {mismatch.output for mismatch in finding.mismatches}
            if not self.subject.agreement.separable:
                wrong.add(None)
            ordinary = [] if trial.case.edge else [result.ordinary_wrong_outputs]
            for names in (result.wrong_outputs, *ordinary):
                names[:] = [
                    n for k, n in enumerate(result.outputs) if n in names or wrong & {k, None}
                ]
            if len(self.failing) < _KEPT_FAILURES or finding.mismatches[0].kind != "finite":
                self.failing = [*self.failing[1 - _KEPT_FAILURES :], judged]
        is_history = isinstance(self.subject.agreement, History) and len(outcome.outputs) > 1
        if is_history and trial.noise and len(result.drift) < _KEPT_DRIFTS:
            want, have = costs_of(trial.expected[1]), costs_of(outcome.outputs[1])
            gap = np.abs(have[: want.size] / want[: have.size] - 1)
            result.drift.append(
                Drift(np.nan_to_num(gap).tolist(), np.nan_to_num(trial.noise[0]).tolist())
            )

    def conclude(self) -> None:
        result = self.result
        result.cases -= self.moot.pop(NOT_RUN, 0)
        result.no_evidence, result.left_out = dict(self.moot), self.subject.left_out
        if self.failing:  # What was overlooked on the other cases says nothing of these.
            self.notes = {note for each in self.failing for note in each.finding.notes}
        result.notes += map(as_clause, sorted(self.notes))
        if (unit := self.subject.agreement.reach_unit) and self.reaches:
            bounds = dict.fromkeys(map(str, (min(self.reaches), max(self.reaches))))
            result.reach = f"{' to '.join(bounds)} {unit}"
        if self.failing:
            self.report_difference()
        elif result.evidence >= max(1, min(ENOUGH_EVIDENCE, math.ceil(result.cases / 2))):
            result.verdict = "agree"
            self.account_for_left_out()
        else:
            result.reason = f"only {result.evidence} of {result.cases} cases were evidence"
            result.reason += "".join(f": {self.first_moot[h]}" for h, _ in self.moot.most_common(1))

    def account_for_left_out(self) -> None:
        if count := self.subject.left_out:
            remark = (
                f"{count:,} of the script's calls were left out; docs/inputs.md gives the limits"
            )
            if self.settings.strict:
                self.result.verdict, self.result.reason = "undecided", remark
            else:
                self.result.notes.append(remark)

    def report_difference(self) -> None:
        judge, candidate = self.judge, self.candidate
        failure = smallest(judge, candidate, self.failing)
        cause = explain(judge, candidate, self.failing) if self.settings.explain else None
        self.result.verdict = "differ"
        self.result.difference = describe(self.subject, candidate, failure, cause)
        self.result.reason = self.result.difference.summary
