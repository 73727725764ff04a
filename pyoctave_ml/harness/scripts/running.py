"""A script as a function: of the variables that it is given, to the transcript of its run."""

import json
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pyoctave_ml.harness.discovery.definitions import is_octave
from pyoctave_ml.harness.discovery.sides import Chosen, Side
from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.reasons import Undecided
from pyoctave_ml.harness.scripts.comparing.agreement import WholeScript
from pyoctave_ml.harness.scripts.comparing.noise import Source, Trial
from pyoctave_ml.harness.scripts.reading.printed import numbers_in
from pyoctave_ml.harness.scripts.reading.python import PythonScript
from pyoctave_ml.harness.scripts.reading.variables import PLOTS, PRINTED
from pyoctave_ml.harness.scripts.transcript import Series, Transcript
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.runtime.launch import Launcher
from pyoctave_ml.runtime.octave.signatures import read_signature
from pyoctave_ml.runtime.protocol import scripts as limits
from pyoctave_ml.runtime.protocol.draws import NO_STREAMS
from pyoctave_ml.runtime.protocol.outcomes import CallStatus, Outcome
from pyoctave_ml.runtime.protocol.problems import LoadError, Problem
from pyoctave_ml.runtime.protocol.roles import Convention, Role
from pyoctave_ml.runtime.protocol.signature import Language, Signature
from pyoctave_ml.runtime.protocol.values import Value, cell, is_sparse, leaves
from pyoctave_ml.runtime.scratch import ScratchCopy
from pyoctave_ml.runtime.session import Call, Session, Target

if TYPE_CHECKING:
    from pyoctave_ml.harness.scripts.reading.octave import OctaveScript

# A run of the reference may take this many timeouts. A port's may take the fewer, or else this
# many times what the reference took.
MOST_TIMEOUTS, FEWEST_TIMEOUTS, TIMES_SLOWER = 30, 6, 10
# What Octave's plotting functions give for a graphics handle, which no script would compute.
_HANDLE = -7.0625e-301
_STAND_INS = {Source.SIGNS: "flipped", Source.SOLVERS: "script/solvers"}


class ScriptSide(Side):
    """A side that is one script. It runs on a copy of its folder, in a session of its own."""

    def __init__(self, source: Chosen | Path, label: str, settings: Settings, *, is_port: bool):
        super().__init__(Chosen(label, (), ()), settings, is_port=is_port)
        self.source = source
        self._scratch: Path | None = None
        self.file = source if isinstance(source, Path) else Path(source.signatures[0].file or "")
        self.language: Language = "Octave" if is_octave(self.file) else "Python"
        # The caller's copy is where its launcher's processes can read, and nobody may write.
        self.provided = tuple(source.folders) if isinstance(source, Chosen) else ()
        self.is_read_only = isinstance(source, Chosen)
        self.copy = (isinstance(source, Chosen) and source.copy) or self._new_copy()
        self.timeout = settings.timeout
        self._sessions[self.language] = Session(
            self.language,
            timeout=MOST_TIMEOUTS * settings.timeout,
            patience=1,
            packages=settings.pkg,
            launcher=settings.launcher if is_port else Launcher(),
            copies=self.copy,
        )

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)

    @property
    def own_session(self) -> Session:
        return next(iter(self._sessions.values()))

    @cached_property
    def script(self) -> "OctaveScript | PythonScript":
        """Raises `LoadError` if it cannot be read."""
        folders = (*self.provided, *self.helpers)
        try:
            if self.language == "Python":
                return PythonScript(self.file, folders)
            return self._in_octave(folders)
        except RecursionError:
            raise LoadError(f"{self.file.name}: the code is nested too deeply") from None

    @cached_property
    def plain_file(self) -> Path:
        """A live script or a notebook in Octave has a .m file in the copy."""
        return (
            self._runnable if self.language == "Octave" and self.file.suffix != ".m" else self.file
        )

    @cached_property
    def _runnable(self) -> Path:
        from pyoctave_ml.runtime.octave.runnable import RunnableCopy  # It reads .m files.

        assert isinstance(self.copy, RunnableCopy)
        return self.copy.script(self.file)

    def _in_octave(self, folders: Sequence[Path]) -> "OctaveScript":
        from pyoctave_ml import syntax
        from pyoctave_ml.harness.scripts.reading.octave import OctaveScript, inlined

        text = syntax.read_source(self._runnable)
        if self.file.suffix == ".m" and read_signature(self.file):
            text = inlined(text, syntax.read_source(self.copy.of(self.file)))
        return OctaveScript(self.file, text, folders)

    def _new_copy(self) -> ScratchCopy:
        self._scratch = Path(tempfile.mkdtemp(prefix="pyoctave-ml-")).resolve()
        if self.language == "Python":
            return ScratchCopy(self._scratch)
        from pyoctave_ml.runtime.octave.runnable import RunnableCopy  # It reads .m files.

        return RunnableCopy(self._scratch)

    def offer(
        self, name: str, agreement: WholeScript, pace: "ScriptFunction | None"
    ) -> "ScriptFunction":
        """Be the function of this name, and give what this agreement compares."""
        self.functions = [function := ScriptFunction(self, name, agreement, pace)]
        return function


