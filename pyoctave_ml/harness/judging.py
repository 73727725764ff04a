"""Running a port on expected cases, and judging each outcome."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import starmap

import numpy as np

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import CaseResult, Check, ExpectedCase
from pyoctave_ml.harness.compare import Comparison, Mismatch, Rounding, Tolerance
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.names import padded, place_of
from pyoctave_ml.harness.reasons import Discard, Edge, Fault, Waiver
from pyoctave_ml.runtime.protocol.outcomes import CallStatus, Failure, Outcome
from pyoctave_ml.runtime.protocol.roles import Role
from pyoctave_ml.runtime.protocol.values import Arguments, Value, cell, is_numeric, mapped
from pyoctave_ml.runtime.protocol.wire import pack

# A port may refuse what its script never asked of it.
_REFUSALS: dict[tuple[str, int], Waiver] = {
    (Edge.NOT_SQUARE, Failure.REFUSED): Waiver.NOT_SQUARE,
    (Edge.NOT_SQUARE, Failure.LINEAR_ALGEBRA): Waiver.NOT_SQUARE,
    (Edge.VECTOR, Failure.REFUSED): Waiver.VECTOR,
    (Edge.SYSTEM, Failure.REFUSED): Waiver.SYSTEM,
    (Edge.UNITS, Failure.REFUSED): Waiver.UNITS,
    **{(Edge.EMPTY_INTERVAL, failure): Waiver.EMPTY_INTERVAL for failure in Failure},
    # A number is only a guess at what belongs there, so any error is fair.
    **{(Edge.FILLED, failure): Waiver.FILLED for failure in Failure},
    (Edge.FEWER_ARGUMENTS, Failure.WRONG_CALL): Waiver.FEWER_ARGUMENTS,
    (Edge.NEW_SIGNS, Failure.NO_DISTRIBUTION): Waiver.NO_DISTRIBUTION,
}
_ENOUGH_TO_VARY, _ENOUGH_TO_CONFIRM = 10, 3


@dataclass(frozen=True)
class Judge:
    """A judge that `credits_outputs` finds which are right even where others are missing."""

    check: Check
    tolerance: Tolerance
    credits_outputs: bool = False

    def run(self, port: Binding, cases: Sequence[ExpectedCase]) -> list[CaseResult]:
        """Judge cases that are not discarded."""
        return self.confirmed(self.first_look(port, cases))

    def first_look(self, port: Binding, cases: Sequence[ExpectedCase]) -> list[CaseResult]:
        """Until a mismatch is confirmed, the reference's own noise may yet explain it."""
        calls = [expected.case for expected in cases]
        outcomes = port.run(calls, salvage=self.credits_outputs)
        departures = port.departures()
        results = []
        for expected, outcome in zip(cases, outcomes, strict=True):
            result = self._judge(expected, port.completed(outcome, expected.outputs), departures)
            if result.faults and not port.layout_fits(expected.case.arguments, expected.outputs):
                result = result._replace(comparison=Comparison(discard=Discard.LAYOUT))
            results.append(result)
        results = self._with_fractions_waived(port, results)
        if self.check.agreement.random and len(calls) >= _ENOUGH_TO_VARY:
            again = [pack(outcome.outputs) for outcome in port.run(calls)]
            if again == [pack(outcome.outputs) for outcome in outcomes]:
                constant = Mismatch(Fault.VALUE, "is the same each time", 0)
                for result in results:
                    result.comparison.mismatches.append(constant)
        return results

    def _with_fractions_waived(self, port: Binding, results: list[CaseResult]) -> list[CaseResult]:
        """An error is due to the fractions only if rounding them changes it, or ends it."""
        raised = {
            place: result
            for place, result in enumerate(results)
            if result.expected.case.edge == Edge.FRACTIONS and result.faults == [Fault.RAISED]
        }
        if not raised or self.tolerance.strict:
            return results
        twins = port.run([_rounded(result.expected.case) for result in raised.values()])
        for (place, result), twin in zip(raised.items(), twins, strict=True):
            if twin.message != result.outcome.message:
                results[place] = _waived(result, Waiver.FRACTIONS)
        return results

    def confirmed(self, results: Sequence[CaseResult]) -> list[CaseResult]:
        """Judge the mismatches again, knowing the reference's noise on those cases."""
        # No noise explains an error, or a difference of form, whose outcome is trimmed to hide it.
        places = [
            place
            for place, result in enumerate(results)
            if result.expected.noise is None and set(result.faults) - {Fault.STRICT, Fault.RAISED}
        ]
        confirmed = list(results)
        # Noise takes many runs. If a dear function fails nearly everywhere, a few cases settle it.
        is_plain = self.check.cost > 1 and len(places) > 0.75 * len(results)
        first = _ENOUGH_TO_CONFIRM if is_plain else len(places)
        for some in (places[:first], places[first:]):
            measured = self.check.oracle.measured([results[place].expected for place in some])
            for place, expected in zip(some, measured, strict=True):
                if expected.noise is not None:
                    _, outcome, comparison = results[place]
                    confirmed[place] = self._judge(expected, outcome, comparison.mentions)
            if all(confirmed[place].faults for place in some):
                break
        return confirmed

    def _judge(self, expected: ExpectedCase, outcome: Outcome, mentions: set[str]) -> CaseResult:
        if outcome.status is CallStatus.NOT_RUN:
            return CaseResult(expected, outcome, Comparison(discard=Discard.NOT_RUN))
        if outcome.status is CallStatus.RETURNED:
            outcome, mentions = self._as_outputs(expected.outputs, outcome, mentions)
            comparison = self._compare(expected, outcome, mentions)
        else:
            comparison = Comparison([Mismatch(Fault[outcome.status.name], outcome.message)])
        result = CaseResult(expected, outcome, comparison)
        if not comparison.mismatches:
            return result
        if waiver := self._waiver(result):
            return _waived(result, waiver)
        if self.credits_outputs and 0 < len(outcome.outputs) < len(expected.outputs):
            comparison.right_outputs = self._right_outputs(expected, outcome)
        return result

    def _as_outputs(
        self, wanted: Arguments, outcome: Outcome, mentions: set[str]
    ) -> tuple[Outcome, set[str]]:
        """Read what Python returned as the reference's outputs."""
        got = outcome.outputs
        if len(got) == len(wanted):
            return outcome, mentions
        if len(got) > len(wanted):
            # A tuple is several outputs, unless the one output wanted is itself a sequence.
            if len(wanted) == 1 and np.size(wanted[0]) == len(got) != np.size(got[0]):
                got = (cell(got),)
            else:
                got = got[: len(wanted)]
                mentions = mentions | {"it gives more outputs than the reference"}
        elif len(got) == 1 and isinstance(got[0], dict):
            names, fields = self.check.signature.outputs, list(got[0])
            places = [place_of(name, fields) for name in names]
            if len(names) == len(wanted) and None not in places:
                got = tuple(got[0][fields[place]] for place in places if place is not None)
                mentions = mentions | {"it gives its outputs as named fields"}
        elif len(got) == 1 and getattr(got[0], "dtype", None) == "O":
            got = tuple(got[0].ravel()[: len(wanted)])
        return outcome._replace(outputs=got), mentions

    def _compare(self, expected: ExpectedCase, outcome: Outcome, mentions: set[str]) -> Comparison:
        arguments, wanted, got = expected.case.arguments, expected.outputs, outcome.outputs
        agreement = self.check.agreement
        if len(got) < len(wanted):
            given, due = len(got) - agreement.traced, len(wanted) - agreement.traced
            text = f"it returns {given} of {due} outputs" if given > 0 else "it returns nothing"
            return Comparison([Mismatch(Fault.OUTPUTS, text)])
        comparison = agreement.judge(arguments, wanted, got, expected.noise, self.tolerance)
        comparison.mentions |= mentions
        if self.tolerance.strict and comparison.mentions and not comparison.mismatches:
            comparison.mismatches.append(Mismatch(Fault.STRICT, min(comparison.mentions)))
        if 0 < outcome.flag <= len(arguments):
            name = padded(self.check.signature.inputs, len(arguments), "input")[outcome.flag - 1]
            text = f"it modifies its argument {name}"
            comparison.mismatches.append(Mismatch(Fault.MODIFIED, text))
        return comparison

    def _right_outputs(self, expected: ExpectedCase, outcome: Outcome) -> set[int]:
        """Of the first outputs, which are all that the port gave."""
        if not isinstance(self.check.agreement, Rounding):
            return set()
        count = len(outcome.outputs)
        flag = outcome.flag if outcome.status is CallStatus.RETURNED else 0
        given = Outcome(CallStatus.RETURNED, outcome.outputs, flag=flag)
        judge = replace(self, credits_outputs=False)
        result = judge._judge(expected._replace(outputs=expected.outputs[:count]), given, set())
        wrong = {mismatch.output for mismatch in result.comparison.mismatches}
        return set() if None in wrong else {k for k in range(count) if k not in wrong}

    def _waiver(self, result: CaseResult) -> str | None:
        expected, faults, tolerance = result.expected, set(result.faults), self.tolerance
        if tolerance.exact or tolerance.strict or Fault.MODIFIED in faults:
            return None
        is_not_finite = result.comparison.discard is Discard.NOT_FINITE or faults == {Fault.FINITE}
        if tolerance.lenient and is_not_finite:
            return Waiver.NOT_FINITE
        if faults == {Fault.TIMED_OUT} and expected.case.is_grown:
            return Waiver.TOO_SLOW
        if faults == {Fault.RAISED}:
            # Where a library finds a matrix singular, a loop divides by zero in some steps only.
            share = np.any if result.outcome.flag == Failure.LINEAR_ALGEBRA else np.all
            if any(share(~np.isfinite(each)) for each in expected.outputs if _has_numbers(each)):
                return Waiver.NOT_FINITE
            if refusal := _REFUSALS.get((expected.case.edge, result.outcome.flag)):
                return refusal
        is_plain = isinstance(self.check.agreement, Rounding)
        # A contract draws its edges on purpose.
        if faults == {Fault.SHAPE} and is_plain and not self._waives() and _is_noise(expected):
            pairs = zip(expected.outputs, result.outcome.outputs, strict=False)
            return Waiver.ILL_CONDITIONED if all(starmap(_share_a_length, pairs)) else None
        if self._waives() and not (expected.case.captured or any(f.ends_the_run for f in faults)):
            return self.check.oracle.waiver_for(expected)
        return None

    def _waives(self) -> bool:
        return self.tolerance.waives and bool(self.check.suite)


