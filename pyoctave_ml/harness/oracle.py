"""The reference's side of a check: cases with their expected outcomes, live or recorded."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, Protocol

import numpy as np

from pyoctave_ml.bridge.session import Unloadable
from pyoctave_ml.harness.agreement import Agreement, Rounding, Tolerance
from pyoctave_ml.harness.agreement.base import Noise
from pyoctave_ml.harness.binding import Binding
from pyoctave_ml.harness.inputs.cases import Case, FirstFailing, Inputs, bulk
from pyoctave_ml.harness.inputs.dice import LARGEST_BATCH, batch_sizes
from pyoctave_ml.worker.outcomes import SINGULAR, Outcome, Status
from pyoctave_ml.worker.signature import Signature
from pyoctave_ml.worker.values import Arguments, first_opaque
from pyoctave_ml.worker.wire import pack

_ELEMENTS_AT_ONCE, _FIXED_AT_FIRST = 200_000, 24
_GAVE_UP = "the reference was given up after it hung or crashed three times"


RETURNS_NOTHING = "it returns nothing"


class NotChecked(Exception):
    """A function cannot be run on both sides. If it was asked for, the run is undecided."""


class Undecided(Exception):
    """No verdict can be reached, through no fault of the candidate."""


class Trial(NamedTuple):
    """A case with what the reference made of it.

    `moot` says why it is no evidence, and `excuse` why a difference on it would be no fault.
    `noise` is None until it is measured.
    """

    case: Case
    expected: Arguments
    moot: str = ""
    excuse: str = ""
    noise: Noise | None = None


class Oracle(Protocol):
    @property
    def count(self) -> int: ...

    def batches(self) -> Iterator[list[Trial]]: ...

    def measured(self, trials: Sequence[Trial]) -> list[Trial]:
        """Return the trials with their noise and their excuses."""


@dataclass(frozen=True)
class Subject:
    """One check of one function, up to the candidate.

    `inputs` says where the cases come from. `labels`, `unrolled`, `optional` and `weight` are as
    in `Contract`. `left_out` counts the script's calls that are not among the cases.
    In a recording, `idle_text` has the places of text that no answer depends on, if they are known.
    """

    signature: Signature
    agreement: Agreement
    oracle: Oracle
    inputs: str
    suite: str = ""
    labels: tuple[str, ...] = ()
    unrolled: Mapping[str, str] = field(default_factory=dict)
    weight: int = 1
    optional: tuple[str, ...] = ()
    left_out: int = 0
    idle_text: Sequence[str] | None = ()


@dataclass(frozen=True)
class Recorded:
    """Trials that were all measured beforehand."""

    trials: Sequence[Trial]

    @property
    def count(self) -> int:
        return len(self.trials)

    def batches(self) -> Iterator[list[Trial]]:
        rest = iter(self.trials)
        return (list(islice(rest, size)) for size in batch_sizes(self.count))

    def measured(self, trials: Sequence[Trial]) -> list[Trial]:
        return list(trials)


@dataclass(frozen=True)
class Live:
    """Runs the reference on the `fixed` cases, and on so many `drawn` from the inputs.

    `doubt` says why its outputs show a drawn case to be invalid, or returns "".
    """

    reference: Binding
    inputs: Inputs
    agreement: Agreement
    drawn: int
    seed: int
    fixed: Sequence[Case] = ()
    excuse: Callable[[Arguments], str] | None = None
    doubt: Callable[[Case, Arguments], str] | None = None

    @property
    def count(self) -> int:
        return len(self.fixed) + self.drawn

    def cases(self) -> Iterator[list[Case]]:
        """The first batch settles how the port is called, so it has cases of both kinds."""
        drawn = self.inputs.batches(self.seed, self.drawn)
        yield [*self.fixed[:_FIXED_AT_FIRST], *next(drawn, [])]
        for start in range(_FIXED_AT_FIRST, len(self.fixed), LARGEST_BATCH):
            yield list(self.fixed[start : start + LARGEST_BATCH])
        yield from drawn

    def batches(self) -> Iterator[list[Trial]]:
        """Octave works on the next batch while the caller judges this one."""
        batches = self.cases()
        if self.reference.language != "Octave":
            yield from map(self.ask, batches)
            return
        pool, pending = ThreadPoolExecutor(1), None
        try:
            for cases in batches:
                ready = pending.result() if pending else None
                if ready and ready[-1].moot == _GAVE_UP:
                    break
                pending = pool.submit(self.ask, cases)
                if ready:
                    yield ready
            if pending:
                yield pending.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def ask(self, cases: Sequence[Case]) -> list[Trial]:
        with np.errstate(all="ignore"):  # Each thread has its own error state.
            trials = [self._trial(*pair) for pair in zip(cases, self._run(cases), strict=True)]
            return self.measured(trials) if self.agreement.always_measures else trials

    def shrink(self, case: Case, first_failing: FirstFailing) -> None:
        self.inputs.shrink(case, first_failing)

    def measured(self, trials: Sequence[Trial]) -> list[Trial]:
        done, step = [], _ELEMENTS_AT_ONCE // max([1, *(bulk(t.case.arguments) for t in trials)])
        for start in range(0, len(trials), max(step, 1)):
            some = trials[start : start + max(step, 1)]
            copies = [self._copies(trial) for trial in some]
            reruns = iter(self._run([case for cases in copies for case in cases]))
            for trial, cases in zip(some, copies, strict=True):
                done.append(self._with_noise(trial, list(islice(reruns, len(cases)))))
        return done

    def _run(self, cases: Sequence[Case]) -> list[Outcome]:
        try:
            return self.reference.run(cases)
        except Unloadable as error:
            raise Undecided(f"the reference cannot be loaded: {error}") from error

    def _trial(self, case: Case, outcome: Outcome) -> Trial:
        if outcome.status is Status.NOT_RUN:
            return Trial(case, (), _GAVE_UP)
        if outcome.status is not Status.RETURNED:
            return Trial(case, (), f"the reference {outcome.status.words}: {outcome.message}")
        if not outcome.outputs:
            return Trial(case, (), "the reference returns nothing")
        if opaque := first_opaque(outcome.outputs):
            raise Undecided(f"it returns {opaque.what}, which cannot be compared")
        if outcome.flag == SINGULAR:
            return Trial(case, (), "Octave warns of a singular matrix")
        if self.doubt and not case.captured:
            return Trial(case, outcome.outputs, self.doubt(case, outcome.outputs))
        return Trial(case, outcome.outputs)

    def _copies(self, trial: Trial) -> list[Case]:
        """The case itself, and its nudged copies: the same ones whenever they are asked for."""
        if trial.moot or trial.noise is not None or self.agreement.random:
            return []
        arguments = trial.case.arguments
        rng = np.random.default_rng(zlib.crc32(pack(arguments)))
        copies = [arguments, *self.agreement.nudged(arguments, rng)]
        return [trial.case._replace(arguments=copy) for copy in copies]

    def _with_noise(self, trial: Trial, reruns: list[Outcome]) -> Trial:
        if not reruns:
            return trial
        arguments, expected = trial.case.arguments, trial.expected
        again, *nudged = (
            run.outputs if len(run.outputs) == len(expected) else None for run in reruns
        )
        if again and Rounding().judge(arguments, expected, again, None, Tolerance()).mismatches:
            raise Undecided(
                "the reference disagrees with itself; does it draw random numbers, or keep state?"
            )
        return trial._replace(
            noise=self.agreement.measure(arguments, expected, nudged),
            excuse=self.excuse(arguments) if self.excuse else "",
        )
