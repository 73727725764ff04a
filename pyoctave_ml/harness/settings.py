"""The options of a check."""

import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pyoctave_ml.bridge.launch import Launcher
from pyoctave_ml.errors import CannotRun

PathLike = str | os.PathLike[str]
Progress = Callable[[str, int, int], None]

_LISTS = ("only", "skip", "mapping", "zero_based", "row_major", "path", "pkg")


@dataclass(frozen=True)
class Settings:
    """The keywords of `check` and `record`; docs/checking.md describes each.

    The last four are the grader's: `exhaustive` runs every case even after a difference,
    `lenient` takes a case where the reference has NaN or Inf as no evidence, `launcher` starts the
    candidate's processes, and `explain` tries the usual causes.
    """

    cases: int | None = None
    seed: int = 0
    suite: str | None = None
    script: PathLike | None = None
    inputs: Any = None
    only: Sequence[str] = ()
    skip: Sequence[str] = ()
    mapping: Sequence[str] = ()
    vectors: str | None = None
    strict: bool = False
    rtol: float | None = None
    atol: float | None = None
    zero_based: Sequence[str] = ()
    row_major: Sequence[str] = ()
    path: Sequence[PathLike] = ()
    pkg: Sequence[str] = ()
    timeout: float = 10.0
    progress: Progress = lambda name, done, total: None
    exhaustive: bool = False
    lenient: bool = False
    launcher: Launcher = field(default_factory=Launcher)
    explain: bool = True

    def request(self) -> dict[str, Any]:
        """What was asked of a recording, as far as it can be written down."""
        inputs = [self.inputs] if isinstance(self.inputs, str) else self.inputs or []
        text = json.dumps(inputs, default=lambda strategy: "a strategy")
        return {"cases": self.cases, "seed": self.seed, "suite": self.suite, "inputs": text}

    def __post_init__(self) -> None:
        for name in _LISTS:
            value = getattr(self, name) or ()
            if isinstance(value, dict):
                value = [f"{key}={item}" for key, item in value.items()]
            items = [value] if isinstance(value, str | os.PathLike) else value
            if name in ("only", "skip", "zero_based", "pkg"):
                items = [
                    part.strip() for item in items for part in str(item).split(",") if part.strip()
                ]
            object.__setattr__(self, name, tuple(items))
        if self.vectors:
            object.__setattr__(self, "vectors", self.vectors.lower().replace("-", "").rstrip("s"))
        if self.suite:
            object.__setattr__(self, "suite", self.suite.lower())
        for valid, demand in (
            (
                self.cases is None or self.cases >= 1,
                "--cases must be 1 or more: checking nothing is never a pass",
            ),
            (self.seed >= 0, "--seed must be 0 or more"),
            (0 < self.timeout <= 86400, "--timeout must be above 0 seconds, and a day at most"),
            (self.vectors in (None, "1d", "column"), "--vectors must be 1d or column"),
            (0 <= (self.rtol or 0) < float("inf"), "--rtol must be a finite number, 0 or more"),
            (0 <= (self.atol or 0) < float("inf"), "--atol must be a finite number, 0 or more"),
        ):
            if not valid:
                raise CannotRun(demand)
