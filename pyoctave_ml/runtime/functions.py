"""A function of either language, which takes a batch of calls and returns their outcomes."""

import contextlib
import inspect
import io
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Protocol, Self

import numpy as np

from pyoctave_ml.runtime.protocol.outcomes import CallStatus, Outcome
from pyoctave_ml.runtime.protocol.roles import Convention
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.protocol.values import Arguments
from pyoctave_ml.runtime.protocol.wire import pack
from pyoctave_ml.runtime.python.calls import call
from pyoctave_ml.runtime.python.draws import with_draws
from pyoctave_ml.runtime.python.watching import Watcher
from pyoctave_ml.runtime.session import Call, Session, Target
from pyoctave_ml.runtime.timer import ticking


class Function(Protocol):
    @property
    def signature(self) -> Signature: ...

    def run(self, calls: Sequence[Call], nout: int, convention: Convention) -> list[Outcome]: ...

    def departures(self) -> list[str]:
        """How the function that has run differs from the one that an import would give."""

    def preamble(self) -> str:
        """The line that makes the function available in its own language."""


@dataclass(frozen=True)
class FileFunction:
    """A function in a .m file, a .py file or a notebook, run in another process.

    `known` has the outputs of calls that are too slow to repeat, by their packed arguments.
    """

    signature: Signature
    folders: tuple[Path, ...]
    session: Session
    variables: bytes = b""
    forgetful: bool = False
    is_watched: bool = False
    extra_seconds: float = 0.0
    known: Mapping[bytes, Arguments] = field(default_factory=dict, compare=False)

    def run(self, calls: Sequence[Call], nout: int, convention: Convention) -> list[Outcome]:
        if not self.known:
            return self._run(calls, nout, convention)
        found = [() if call.draws else self.known.get(pack(call.arguments), ()) for call in calls]
        unknown = [call for call, outputs in zip(calls, found, strict=True) if len(outputs) != nout]
        rest = iter(self._run(unknown, nout, convention))
        return [Outcome(CallStatus.RETURNED, o) if len(o) == nout else next(rest) for o in found]

    def _run(self, calls: Sequence[Call], nout: int, convention: Convention) -> list[Outcome]:
        assert self.signature.file
        target = Target(
            self.signature.name,
            self.signature.file,
            self.folders,
            self.variables,
            self.forgetful,
            self.is_watched,
            self.extra_seconds,
        )
        return self.session.run(target, calls, nout, convention)

    def departures(self) -> list[str]:
        assert self.signature.file
        return self.session.departures.get((self.signature.file, self.signature.name), [])

    def preamble(self) -> str:
        name, folders = self.signature.name, [str(folder) for folder in self.folders]
        if self.signature.language == "Octave":
            from pyoctave_ml.runtime.octave.layout import preamble  # It reads .m files.

            return preamble(self.signature, self.folders)
        file = self.signature.file
        folders = [] if file and self.folders == (file.parent,) else folders
        arguments = ", ".join(map(repr, [str(file), name, *folders]))
        return f"from pyoctave_ml.harness import load_python; {name} = load_python({arguments})"


class _Overdue(BaseException):
    """Not an `Exception`, so that the code being timed does not swallow it."""


class _Discard(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


@dataclass(frozen=True)
class LiveFunction:
    """A Python callable, run in this process."""

    function: Callable[..., object]
    signature: Signature
    timeout: float
    module: str = ""
    watcher: Watcher | None = None

    @classmethod
    def of(
        cls, function: Callable[..., object], name: str, timeout: float, module: str = ""
    ) -> Self:
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except (TypeError, ValueError):
            parameters = [inspect.Parameter("rest", inspect.Parameter.VAR_POSITIONAL)]
        inputs = tuple(
            "varargin" if parameter.kind is parameter.VAR_POSITIONAL else parameter.name
            for parameter in parameters
            if parameter.kind < parameter.KEYWORD_ONLY
        )
        home = getattr(function, "__module__", None) or ""
        imported = bool(module) and home.partition(".")[0] != module.partition(".")[0]
        return cls(
            function, Signature(name, inputs, (), imported=imported), timeout, module or home
        )

    def run(self, calls: Sequence[Call], nout: int, convention: Convention) -> list[Outcome]:
        outcomes: list[Outcome] = []
        run = self.watcher.call if self.watcher else partial(call, self.function)
        done, since = 0, time.monotonic()

        def mind_the_time() -> None:
            nonlocal done, since
            if len(outcomes) > done:
                done, since = len(outcomes), time.monotonic()
            elif time.monotonic() - since > self.timeout:
                raise _Overdue

        try:
            with (
                contextlib.redirect_stdout(_Discard()),
                warnings.catch_warnings(action="ignore"),
                np.errstate(all="ignore"),
                ticking(self.timeout / 10, mind_the_time),
            ):
                for arguments, roles, draws in calls:
                    once = partial(run, arguments, roles, convention)
                    outcomes.append(with_draws(draws, self.function, once))
        except _Overdue:
            outcomes.append(
                Outcome(CallStatus.TIMED_OUT, message=f"no answer in {self.timeout:g} s")
            )
        return (outcomes + [Outcome(CallStatus.NOT_RUN)] * len(calls))[: len(calls)]

    def departures(self) -> list[str]:
        return []

    def preamble(self) -> str:
        name = self.signature.name
        importable = name.isidentifier() and self.module not in ("", "__main__")
        return f"from {self.module} import {name}" if importable else ""
