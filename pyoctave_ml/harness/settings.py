"""The options of a check."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.configuration import Options, read_configuration
from pyoctave_ml.harness.names import plain
from pyoctave_ml.runtime.launch import Launcher
from pyoctave_ml.runtime.protocol.roles import Vectors

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

PathLike = str | os.PathLike[str]
Names = str | Sequence[str]
Progress = Callable[[str, int, int], None]
GivenInputs: TypeAlias = (
    "str | SearchStrategy[object] | Mapping[str, GivenInputs] | Sequence[GivenInputs]"
)

_LISTS = ("only", "skip", "mapping", "zero_based", "row_major", "path", "pkg")
_WITH_COMMAS = ("only", "skip", "zero_based", "pkg")
_ADDED_UP = ("skip", "mapping", "zero_based", "row_major", "path", "pkg")
_DAY = 86400


@dataclass(frozen=True)
class Settings:
    """The keywords of `check`, each list as a tuple, and after them those for front ends.

    `exhaustive` judges every case and output even after a difference. `lenient` waives a difference
    where the reference has NaN or Inf. If `declarations_are_optional`, the port is also tried
    without `zero_based` and `row_major`. `launcher` starts the port's processes, and `explain`
    tries the usual causes. `functions` has the options that pyproject.toml gives for one function.
    """

    script: PathLike | None = None
    inputs: GivenInputs | None = None
    suite: str | None = None
    only: Sequence[str] = ()
    skip: Sequence[str] = ()
    cases: int | None = None
    seed: int = 0
    mapping: Sequence[str] = ()
    vectors: Vectors | None = None
    zero_based: Sequence[str] = ()
    row_major: Sequence[str] = ()
    strict: bool = False
    rtol: float | None = None
    atol: float | None = None
    path: Sequence[PathLike] = ()
    pkg: Sequence[str] = ()
    timeout: float = 10.0
    progress: Progress = lambda name, done, total: None
    on_result: Callable[..., None] = lambda result: None
    exhaustive: bool = False
    lenient: bool = False
    declarations_are_optional: bool = False
    launcher: Launcher = field(default_factory=Launcher)
    explain: bool = True
    functions: Mapping[str, Options] = field(default_factory=dict)
    infers_inputs: bool = True  # Whether a function that is given none may supply its own.
    # It is told of each batch, as (result, judge, port, case results), and says whether to stop.
    observer: Callable[..., bool] = lambda *batch: False

    @classmethod
    def among(cls, parameters: Mapping[str, Any], folder: Path) -> Self:
        """Pick out those of a function's parameters that are settings, and are given. The rest come
        from the folder's pyproject.toml."""
        names = {each.name for each in fields(cls)}
        given = {k: v for k, v in parameters.items() if k in names and v not in (None, (), [])}
        written, own = read_configuration(folder, cls), cls(**given)
        options: dict[str, Any] = dict(written.whole_run)
        if "only" in given:
            options.pop("skip", None)
        added = {name: (*options.get(name, ()), *getattr(own, name)) for name in _ADDED_UP}
        functions = {
            function: {k: v for k, v in table.items() if k in _ADDED_UP or k not in given}
            for function, table in written.functions.items()
        }
        options |= given | added
        return cls(**options, functions=functions)

    def for_function(self, name: str) -> Self:
        """The settings that hold for one function of the reference."""
        table = self._table(name)
        for key in table.keys() & _ADDED_UP:
            table[key] = (*table[key], *getattr(self, key))  # A later mapping replaces an earlier.
        return replace(self, **table) if table else self

    def inputs_for(self, names: Sequence[str]) -> GivenInputs | None:
        """The inputs for the whole run, and those of these functions alone."""
        own = [spec for name in names for spec in self._table(name).get("inputs", ())]
        if not own:
            return self.inputs
        return own if self.inputs is None else [self.inputs, own]

    def _table(self, name: str) -> dict[str, Any]:
        tables = (table for key, table in self.functions.items() if plain(key) == plain(name))
        return dict(next(tables, {}))

    def misspelt_functions(self, names: Sequence[str]) -> list[str]:
        """One file may serve several references, so only a near miss is worth a note."""
        return [
            f"pyproject.toml has options for {written}: did you mean {close}?"
            for written in self.functions
            if plain(written) not in map(plain, names)
            for close in get_close_matches(written, names, n=1, cutoff=0.85)
        ]

    def request(self) -> dict[str, object]:
        """What was asked of a recording, as far as it can be written down."""
        inputs = [self.inputs] if isinstance(self.inputs, str) else self.inputs
        text = json.dumps([] if inputs is None else inputs, default=lambda strategy: "a strategy")
        own = {
            f"{function}.{key}": json.dumps(table[key])
            for function, table in self.functions.items()
            for key in ("cases", "inputs")
            if key in table
        }
        return {"cases": self.cases, "seed": self.seed, "suite": self.suite, "inputs": text, **own}

    def __post_init__(self) -> None:
        for name in _LISTS:
            object.__setattr__(self, name, _as_tuple(getattr(self, name), name in _WITH_COMMAS))
        if isinstance(self.inputs, Sized) and len(self.inputs) == 0:
            object.__setattr__(self, "inputs", None)  # Hypothesis warns if a strategy is tested so.
        if self.vectors:
            object.__setattr__(self, "vectors", self.vectors.lower().replace("-", "").rstrip("s"))
        if self.suite:
            object.__setattr__(self, "suite", self.suite.lower())
        if self.cases is not None and self.cases < 1:
            raise CannotRun("--cases must be 1 or more: checking nothing is never a pass")
        if self.seed < 0:
            raise CannotRun("--seed must be 0 or more")
        if not 0 < self.timeout <= _DAY:
            raise CannotRun("--timeout must be above 0 seconds, and a day at most")
        if self.vectors not in (None, "1d", "column"):
            raise CannotRun("--vectors must be 1d or column")
        for option, tolerance in (("--rtol", self.rtol), ("--atol", self.atol)):
            if not 0 <= (tolerance or 0) < math.inf:
                raise CannotRun(f"{option} must be a finite number, 0 or more")


def _as_tuple(
    given: PathLike | Sequence[PathLike] | Mapping[str, str] | None, splits: bool
) -> tuple[PathLike, ...]:
    if isinstance(given, Mapping):
        given = [f"{key}={value}" for key, value in given.items()]
    items = list(filter(None, [given] if isinstance(given, str | os.PathLike) else given or ()))
    if splits:
        return tuple(filter(None, (part.strip() for i in items for part in str(i).split(","))))
    return tuple(items)