def _waived(result: CaseResult, waiver: str) -> CaseResult:
    mention = f"it differs, which is no fault, where {waiver}"
    return result._replace(comparison=Comparison(mentions={mention}, waiver=waiver))


def _rounded(case: Case) -> Case:
    """With whole numbers wherever the script may have passed those."""

    def whole(leaf: Value) -> Value:
        return np.rint(leaf) if is_numeric(leaf) and leaf.dtype == float else leaf

    reals = (Role.SCALAR, Role.VECTOR, Role.MATRIX)
    given = zip(case.arguments, case.roles, strict=True)
    return case._replace(arguments=tuple(v if r in reals else mapped(v, whole) for v, r in given))


def _has_numbers(output: Value) -> bool:
    return is_numeric(output) and output.size > 0


def _share_a_length(want: Value, have: Value) -> bool:
    """Noise may decide how many steps or vectors there are, but not how long each is."""
    if not (is_numeric(want) and is_numeric(have)):
        return True
    return not set(want.shape).isdisjoint(np.atleast_2d(have).shape)


def _is_noise(expected: ExpectedCase) -> bool:
    """Whether the reference only went through the motions, as Gram-Schmidt does when it has more
    vectors than dimensions: part of its result is rounding noise."""
    return any(
        noise.max() > 1e-6 * np.abs(want).max() > 0
        for want, noise in zip(expected.outputs, expected.noise or (), strict=False)
        if is_numeric(want) and want.size
    )
