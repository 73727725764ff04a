"""Asking a running reference for its answers, and for its noise."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import ExpectedCase
from pyoctave_ml.harness.compare import Agreement, Rounding, Steps, Tolerance
from pyoctave_ml.harness.compare.rounding import is_steady, nudged_once
from pyoctave_ml.harness.inputs.cases import Case, Inputs
from pyoctave_ml.harness.inputs.draws import undrawn, varied, with_seeds
from pyoctave_ml.harness.inputs.rng import LARGEST_BATCH
from pyoctave_ml.harness.reasons import Discard, Undecided
from pyoctave_ml.harness.reference.cancellation import SAMPLE, Cancellation
from pyoctave_ml.harness.reference.returned_handles import is_uncalled, with_values
from pyoctave_ml.harness.reference.ties import with_jumps
from pyoctave_ml.runtime.protocol.outcomes import SINGULAR, CallStatus, Outcome
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.values import Arguments, first_opaque
from pyoctave_ml.runtime.protocol.wire import pack

_ELEMENTS_AT_ONCE, _FIXED_AT_FIRST = 200_000, 24


@dataclass(frozen=True)
class Live:
    """Runs the reference on the `fixed` cases, and on so many `drawn` from the inputs.

    `waiver` is a contract's. `discard` tells from its outputs that a drawn case is invalid.
    `budget` is the most cases that the search may add; with none, the count is fixed.
    The search also starts from the `originals`, since the valid inputs may lie close to them.
    `used_points` are where the script called the handles that the function returned. A reference
    that `is_slow` gets its noise measured in full only where that may tell something.
    """

    reference: Binding
    inputs: Inputs
    agreement: Agreement
    drawn: int
    seed: int
    fixed: Sequence[Case] = ()
    waiver: Callable[[Arguments], str | None] | None = None
    discard: Callable[[Case, Arguments], Discard | None] | None = None
    budget: int = 0
    used_points: Sequence[Arguments] = ()
    is_slow: bool = False
    originals: Sequence[Case] = ()

    @property
    def count(self) -> int:
        return len(self.fixed) + self.drawn

    def cases(self) -> Iterator[list[Case]]:
        return (
            self._cases() if self.reference.seed is None else with_seeds(self._cases(), self.seed)
        )

    def _cases(self) -> Iterator[list[Case]]:
        """The first batch settles how the port is called, so it has cases of both kinds."""
        drawn = self.inputs.batches(self.seed, self.drawn)
        yield [*self.fixed[:_FIXED_AT_FIRST], *next(drawn, [])]
        for start in range(_FIXED_AT_FIRST, len(self.fixed), LARGEST_BATCH):
            yield list(self.fixed[start : start + LARGEST_BATCH])
        yield from drawn

    def batches(self) -> Iterator[list[ExpectedCase]]:
        """Octave works on the next batch while the caller judges this one, unless that is the
        first, after which a wrong port needs no more."""
        batches = self.cases()
        if self.reference.language != "Octave":
            yield from map(self.ask, batches)
            return
        first = next(batches)
        self._first[:] = self._first or self.ask(first)
        yield list(self._first)
        if any(each.discard is Discard.GIVEN_UP for each in self._first[-1:]):
            return
        pool, pending = ThreadPoolExecutor(1), None
        try:
            for cases in batches:
                ready = pending.result() if pending else None
                if ready and ready[-1].discard is Discard.GIVEN_UP:
                    break
                pending = pool.submit(copy_context().run, self.ask, cases)  # In this lane.
                if ready:
                    yield ready
            if pending:
                yield pending.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    @cached_property
    def _first(self) -> list[ExpectedCase]:
        """The first batch is kept, since each convention that is tried on a port starts there."""
        return []

    def ask(self, cases: Sequence[Case]) -> list[ExpectedCase]:
        cases = undrawn(cases)
        with np.errstate(all="ignore"):  # Each thread has its own error state.
            run = with_values(cases, self._run(cases), self.used_points, self._run)
            answers = [self._expected(case, outcome) for case, outcome in run]
            return self.measured(answers) if self.agreement.always_measures else answers

    def measured(self, cases: Sequence[ExpectedCase]) -> list[ExpectedCase]:
        chaotic = self._chaotic(cases) if self.is_slow else {}
        rest = iter(self._measured([each for k, each in enumerate(cases) if k not in chaotic]))
        return [chaotic.get(k) or next(rest) for k in range(len(cases))]

    def _chaotic(self, cases: Sequence[ExpectedCase]) -> dict[int, ExpectedCase]:
        """By their places, with their noise. An iteration that does not settle makes many."""
        if not isinstance(self.agreement, Rounding):
            return {}
        pairs = {k: own for k, each in enumerate(cases) if (own := self._copies(each)[1:3])}
        reruns, chaotic = iter(self._run([case for own in pairs.values() for case in own])), {}
        for k in pairs:
            outputs, near, far = cases[k].outputs, next(reruns).outputs, next(reruns).outputs
            is_whole = len(outputs) == len(near) == len(far)
            if is_whole and (noise := self.agreement.chaos(outputs, near, far)):
                chaotic[k] = cases[k]._replace(noise=noise)
        return chaotic

    def _measured(self, cases: Sequence[ExpectedCase]) -> list[ExpectedCase]:
        largest = max((expected.case.size for expected in cases), default=0)
        done, step = [], max(_ELEMENTS_AT_ONCE // max(largest, 1), 1)
        for start in range(0, len(cases), step):
            some = cases[start : start + step]
            copies = list(map(self._copies, some))
            reruns = iter(self._run([case for own in copies for case in own]))
            for expected, own in zip(some, copies, strict=True):
                done.append(self._with_noise(expected, list(islice(reruns, len(own)))))
        return self._cancellation.added_to(done) if done and self._cancellation else done

    @cached_property
    def _cancellation(self) -> Cancellation | None:
        if not isinstance(self.agreement, Rounding):
            return None
        cancellation = Cancellation(self.reference, self.agreement)
        sample = [*self.fixed[:1], *next(self.inputs.batches(self.seed, SAMPLE), [])]
        return cancellation if cancellation.is_usual(self.ask(sample)) else None

    def screened(self, cases: Sequence[ExpectedCase]) -> list[ExpectedCase]:
        """Spare the measuring of cases that one nudge shows to be steady, as most are."""
        if not isinstance(self.agreement, Rounding) or self.agreement.rough or self._cancellation:
            return list(cases)
        if isinstance(self.agreement, Steps):  # One nudge seldom changes a count.
            return list(cases)
        places = [place for place, expected in enumerate(cases) if not expected.discard]
        calls = [cases[place].case for place in places]
        nudged = self._run([varied(case, lambda given: [nudged_once(given)])[0] for case in calls])
        screened = list(cases)
        for place, outcome in zip(places, nudged, strict=True):
            if is_steady(cases[place].outputs, outcome.outputs):
                screened[place] = cases[place]._replace(noise=())
        return screened

    def waiver_for(self, expected: ExpectedCase) -> str | None:
        return self.waiver(expected.case.arguments) if self.waiver else None

    def _run(self, cases: Sequence[Case]) -> list[Outcome]:
        try:
            return self.reference.run(cases)
        except LoadError as error:
            raise Undecided(f"the reference cannot be loaded: {error}") from error

    def _expected(self, case: Case, outcome: Outcome) -> ExpectedCase:
        if outcome.status is CallStatus.NOT_RUN:
            return ExpectedCase(case, (), Discard.GIVEN_UP)
        if outcome.status is not CallStatus.RETURNED:
            return ExpectedCase(case, (), Discard[outcome.status.name], outcome.message)
        if outcome.draws:
            if not outcome.draws.streams:
                return ExpectedCase(case, (), Discard.TOO_MANY_DRAWS)
            case = case._replace(draws=outcome.draws)
        if not outcome.outputs:
            return ExpectedCase(case, (), Discard.NO_OUTPUT)
        if opaque := first_opaque(outcome.outputs):
            raise Undecided(f"it returns {opaque.what}, which cannot be compared")
        if case.asked and is_uncalled(outcome.outputs):
            return ExpectedCase(case, (), Discard.UNCALLED)
        if outcome.flag == SINGULAR:
            return ExpectedCase(case, (), Discard.SINGULAR)
        if self.discard and not case.captured:
            return ExpectedCase(case, outcome.outputs, self.discard(case, outcome.outputs))
        return ExpectedCase(case, outcome.outputs)

    def _copies(self, expected: ExpectedCase) -> list[Case]:
        """The case itself, and its nudged copies: the same ones whenever they are asked for."""
        if expected.discard or expected.noise is not None or self.agreement.random:
            return []
        case = expected.case
        rng = np.random.default_rng(zlib.crc32(pack(case.arguments)))
        return [case, *varied(case, lambda arguments: self.agreement.nudged(arguments, rng))]

    def _with_noise(self, expected: ExpectedCase, reruns: list[Outcome]) -> ExpectedCase:
        if not reruns:
            return expected
        arguments, outputs = expected.case.arguments, expected.outputs
        again, *nudged = (r.outputs if len(r.outputs) == len(outputs) else None for r in reruns)
        if again and Rounding().judge(arguments, outputs, again, None, Tolerance()).mismatches:
            raise Undecided(
                "the reference disagrees with itself; does it keep state, or read the clock?"
            )
        expected = expected._replace(noise=self.agreement.measure(arguments, outputs, nudged))
        if isinstance(self.agreement, Rounding):
            return with_jumps(expected, nudged, self.agreement, self._run)
        return expected
