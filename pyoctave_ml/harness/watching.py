"""Running one side watched, and keeping count of the lines that ran."""

import contextlib
import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.report.results import Coverage
from pyoctave_ml.runtime.functions import FileFunction, Function, LiveFunction
from pyoctave_ml.runtime.launch import OCTAVE_SIDE
from pyoctave_ml.runtime.protocol.outcomes import CallStatus, Outcome
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.roles import Convention, by_shape
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.protocol.traces import ABOVE, BELOW, COLUMNS, MAX_STEPS, TIE, Block
from pyoctave_ml.runtime.protocol.values import Array
from pyoctave_ml.runtime.python.watching import STEPS_FOR_ONE, Watcher
from pyoctave_ml.runtime.session import Call

# Watching is slow, so all of it for one side of one check may take this many steps.
STEPS_IN_ALL = 150_000
_SECONDS, _FIRST_FEW, _RARE, _LEAST_LIMIT = 10, 4, 0.1, 3000
_FALLS = {"<": BELOW.start, ">": ABOVE.start, "==": TIE}
_RUNNER = OCTAVE_SIDE / "watch" / "pyoctave_watched.m"


class Trace(NamedTuple):
    """One watched case. `near` has a row for each comparison, as protocol/traces.py describes."""

    ran: Array
    near: Array
    returned: bool
    steps: int


class Peculiar(NamedTuple):
    """The lines that only some cases reach, and a way that a comparison falls in all of them but
    in hardly any other."""

    lines: list[str]
    comparison: str


