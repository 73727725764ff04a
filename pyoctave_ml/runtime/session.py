"""Batches of calls to one language, carried on through hangs and crashes."""

import secrets
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.runtime.lanes import LANE
from pyoctave_ml.runtime.launch import Launcher
from pyoctave_ml.runtime.process import Died, Hung, Process
from pyoctave_ml.runtime.protocol.draws import Draws
from pyoctave_ml.runtime.protocol.outcomes import CallStatus, Outcome, gather
from pyoctave_ml.runtime.protocol.problems import LoadError, Problem
from pyoctave_ml.runtime.protocol.roles import Convention, Roles
from pyoctave_ml.runtime.protocol.signature import Language
from pyoctave_ml.runtime.protocol.values import Arguments, Objective, Sampled, cell
from pyoctave_ml.runtime.protocol.wire import Malformed, pack, unpack
from pyoctave_ml.runtime.scratch import ScratchCopy

# A process replies with what it has after this long, so the deadline bounds one call, not a batch.
SLICE_SECONDS = 0.5
_LOADING_TIMEOUTS = 6


class Target(NamedTuple):
    """A function in a file, and the folders in which its helpers are found.

    `variables` is a packed struct of Octave's globals. A `forgetful` target starts each request
    with its persistent variables cleared. One that `is_watched` gives traces for outputs.
    A call may take `extra_seconds` beyond the session's timeout, unless it is hurried.
    """

    name: str
    file: Path
    folders: tuple[Path, ...]
    variables: bytes = b""
    forgetful: bool = False
    is_watched: bool = False
    extra_seconds: float = 0.0

    @property
    def own_folders(self) -> tuple[Path, ...]:
        """Without a watch's two, which come and go between most requests: the rewritten files
        first, and its runner last. Neither hides a built-in, so Octave need not forget its code."""
        return self.folders[1:-1] if self.is_watched else self.folders


class Call(NamedTuple):
    """Either all the calls of a batch have `draws`, or none."""

    arguments: Arguments
    roles: Roles
    draws: Draws | None = None

    @property
    def is_sampled(self) -> bool:
        """Whether its last argument only says where to call the handles that it returns."""
        return bool(self.arguments) and isinstance(self.arguments[-1], Sampled)


class _Limits(threading.local):
    """Each thread has its own, so that one in a hurry does not cut short another's calls."""

    def __init__(self, timeout: float, patience: int) -> None:
        self.timeout, self.patience, self.is_hurried = timeout, patience, False
        self.seeks_hangs = True


