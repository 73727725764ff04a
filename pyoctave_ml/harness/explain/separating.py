"""Finding the condition of a difference, putting it to the test, and ruling it out."""

import math
from collections.abc import Sequence

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import CaseResult, failures
from pyoctave_ml.harness.explain.conditions import CHANCE, Condition, best_condition
from pyoctave_ml.harness.explain.narrowing import narrowed
from pyoctave_ml.harness.explain.traits import Traits
from pyoctave_ml.harness.inputs.cases import Case, Inputs
from pyoctave_ml.harness.inputs.language import parse_spec
from pyoctave_ml.harness.inputs.spec import Drawn
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.reasons import Undecided
from pyoctave_ml.harness.reference.live import Live

_ENOUGH_FAILING, _MORE_CASES, _CALLS = 12, 300, 100


class Separation:
    """`failing` and `passing` include the cases that were run to test the `condition`."""

    def __init__(
        self,
        judge: Judge,
        port: Binding,
        failing: Sequence[CaseResult],
        passing: Sequence[CaseResult],
    ) -> None:
        self._judge, self._port, live = judge, port, judge.check.oracle
        self._live = live if isinstance(live, Live) else None
        if any(fault.ends_the_run for each in failing for fault in each.faults):
            self._live = None  # More cases would only hang again.
        self.failing, self.passing = list(failing), list(passing)
        cases = [each.expected.case for each in (*failing, *passing)]
        made = self._live.fixed if self._live else cases
        self._calls = [case for case in made if case.captured]
        self.condition = self._best_condition()
        is_sure = self.condition and len(failing) >= _ENOUGH_FAILING
        if self._live and not is_sure and self._best_condition(chance=math.inf):
            self._add(self._drawn(self._live.inputs, self._live.seed + 1))
            self.condition = self._best_condition()

    def _best_condition(self, chance: float = CHANCE) -> Condition | None:
        if not self.passing:
            return None
        wrong, right = ([r.expected.case for r in own] for own in (self.failing, self.passing))
        groups = wrong, _thinned(right), _thinned(self._calls)
        failing, passing, scripts = map(self._traits, groups)
        return best_condition(failing, passing, scripts, chance)

    def ruled_out_by(self) -> str:
        """A spec like the script's calls, on which the port agrees, if they never meet it."""
        live, condition = self._live, self.condition
        if not (live and condition and self._calls):
            return ""
        if any(map(condition.holds, self._traits(self._calls))):
            return ""
        for text in narrowed(live.inputs, self._calls):
            cases = self._drawn(Drawn([parse_spec(text)]), live.seed)
            if not any(map(condition.holds, self._traits(cases))):
                results = self._run(cases)
                if len(results) > len(cases) / 2 and not failures(results):
                    return f"{self._judge.check.signature.name}({text})"
        return ""

    def _traits(self, cases: Sequence[Case]) -> list[Traits]:
        return [Traits(case, self._judge.check.signature.inputs) for case in cases]

    def _drawn(self, inputs: Inputs, seed: int) -> list[Case]:
        batches = inputs.batches(seed, _MORE_CASES // self._judge.check.cost)
        return [case for batch in batches for case in batch]

    def _run(self, cases: Sequence[Case]) -> list[CaseResult]:
        """Only those that are evidence."""
        assert self._live
        try:
            usable = [each for each in self._live.ask(cases) if not each.discard]
            results = self._judge.run(self._port, usable)
        except Undecided:  # The verdict is in, and an experiment must not undo it.
            return []
        return [
            each
            for each in results
            if each.faults or not (each.comparison.discard or each.comparison.waiver)
        ]

    def _add(self, cases: Sequence[Case]) -> None:
        for each in self._run(cases):
            (self.failing if each.faults else self.passing).append(each)


def _thinned(cases: Sequence[Case]) -> list[Case]:
    """A script may have made thousands of calls."""
    scripts = [case for case in cases if case.captured]
    return [case for case in cases if not case.captured] + scripts[:: 1 + len(scripts) // _CALLS]
