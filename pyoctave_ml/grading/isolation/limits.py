"""One submission's processes, and the time and reply size that one function may use."""

import math
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pyoctave_ml.grading.isolation.runtimes import runtime
from pyoctave_ml.grading.isolation.sandbox import Isolation
from pyoctave_ml.runtime.launch import Launcher
from pyoctave_ml.runtime.process import Died, Hung, Process
from pyoctave_ml.runtime.protocol.signature import Language
from pyoctave_ml.runtime.protocol.values import Value
from pyoctave_ml.runtime.protocol.wire import (
    HANDLE,
    OBJECTIVE,
    OPAQUE,
    SAMPLED,
    Malformed,
    pack,
    unpack,
)

# One function's calls may take this many timeouts together.
TIMEOUTS_IN_ALL = 6
# Its replies may hold this many elements, and this many times what the solution returned: a port is
# run under several conventions, and again in the search for a cause.
SPARE_ELEMENTS, TIMES_EXPECTED = 4_000_000, 32
_ELEMENTS_A_VALUE, _MAX_DIMENSIONS = 20, 16
_SHAPELESS = (OPAQUE, HANDLE, SAMPLED)


def size_of(values: Sequence[Value]) -> int:
    """What it takes to hold and compare these values, in elements."""
    return _measure(pack(values), math.inf)


def _measure(packed: bytes, limit: float) -> int:
    """A few bytes can stand for a vast sparse or empty array, so shapes count, not bytes."""
    total = 0

    def vet(code: int, shape: tuple[int, ...]) -> None:
        nonlocal total
        total += _ELEMENTS_A_VALUE + math.prod(max(size, 1) for size in shape)
        if total > limit:
            raise ValueError("it returns far more data than the solution does")
        if code == OBJECTIVE or not (0 < len(shape) <= _MAX_DIMENSIONS or code in _SHAPELESS):
            raise ValueError("the process sent a damaged reply")

    unpack(packed, vet)
    return total


@dataclass
class Budget:
    seconds: float
    elements: int
    has_hung: bool = False

    @classmethod
    def of(cls, timeout: float, expected: int) -> Self:
        return cls(TIMEOUTS_IN_ALL * timeout, SPARE_ELEMENTS + TIMES_EXPECTED * expected)


class SandboxLauncher(Launcher):
    """Starts the processes of one staged submission. None of them ever serves another."""

    def __init__(
        self, isolation: Isolation, stage: Path, largest: int, assigned: Collection[str]
    ) -> None:
        """`largest` is the size_of of the most that the solution returned for one function.

        `assigned` names the functions that the submission must write for itself.
        """
        self.isolation, self.stage, self._assigned = isolation, stage, assigned
        self.budget = Budget.of(0, largest)
        self._max_reply = 4 * self.budget.elements
        self._kept: dict[str, Process] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._kept.values():
            process.close()

    def start(self, language: Language, packages: tuple[str, ...] = ()) -> Process:
        if language not in self._kept or not self._kept[language].alive:
            runner = runtime(language, self.isolation.python)
            command = runner.command(self.stage / language, self._assigned)
            self._kept[language] = _LimitedProcess(
                lambda scratch: self.isolation.launch(runner, command, self.stage, scratch),
                self._max_reply,
                lambda: self.budget,
            )
        return self._kept[language]

    def release(self, process: Process, language: Language, packages: tuple[str, ...] = ()) -> None:
        """The submission's next function is given the same process."""


class _LimitedProcess(Process):
    def __init__(
        self,
        launch: Callable[[Path], tuple[Sequence[str], Mapping[str, str]]],
        max_reply: int,
        budget: Callable[[], Budget],
    ) -> None:
        super().__init__(launch, max_reply)
        self._budget = budget

    def ask(self, request: bytes, seconds: float) -> bytes:
        budget = self._budget()
        if budget.seconds <= 0:
            raise Hung("the time for all cases is used up")
        self.greeting()
        began = time.monotonic()
        try:
            reply = super().ask(request, min(seconds, budget.seconds))
        except Hung:
            budget.has_hung = True
            raise
        finally:
            budget.seconds -= time.monotonic() - began
        try:
            # Half is kept back, so that a broadcast under one convention cannot starve the next.
            budget.elements -= _measure(reply, budget.elements / 2)
        except (Malformed, ArithmeticError) as error:
            self.close()
            raise Died(str(error)) from None
        return reply