@dataclass
class _Lane:
    """A process, and what it has been given so far."""

    copy: ScratchCopy | None
    process: Process | None = None
    folders: tuple[Path, ...] = ()
    answered: set[Target] = field(default_factory=set)
    loaded: object = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class Session:
    """One side's process for one language. Threads may share it; a lane or a fork has its own."""

    def __init__(
        self,
        language: Language,
        *,
        timeout: float,
        patience: int = 3,
        packages: Sequence[str] = (),
        launcher: Launcher | None = None,
        copies: bool | ScratchCopy = False,
    ) -> None:
        """A batch is given up after `patience` hangs or crashes.

        With `copies`, code runs on a copy of its folders: that one, or a new one in each process.
        """
        self._given_copy = copies if isinstance(copies, ScratchCopy) else None
        self._makes_copies = copies is True
        self.departures: dict[tuple[Path, str], list[str]] = {}
        self.language, self._limits = language, _Limits(timeout, patience)
        self._packages, self._launcher = tuple(packages), launcher or Launcher()
        self._lanes: dict[int, _Lane] = {}
        self._closed = False
        self.version = ""

    @property
    def _lane(self) -> _Lane:
        return self._lanes.setdefault(LANE.get(), _Lane(self._given_copy))

    @property
    def copy(self) -> ScratchCopy | None:
        return self._lane.copy

    @property
    def timeout(self) -> float:
        return self._limits.timeout

    def start(self) -> Process:
        """Start the process if there is none, without waiting for it."""
        if self._closed:
            raise CannotRun("the session is closed")
        lane = self._lane
        if lane.process is None or not lane.process.alive:
            if lane.process is not None:
                lane.process.close()
            lane.process, lane.folders = self._launcher.start(self.language, self._packages), ()
            if self._makes_copies:
                lane.copy = self._new_copy(lane.process.scratch / f"copy-{secrets.token_hex(4)}")
        return lane.process

    def _new_copy(self, root: Path) -> ScratchCopy:
        if self.language == "Python":
            return ScratchCopy(root)
        from pyoctave_ml.runtime.octave.runnable import RunnableCopy  # It reads .m files.

        return RunnableCopy(root)

    @contextmanager
    def hurried(self, timeout: float, *, seeks_hangs: bool = True) -> Iterator[None]:
        """Give up early, on calls that are only experiments.

        Unless it `seeks_hangs`, one hang is the outcome of every call, which saves a second wait.
        """
        limits = self._limits
        usual = vars(limits).copy()
        limits.timeout, limits.patience = min(timeout, limits.timeout), 1
        limits.is_hurried, limits.seeks_hangs = True, seeks_hangs
        try:
            yield
        finally:
            vars(limits).update(usual)

    def close(self, *, is_spoilt: bool = False) -> None:
        """Give each process back, or kill it if it is still at work. An Octave that `is_spoilt` by
        what it ran serves nobody else."""
        self._closed = True
        for lane in list(self._lanes.values()):
            if lane.process is None:
                continue
            if lane.lock.locked() or not lane.process.alive:
                lane.process.close()
            else:
                if is_spoilt:
                    lane.process.restart()
                if self._makes_copies and lane.copy:
                    shutil.rmtree(lane.copy.root, ignore_errors=True)
                self._launcher.release(lane.process, self.language, self._packages)
            lane.process = None

    def run(
        self, target: Target, calls: Sequence[Call], nout: int, convention: Convention
    ) -> list[Outcome]:
        """Return one outcome for each call."""
        outcomes: list[Outcome] = []
        lane, failures, one_by_one = self._lane, 0, False
        with lane.lock:
            while len(outcomes) < len(calls) and failures < self._limits.patience:
                # A failure loses its batch, so the first call goes alone, and so do the suspects.
                alone = one_by_one or target not in lane.answered
                batch = calls[len(outcomes) : len(outcomes) + 1 if alone else None]
                try:
                    outcomes += self._ask(target, batch, nout, convention)
                    lane.answered.add(target)
                except (Hung, Died) as error:
                    if isinstance(error, Hung) and not self._limits.seeks_hangs:
                        return [self._failure(target, error)] * len(calls)
                    # A process that dies at once may have been killed while it was idle.
                    was_idle = isinstance(error, Died) and not (outcomes or one_by_one)
                    one_by_one = len(batch) > 1 or was_idle
                    if not one_by_one:
                        failures += 1
                        outcomes.append(self._failure(target, error))
        return outcomes + [Outcome(CallStatus.NOT_RUN)] * (len(calls) - len(outcomes))

    def _seconds_for(self, target: Target) -> float:
        return self.timeout + (0 if self._limits.is_hurried else target.extra_seconds)

    def _failure(self, target: Target, error: Exception) -> Outcome:
        if isinstance(error, Hung):
            message = f"no answer in {self._seconds_for(target):g} s"
            return Outcome(CallStatus.TIMED_OUT, message=message)
        return Outcome(CallStatus.CRASHED, message=str(error))

    def _ask(
        self, target: Target, calls: Sequence[Call], nout: int, convention: Convention
    ) -> list[Outcome]:
        lane, process = self._lane, self.start()
        file, folders = self._copied(target)
        self.version = process.greeting()
        token = secrets.token_hex(8)
        request = {
            "token": token,
            "name": target.name,
            "file": str(file),
            "folders": cell(map(str, folders), (1, -1)),
            "copies": str(lane.copy.root) if lane.copy else "",
            "slice": np.array([[SLICE_SECONDS]]),
        }
        if self.language == "Python":
            request |= convention._asdict() | {
                "watched": np.array([[target.is_watched]], float),
                "roles": ",".join("".join(call.roles) for call in calls),
            }
        else:
            first = calls[0].arguments[:1]
            is_same_code = target.own_folders == lane.folders
            traced = any(isinstance(f, Objective) and f.kind == "scripted" for f in first)
            request |= {
                "counts": np.array([[len(call.arguments) for call in calls]], float),
                "nout": np.array([[nout]], float),
                "traced": np.array([[traced]], float),
                "sampled": np.array([[call.is_sampled for call in calls]], float),
                "fresh": np.array([[target.forgetful or not is_same_code]], float),
                "variables": unpack(target.variables)[0] if target.variables else {},
                "packages": cell(self._packages, (1, -1)),
            }
        if calls[0].draws:
            request["draws"] = cell(
                (call.draws.to_value() for call in calls if call.draws), (1, -1)
            )
        lane.folders = target.own_folders
        if self.language == "Python" and (process, file, target.name) != lane.loaded:
            # Importing may take longer than a call may. The call itself tells of any error.
            loading = pack([request | {"only_loads": np.ones((1, 1))}])
            process.ask(loading, _LOADING_TIMEOUTS * self.timeout)
            lane.loaded = process, file, target.name
        packed = pack([request, *(value for call in calls for value in call.arguments)])
        reply = process.ask(packed, self._seconds_for(target) + SLICE_SECONDS)
        try:
            echo, kind, said, package, *values = unpack(reply)
            problem, outcomes = (Problem(kind), []) if kind else (None, gather(values))
            if echo != token or not (kind or 0 < len(outcomes) <= len(calls)):
                raise Malformed("it answers another request")
        except (ValueError, IndexError, AttributeError, TypeError) as error:
            process.close()
            raise Died(f"the process sent a damaged reply: {error}") from None
        if problem:
            raise LoadError(self._with_real_paths(str(said)[:2000]), problem, str(package)[:100])
        self.departures[target.file, target.name] = str(said)[:2000].splitlines()
        return [
            outcome._replace(message=self._with_real_paths(outcome.message))
            if outcome.message
            else outcome
            for outcome in outcomes
        ]

    def _copied(self, target: Target) -> tuple[Path, Sequence[Path]]:
        """The paths to send. The Python worker reads the real code, and shows it only the copy."""
        if (copy := self.copy) is None:
            return target.file, target.folders
        for folder in (*target.folders, target.file.parent):
            copy.add(folder)
        if self.language == "Python":
            return target.file, target.folders
        return copy.of(target.file), [copy.of(folder) for folder in target.folders]

    def _with_real_paths(self, message: str) -> str:
        return self.copy.in_users_terms(message) if self.copy else message