class ScriptFunction:
    """A call with a `Trial` after its arguments is one that measures noise.

    `pace` is the live reference, if this is a port.
    """

    def __init__(
        self, side: ScriptSide, name: str, agreement: WholeScript, pace: "ScriptFunction | None"
    ) -> None:
        self.side, self._agreement, self._pace = side, agreement, pace
        self.signature = Signature(name, agreement.inputs, ("run",), side.plain_file)
        self.seconds = 0.0  # What a run took, the last time.

    def departures(self) -> list[str]:
        return []

    def preamble(self) -> str:
        return ""

    def run(self, calls: Sequence[Call], nout: int, convention: Convention) -> list[Outcome]:
        if not calls:
            return []
        side = self.side
        folders = (side.file.parent, *side.provided, *side.helpers)
        target = Target(limits.SCRIPT, side.file, tuple(dict.fromkeys(folders)))
        planned, seconds = list(map(self._planned, calls)), MOST_TIMEOUTS * side.timeout
        if len(calls) * self.seconds > seconds and self._is_a_test_of_chance(calls):
            raise Undecided(
                f"they differ after the script draws random numbers, and {len(calls)} more runs "
                "would take too long to tell whether chance is the cause; see --timeout"
            )
        if side.is_port and (self._pace or side.is_read_only):
            usual = self._pace.seconds if self._pace else 0
            seconds = max(FEWEST_TIMEOUTS * side.timeout, TIMES_SLOWER * usual)
        began = time.monotonic()
        with side.own_session.hurried(seconds):
            outcomes = side.own_session.run(target, planned, 1, convention)
        self.seconds = (time.monotonic() - began) / len(calls)
        return list(map(self._transcribed, outcomes))

    def _is_a_test_of_chance(self, calls: Sequence[Call]) -> bool:
        """Only then does a port draw for itself, or the reference take draws but no trial."""
        streams = calls[0].draws and calls[0].draws.streams
        if self.side.is_port:
            return streams is NO_STREAMS
        arguments = (each for call in calls for each in call.arguments)
        return bool(streams) and not any(isinstance(each, Trial) for each in arguments)

    def _planned(self, call: Call) -> Call:
        arguments, trial = call.arguments, Trial()
        if arguments and isinstance(arguments[-1], Trial):
            arguments, trial = arguments[:-1], arguments[-1]
        plan = self._octave_plan(trial) if self.side.language == "Octave" else self._python_plan
        return call._replace(arguments=(plan, *arguments), roles=(Role.BY_SHAPE, *call.roles))

    @cached_property
    def _inputs(self) -> list[str]:
        """In its own spelling."""
        names = []
        for name in self._agreement.inputs:
            script, alias = self.side.script, self._agreement.aliases.get(name, name)
            if not (
                own := script.name_for(alias if self.side.is_port else name)
                or script.name_for(name)
            ):
                cause = f"{self.side.file.name} never assigns {name}, so it cannot be given one"
                raise LoadError(cause, Problem.SIGNATURE)
            names.append(own)
        return names

    @cached_property
    def _plan(self) -> Mapping[str, str | int | list[str]]:
        """What both languages' runners are told."""
        side, agreement, parts = self.side, self._agreement, self._agreement.parts()
        folder = side.copy.of(side.file.parent)
        return {
            "is_read_only": side.is_read_only,
            "root": str(side.copy.root),
            "within": folder.relative_to(side.copy.root).as_posix(),
            "beside": [str(side.copy.of(each)) for each in side.provided],
            "wanted": [plain(agreement.aliases.get(name, name)) for name in agreement.only]
            + [plain(name) for name in agreement.only],
            "max_text": limits.MAX_TEXT if PRINTED in parts else 0,
            "max_points": limits.MAX_POINTS if PLOTS in parts else 0,
        }

    @cached_property
    def _python_plan(self) -> str:
        self.side.script  # noqa: B018  # It says what is wrong with the file.
        path = [str(self.side.copy.of(folder)) for folder in self.side.helpers]
        return json.dumps({**self._plan, "inputs": self._inputs, "path": path})

    @cached_property
    def _runnable(self) -> str:
        assert not isinstance(self.side.script, PythonScript)
        return self.side.script.runnable(self._inputs)

    @cached_property
    def _nudged(self) -> tuple[str, dict[str, str]]:
        """The script's text, and that of each file in the copy that it may call."""
        from pyoctave_ml import syntax
        from pyoctave_ml.harness.scripts.reading.nudging import nudged
        from pyoctave_ml.runtime.octave.runnable import RunnableCopy

        script, copy = self.side.script, self.side.copy
        assert isinstance(copy, RunnableCopy) and not isinstance(script, PythonScript)
        files = (file for function in script.functions for file in copy.places_of(function))
        own = (file for file in files if file.is_relative_to(copy.root) and file.is_file())
        texts = {str(f): nudged(syntax.read_source(f)) for f in own if f.suffix == ".m"}
        return nudged(self._runnable), texts

    def _octave_plan(self, trial: Trial) -> dict[str, Value]:
        text, files = self._nudged if trial.ulps else (self._runnable, {})
        stand_ins = [_STAND_INS[trial.source]] if trial.source in _STAND_INS else []
        if Source.CLOCK.name in self._agreement.sources and not self.side.is_port:
            stand_ins.append("script/clock")
        plan = {
            **self._plan,
            **{name: value for name, value in trial._asdict().items() if name != "source"},
            "wholes": trial.source is Source.WHOLE_MATRICES,
            "stand_ins": stand_ins,
            "name": self.side.file.name,
            "text": text,
            "files": list(files),
            "texts": list(files.values()),
            "handle": _HANDLE,
            "max_elements": limits.MAX_ELEMENTS,
            "max_in_all": limits.MAX_IN_ALL,
            "max_copied": limits.MAX_COPIED,
            "points_a_series": limits.POINTS_A_SERIES,
            "too_many": limits.TOO_MANY,
        }
        return {name: _for_octave(value) for name, value in plan.items()}

    def _transcribed(self, outcome: Outcome) -> Outcome:
        if outcome.status is not CallStatus.RETURNED:
            return outcome
        try:
            run = self._transcript(outcome.outputs[0])
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
            return Outcome(CallStatus.CRASHED, message="the process sent a damaged reply")
        if run.error and not self.side.is_port:
            where = f" ({self.side.script.place(run.line)})" if run.line else ""
            return Outcome(CallStatus.RAISED, message=run.error + where)
        return outcome._replace(outputs=(run.to_value(),), flag=0)

    def _transcript(self, raw: Value) -> Transcript:
        script, variables, text = self.side.script, dict(raw["variables"]), _text(raw["text"])
        unsent = {name: _text(what)[:100] for name, what in raw["unsent"].items()}
        for name, value in list(variables.items()):
            if not all(map(_is_comparable, leaves(value))):
                unsent[name] = "a function, an object or too large"
                del variables[name]
        most = int(str(self._plan["max_text"]))
        is_cut = len(text) > most
        printed = [] if is_cut else numbers_in(text, script.style_at, script.phrases)
        return Transcript(
            variables,
            unsent,
            script.variables,
            printed,
            [Series.from_value(each) for each in raw["series"].ravel()],
            [_text(name)[:40] for name in raw["other_plots"].ravel()[:40]],
            is_cut,
            self.side.copy.in_users_terms(_text(raw["error"]))[:1000],
            int(raw["line"].item()),
        )


def _is_comparable(leaf: Value) -> bool:
    if is_sparse(leaf):
        return bool(np.prod(leaf.shape, dtype=float) <= limits.MAX_ELEMENTS)
    return isinstance(leaf, np.ndarray | str)


def _text(value: Value) -> str:
    if not isinstance(value, str):
        raise TypeError("it is no text")
    return value


def _for_octave(value: object) -> Value:
    if isinstance(value, list):
        return cell(value, (1, len(value)))
    return value if isinstance(value, str) else np.array([[value]], float)
