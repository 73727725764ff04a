"""Solutions whose verdicts are known, and holding the harness to those verdicts."""

import ast
import importlib
import pkgutil
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pyoctave_ml.files import OCTAVE_REF
from pyoctave_ml.harness import Recording, Report, Settings, check, run_check
from pyoctave_ml.harness.names import plain
from pyoctave_ml.syntax import split_functions
from tests.verdicts import groups
from tests.verdicts.remembering import remembered

SOLUTIONS = Path(__file__).parent / "solutions"

_BROKEN = re.compile(r"NameError|UnboundLocalError|undefined|cannot be loaded")


@dataclass(frozen=True)
class Solution:
    """A .py file, or a .m file of several functions, perhaps with one edit.

    `options` are those of `check`. On seed 0, a `live` solution is checked as a user's would be:
    from its file, against the running reference, with shrinking. Else it meets a recording.
    """

    file: str | Path
    options: Mapping[str, Any] = field(default_factory=dict)
    live: bool = False
    function: str = ""
    what: str = ""
    edit: tuple[str, str] | None = None
    verdict: str = "agree"

    def __str__(self) -> str:
        return ": ".join(filter(None, [str(self.file), self.function, self.what]))

    @property
    def lacks_helper(self) -> bool:
        return self.what == "a missing helper"

    def variants(self, function: str, edits: Mapping[str, tuple[str, str]]) -> list["Solution"]:
        """Right solutions, each one edit away from this."""
        return [replace(self, function=function, what=what, edit=e) for what, e in edits.items()]

    def bugs(self, function: str, edits: Mapping[str, tuple[str, str]]) -> list["Solution"]:
        """Wrong solutions, each one edit away from this."""
        return [replace(each, verdict="differ") for each in self.variants(function, edits)]

    def source(self) -> str:
        """The edit goes into the function if its old text is there, and else into a helper."""
        text = (SOLUTIONS / self.file).read_text("utf-8")
        if not self.edit:
            return text
        old, new = self.edit
        definitions = _definitions(self.file, text)
        own = next((v for k, v in definitions.items() if plain(k) == plain(self.function)), "")
        scope = own if old in own else text
        if scope.count(old) != 1:
            raise ValueError(f"{self}: {old!r} is there {scope.count(old)} times, not once")
        return text.replace(scope, scope.replace(old, new))

    def definitions(self) -> dict[str, str]:
        return _definitions(self.file, self.source())

    def written(self, folder: Path) -> Path:
        """Write the solution as a user would keep it, and return what to check."""
        if Path(self.file).suffix == ".py":
            (folder / "mine.py").write_text(self.source(), "utf-8")
            return folder / "mine.py"
        for name, text in self.definitions().items():
            (folder / f"{name}.m").write_text(text + "\n", "utf-8")
        return folder

    def functions(self) -> dict[str, Any]:
        """The functions of a Python solution, in this process."""
        namespace: dict[str, Any] = {}
        exec(compile(self.source(), str(self.file), "exec"), namespace)
        return {name: namespace[name] for name in self.definitions()}


def _definitions(file: str | Path, text: str) -> dict[str, str]:
    if Path(file).suffix == ".m":
        return {function.header.name: function.text for function in split_functions(text)}
    functions = (node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef))
    return {node.name: ast.get_source_segment(text, node) for node in functions}


@dataclass(frozen=True)
class Group:
    """Solutions that share a reference. `options` choose its cases: a `suite` or a `script`."""

    solutions: Sequence[Solution]
    options: Mapping[str, Any]
    reference: Path | None = None

    def wrong_verdicts(self, seed: int) -> Iterator[str]:
        with remembered(self.reference, seed=seed, **self.options) as (thorough, hasty):
            # With `strict`, our own port gets none of the excuses that contracts make for others.
            if self.reference is None and not (report := check(None, thorough, strict=True)):
                yield f"seed {seed}: the port: expected agree\n{report}"
            for solution in self.solutions:
                solution = replace(solution, live=solution.live and not seed)
                is_hasty = solution.verdict == "differ" and "strict" not in solution.options
                report = self._check(solution, hasty if is_hasty else thorough)
                if is_hasty and report.verdict != "differ":
                    report = self._check(solution, thorough)
                # A solution need not have every function of its suite.
                report.asked = [name for name in report.asked if name not in report.not_checked]
                # An edit that merely breaks the code would differ without proving anything.
                is_broken = any(_BROKEN.search(result.reason) for result in report.results)
                if report.verdict != solution.verdict or is_broken != solution.lacks_helper:
                    yield f"seed {seed}: {solution}: expected {solution.verdict}\n{report}"

    def _check(self, solution: Solution, recording: Recording) -> Report:
        options = {"only": solution.function, "path": OCTAVE_REF, **solution.options}
        if not solution.live and Path(solution.file).suffix == ".py":
            return run_check(solution.functions(), recording, Settings(explain=False, **options))
        with tempfile.TemporaryDirectory() as folder:
            candidate = solution.written(Path(folder))
            if not solution.live:
                return run_check(candidate, recording, Settings(explain=False, **options))
            return check(candidate, self.reference, seed=recording.seed, **self.options, **options)


def group_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(groups.__path__)]


def groups_named(name: str) -> list[Group]:
    return list(importlib.import_module(f"{groups.__name__}.{name}").GROUPS)