class Watch:
    """One side. It is `spent` once it has taken its steps, or if it cannot be watched at all."""

    def __init__(self, binding: Binding, side: str, stack: contextlib.ExitStack) -> None:
        self.side, self.steps, self.cases = side, 0, 0
        self._spies = [_Spy(part.function, stack) for part in binding.parts]
        parts = [p._replace(function=s) for p, s in zip(binding.parts, self._spies, strict=True)]
        self._binding = replace(binding, parts=tuple(parts))
        self._ran: set[int] = set()
        self._is_broken = not all(spy.watched for spy in self._spies)

    @property
    def is_spent(self) -> bool:
        return self._is_broken or self.steps > STEPS_IN_ALL

    @property
    def blocks(self) -> list[Block]:
        return [block for spy in self._spies for block in spy.blocks]

    def traces(self, cases: Sequence[Case]) -> list[Trace]:
        """Those of the first cases, as far as the steps allow."""
        traces: list[Trace] = []
        while len(traces) < len(cases) and not self.is_spent:
            usual = max((trace.steps for trace in traces), default=STEPS_IN_ALL)
            count = max(_FIRST_FEW, STEPS_IN_ALL // 4 // max(usual, 1))
            traces += self._watched(cases[len(traces) : len(traces) + count])
        return traces

    @contextlib.contextmanager
    def uncounted(self) -> Iterator[None]:
        """For a few cases that would leave slow code no steps to search with."""
        steps, self.steps = self.steps, 0
        yield
        self.steps = steps

    def steps_of(self, cases: Sequence[Case]) -> list[int]:
        with self.uncounted():
            traces = self._watched(cases) if cases and not self._is_broken else []
        return [trace.steps for trace in traces] + [MAX_STEPS] * (len(cases) - len(traces))

    def limit_steps(self, steps: int) -> None:
        """Stop Octave's later calls sooner. Python's are only of cases that Octave answered."""
        for spy in self._spies:
            spy.most_steps = min(max(steps, _LEAST_LIMIT), MAX_STEPS)

    def credit(self, traces: Iterable[Trace]) -> None:
        """Count these as cases of the check."""
        for trace in traces:
            self._ran.update(np.flatnonzero(trace.ran).tolist())
            self.cases += 1

    def cover(self, cases: Sequence[Case]) -> None:
        """Watch cases of the check until every line has run."""
        start, count = 0, _FIRST_FEW
        while start < len(cases) and not self.is_spent and (not self.cases or self._never_ran()):
            self.credit(t for t in self.traces(cases[start : start + count]) if t.returned)
            start, count = start + count, 8 * count

    def coverage(self) -> Coverage | None:
        lines = {(block.file, line) for block in self.blocks for line in block.lines}
        if not (self.cases and lines):
            return None
        never_ran = self._never_ran()
        return Coverage(
            self.side, len(lines), len(lines - never_ran), _ranges(never_ran), self.cases
        )

    def peculiar_to(self, these: Sequence[Case], others: Sequence[Case]) -> Peculiar:
        ours, theirs = self.traces(these), self.traces(others)
        if not ours or len(theirs) < len(others) or not theirs:
            return Peculiar([], "")
        only = np.all([t.ran for t in ours], axis=0) & ~np.any([t.ran for t in theirs], axis=0)
        blocks = [self.blocks[k] for k in np.flatnonzero(only)]
        lines = _ranges({(block.file, line) for block in blocks for line in block.lines})
        return Peculiar(lines, self._comparison(ours, theirs) if len(ours) == len(these) else "")

    def _comparison(self, ours: Sequence[Trace], theirs: Sequence[Trace]) -> str:
        """The fewer our cases, the rarer it must be among the others."""
        compared = [each for spy in self._spies for each in spy.compared]
        if not compared:
            return ""
        always, usual = (
            np.mean([~np.isnan(trace.near[:, list(_FALLS.values())]) for trace in own], axis=0)
            for own in (ours, theirs)
        )
        # Where ties are usual it tests for equality, and the other side may well fail too.
        shares = np.where((always == 1) & (usual[:, -1:] <= _RARE), usual, 1).T
        side, k = np.unravel_index(shares.argmin(), shares.shape)
        left, right, place = compared[k]
        is_rare = shares.min() <= min(0.02 * len(ours), _RARE)
        return f"{left} {list(_FALLS)[side]} {right} at {place}" if is_rare else ""

    def _never_ran(self) -> set[tuple[str, int]]:
        blocks = (block for k, block in enumerate(self.blocks) if k not in self._ran)
        return {(block.file, line) for block in blocks for line in block.lines}

    def _watched(self, cases: Sequence[Case]) -> list[Trace]:
        with contextlib.suppress(LoadError):
            self._binding.run(cases)
        by_part = [spy.take_traces() for spy in self._spies]
        traces = [
            Trace(
                np.concatenate([part.ran for part in parts]),
                np.concatenate([part.near for part in parts]),
                all(part.returned for part in parts),
                sum(part.steps for part in parts),
            )
            for parts in zip(*by_part, strict=False)
        ]
        self.steps += sum(trace.steps for trace in traces)
        self._is_broken = len(traces) < len(cases)  # It hung, or could not be loaded so.
        return traces


class _Spy:
    """Stands for a function in a binding, runs it watched, and keeps the traces."""

    def __init__(self, function: Function, stack: contextlib.ExitStack) -> None:
        self.signature, self._traces = function.signature, list[Trace]()
        self.blocks: list[Block] = []
        self.compared: list[tuple[str, str, str]] = []
        self.watched: Function | None = None
        self.most_steps = MAX_STEPS
        if isinstance(function, LiveFunction):
            watcher = Watcher(function.function)
            self.blocks, self.compared = watcher.blocks, watcher.compared
            if watcher.blocks or watcher.compared:
                self.watched = replace(function, watcher=watcher)
        elif isinstance(function, FileFunction) and function.signature.language == "Python":
            self.watched = replace(function, is_watched=True)
        elif isinstance(function, FileFunction):
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="pyoctave-ml-"))
            self.watched = self._rewritten(function, Path(folder).resolve() / "watched")

    def run(self, calls: Sequence[Call], nout: int, convention: Convention) -> list[Outcome]:
        assert self.watched
        if self.signature.language == "Octave":
            counts = [nout, len(self.blocks), len(self.compared), self.most_steps]
            first = self.signature.name, np.array([counts], float)
            given = ((*first, *call.arguments) for call in calls)
            calls = [
                call._replace(arguments=arguments, roles=by_shape(len(arguments)))
                for call, arguments in zip(calls, given, strict=True)
            ]
        with contextlib.ExitStack() as stack:
            if isinstance(self.watched, FileFunction):
                stack.enter_context(self.watched.session.hurried(_SECONDS))
            outcomes = self.watched.run(calls, 3, convention)
        for outcome in outcomes:
            if outcome.status is not CallStatus.RETURNED:
                break
            ran, near, returned, *about = outcome.outputs
            if about:  # A worker sends them with its first outcome.
                blocks, compared = json.loads(about[0])
                self.blocks = [Block(file, tuple(lines)) for file, lines in blocks]
                self.compared = list(map(tuple, compared))
            steps = int(ran.sum()) // (1 if self.signature.language == "Octave" else STEPS_FOR_ONE)
            trace = Trace(ran.ravel() > 0, near.reshape(-1, COLUMNS), bool(returned.item()), steps)
            self._traces.append(trace)
        return [Outcome(CallStatus.NOT_RUN)] * len(calls)

    def take_traces(self) -> list[Trace]:
        traces, self._traces = self._traces, []
        return traces

    def departures(self) -> list[str]:
        return []

    def preamble(self) -> str:
        return ""

    def _rewritten(self, function: FileFunction, folder: Path) -> FileFunction | None:
        """The rewritten files come first on the path, so data is still found where it was."""
        # A check of Python against a recording reads no .m file.
        from pyoctave_ml import syntax
        from pyoctave_ml.runtime.octave.layout import files_reached, write_changed
        from pyoctave_ml.runtime.octave.watching import Rewriter

        assert function.signature.file
        rewriter = Rewriter()
        for file in files_reached([function.signature.file], function.folders):
            try:
                write_changed(file, rewriter.watched(file), folder, function.folders)
            except syntax.ParseError:
                return None
        self.blocks, self.compared = rewriter.blocks, rewriter.compared
        runner = Signature(_RUNNER.stem, ("varargin",), ("ran", "near", "returned"), _RUNNER)
        folders = (folder, *function.folders, _RUNNER.parent)
        return replace(function, signature=runner, folders=folders, is_watched=True)


def _ranges(lines: set[tuple[str, int]]) -> list[str]:
    """As in `fee.m: 7-9, 14`."""
    texts = []
    for file, own in groupby(sorted(lines), key=lambda place: place[0]):
        numbered = enumerate(line for _, line in own)
        runs = [[line for _, line in run] for _, run in groupby(numbered, lambda k: k[1] - k[0])]
        spans = (f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
        texts.append(f"{file}: {', '.join(spans)}")
    return texts
