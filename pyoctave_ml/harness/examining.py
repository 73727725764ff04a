"""One check of one function: run the cases, count the evidence, and explain a difference."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.calling.conventions import (
    VECTOR_WORDS,
    best_way,
    takes_vectors,
    ways_to_call,
)
from pyoctave_ml.harness.checks import CaseResult, Check, ExpectedCase, failures
from pyoctave_ml.harness.compare import History, Tolerance
from pyoctave_ml.harness.compare.long_runs import costs_of
from pyoctave_ml.harness.explain import explain
from pyoctave_ml.harness.explain.experiments import silent_trap
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.other_draws import best_filling, is_reseeded_alone, proven, remarks
from pyoctave_ml.harness.reasons import Discard, DrawsOtherwise, Fault, OtherDraws, Undecided
from pyoctave_ml.harness.report.results import Drift, Result
from pyoctave_ml.harness.search import Exploration
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.runtime.protocol.problems import LoadError

ENOUGH_EVIDENCE = 10
_KEPT_CASES, _KEPT_DRIFTS = 400, 12
_WHY_LEFT_OUT = "they are past the limit, or pass a handle that cannot cross"


def examine(check: Check, port: Binding, settings: Settings, tolerance: Tolerance) -> Result:
    examination = _Examination(Judge(check, tolerance, settings.exhaustive), port, settings)
    result = examination.result
    try:
        with np.errstate(all="ignore"), examination.exploration:
            examination.run()
            examination.conclude()
    except Undecided as why:
        result.reason, result.draws_otherwise = str(why), isinstance(why, DrawsOtherwise)
    except LoadError as error:
        result.cannot_load(error)
    result.check = check.agreement.describe(result.largest_error)
    if examination.has_drawn:
        result.check += ", same draws"
    return result


class _Examination:
    def __init__(self, judge: Judge, port: Binding, settings: Settings) -> None:
        self.judge, self.check, self.port, self.settings = judge, judge.check, port, settings
        self.result = Result(self.check.signature.name, self.check.inputs, self.check.suite)
        self.exploration = Exploration(self.check)
        self.failing: list[CaseResult] = []
        self.passing: list[CaseResult] = []
        self.mentions: set[str] = set()
        self.unproved = ""
        self.no_evidence: Counter[str] = Counter()
        self.details: dict[str, str] = {}
        self.reaches: set[int] = set()
        self.has_drawn = self.is_reseeded = False

    def run(self) -> None:
        result, oracle, has_begun = self.result, self.check.oracle, False
        self.settings.progress(result.function, 0, oracle.count)
        for batch in self.exploration.batches():
            places = [place for place, expected in enumerate(batch) if not expected.discard]
            usable = [batch[place] for place in places]
            if has_begun or not usable:
                results = self.judge.run(self.port, usable)
            else:
                results, has_begun = self.begin(usable), True
            for expected in batch:
                if expected.discard:
                    self.no_evidence[expected.discard] += 1
                    self.details.setdefault(expected.discard, expected.why_discarded)
            for place, each in zip(places, results, strict=True):
                self.tally(result.cases + place, each)
            result.cases += len(batch)
            self.settings.progress(result.function, result.cases, max(result.cases, oracle.count))
            faults = {each.faults[0] for each in self.failing}
            # Only a full run can say that NaN and Inf are the only difference.
            is_settled = faults - {Fault.FINITE} and not self.settings.exhaustive
            is_enough = self.settings.observer(result, self.judge, self.port, results)
            if is_settled or is_enough or any(fault.ends_the_run for fault in faults):
                break

    def begin(self, cases: Sequence[ExpectedCase]) -> list[CaseResult]:
        """The first cases show how large each element usually is, and how the port is called."""
        ordinary = [expected for expected in cases if not expected.case.edge] or cases
        agreement = self.check.agreement.for_outputs([expected.outputs for expected in ordinary])
        self.judge = replace(self.judge, check=replace(self.check, agreement=agreement))
        if draws := cases[0].case.draws:  # The search's cases have none when they are watched.
            self.port = replace(self.port, seed=draws.seed)

        def best(port: Binding, cases: Sequence[ExpectedCase]) -> tuple[Binding, list[CaseResult]]:
            return best_way(ways_to_call(port, cases, self.settings), cases, self.judge.run)

        self.port, results = best_filling(self.port, cases, best)
        self.result.port = [part.function.signature.name for part in self.port.parts]
        if not self.settings.exhaustive:  # A front end's sandbox has no room for watching.
            self.exploration.port = self.port
        if self.port.language == "Python" and takes_vectors(cases):
            self.result.vectors = VECTOR_WORDS[self.port.convention.vectors]
            if self.settings.explain and not failures(results):
                self.result.notes += silent_trap(self.judge, self.port, results)
        return results

    def tally(self, place: int, each: CaseResult) -> None:
        result, comparison = self.result, each.comparison
        self.mentions |= comparison.mentions | comparison.notes
        self.unproved = self.unproved or comparison.unproved
        self.has_drawn |= bool(each.expected.case.draws and each.expected.case.draws.total)
        self.is_reseeded |= is_reseeded_alone(each)
        if not result.outputs:
            result.outputs = self.check.output_names(len(each.expected.outputs))
        if not comparison.mismatches and (why := comparison.discard or comparison.waiver):
            self.no_evidence[why] += 1
            return
        result.evidence += 1
        result.largest_error = max(result.largest_error, min(comparison.error, 1e300))
        self.reaches.add(comparison.reach)
        if comparison.mismatches:
            self.tally_failure(place, each)
        elif len(self.passing) < _KEPT_CASES or self.is_telling(place, each):
            self.passing.append(each)
        if isinstance(self.check.agreement, History) and len(result.drift) < _KEPT_DRIFTS:
            result.drift += _drift(each)

    def is_telling(self, place: int, each: CaseResult) -> bool:
        """The script's calls, and what the search found, say most about where a port is right."""
        return each.expected.case.captured or place >= self.check.oracle.count

    def tally_failure(self, place: int, each: CaseResult) -> None:
        result, comparison, edge = self.result, each.comparison, each.expected.case.edge
        places = {mismatch.output for mismatch in comparison.mismatches}
        if None in places or not self.check.agreement.separable:
            places = {k for k in range(len(result.outputs)) if k not in comparison.right_outputs}

        def with_these(names: list[str]) -> list[str]:
            return [name for k, name in enumerate(result.outputs) if name in names or k in places]

        result.failed.append(place)
        result.wrong_outputs = with_these(result.wrong_outputs)
        if edge:
            result.failed_edges = sorted({*result.failed_edges, str(edge)})
        else:
            result.ordinary_failed += 1
            result.ordinary_wrong_outputs = with_these(result.ordinary_wrong_outputs)
        if len(self.failing) < _KEPT_CASES or each.faults[0] is not Fault.FINITE:
            self.failing = [*self.failing[1 - _KEPT_CASES :], each]

    def conclude(self) -> None:
        result = self.result
        result.cases -= self.no_evidence.pop(Discard.NOT_RUN, 0)
        result.no_evidence = {str(why): count for why, count in self.no_evidence.items()}
        result.left_out = self.check.left_out
        if self.failing:  # What was overlooked on the other cases says nothing of these.
            self.mentions = {text for each in self.failing for text in each.comparison.mentions}
        result.notes += sorted(self.mentions)
        result.notes += [f"{name} is taken as 0-based" for name in sorted(self.port.zero_based)]
        result.notes += [f"{name} is taken as row-major" for name in self.port.row_major]
        if (unit := self.check.agreement.reach_unit) and self.reaches:
            bounds = dict.fromkeys(map(str, (min(self.reaches), max(self.reaches))))
            result.reach = f"{' to '.join(bounds)} {unit}"
        if not (self.failing or self.settings.exhaustive):
            result.coverage = self.exploration.coverage()
        left_out = f"{result.left_out:,} of the script's calls were left out: {_WHY_LEFT_OUT}"
        if self.failing:
            self.explain_difference()
        elif self.unproved:
            result.reason = self.unproved
        elif self.is_reseeded:
            raise DrawsOtherwise(OtherDraws.RESEEDED)
        elif result.evidence < max(1, min(ENOUGH_EVIDENCE, math.ceil(result.cases / 2))):
            result.reason = f"only {result.evidence} of {result.cases} cases were evidence"
            for why, _ in self.no_evidence.most_common(1):
                detail = self.details.get(why, why)
                result.reason = f"{result.reason}: {detail}" if result.cases > 1 else detail
        elif self.settings.strict and any(coverage.never_ran for coverage in result.coverage):
            result.reason = "some lines never ran, which --strict does not accept"
        elif result.left_out and self.settings.strict:
            result.reason = left_out
        else:
            result.is_conclusive = True
            if result.left_out:
                result.notes.append(left_out)

    def explain_difference(self) -> None:
        self.failing = proven(self.judge, self.port, self.failing, self.passing)
        self.result.notes += remarks(self.failing)
        cases = self.failing, self.passing
        self.result.difference = (
            self.check.explainer(self.judge, self.port, self.failing)
            if self.check.explainer
            else explain(self.judge, self.port, *cases, fully=self.settings.explain)
        )
        self.result.reason = self.result.difference.summary
        if self.settings.explain and self.passing:
            failing, passing = ([each.expected.case for each in own] for own in cases)
            lines, comparison = self.exploration.peculiar_to(failing, passing)
            condition = self.result.difference.condition or comparison
            self.result.difference = replace(
                self.result.difference, lines=lines, condition=condition
            )
        self.result.notes += self.check.advice


def _drift(each: CaseResult) -> list[Drift]:
    if len(each.outcome.outputs) < 2 or not each.expected.noise:
        return []
    want, have = costs_of(each.expected.outputs[1]), costs_of(each.outcome.outputs[1])
    gap = np.abs(have[: want.size] / want[: have.size] - 1)
    return [Drift(np.nan_to_num(gap).tolist(), np.nan_to_num(each.expected.noise[0]).tolist())]
