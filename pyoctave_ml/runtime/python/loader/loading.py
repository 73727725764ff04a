"""Loading one function, and saying how it differs from what an import would give."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...protocol.problems import LoadError
from .context import EVERYWHERE, SEED, SIBLINGS, library_state
from .effects import Mark
from .errors import place
from .project import File, Project
from .running import Run, extend_path


class Loaded(NamedTuple):
    function: Callable[..., Any]
    departures: tuple[str, ...]


_project = functools.cache(Project)
# A file's functions share its globals, unless loading one of them left traces.
_reusable: dict[File, Run] = {}


def load_function(
    file: Path, name: str, root: Path, search: Sequence[Path] = (), copies: Path | None = None
) -> Callable[..., Any]:
    """Load one function. Its imports are looked for beside it, in `search`, and up to `root`.

    With `copies`, the code is read from the real files but sees only their paths in that mirror.
    """
    return _loaded(file, name, root, search, copies).function


def departures(
    file: Path, name: str, root: Path, search: Sequence[Path] = (), copies: Path | None = None
) -> list[str]:
    """How the function that `load_function` gives may differ from what an import would give.

    Each clause starts with "it ". For a notebook, the yardstick is running all of its cells.
    """
    return list(_loaded(file, name, root, search, copies).departures)


def _loaded(
    file: Path, name: str, root: Path, search: Sequence[Path], copies: Path | None
) -> Loaded:
    sys.dont_write_bytecode = True
    file, folders = file.resolve(), tuple(each.resolve() for each in search)
    project = _project(
        file.parent, root.resolve(), folders, copies and copies.resolve(), extend_path
    )
    try:
        return _load(project.file(file), name)
    except RecursionError as error:
        raise LoadError(f"{place(file)}: the code is nested too deeply") from error


@functools.cache
def _load(file: File, name: str) -> Loaded:
    run = _reusable.pop(file, None) or Run(file.steps_on_import)
    run.watched |= _depends_on(file, name)
    with run.patches.in_force():
        for package in file.packages:
            run.source(package).load([])
        source = run.source(file)
        function: object = getattr(source.module, name, None)
        source.try_imports_of(name)
        if not callable(function):
            raise LoadError(f"{place(file.path)}: it defines no function {name}")
        _follow_seed(file, run)
    run.departures += _unfollowed(file, run)
    if not (run.departures or run.patches or run.has_traces):
        _reusable[file] = run
    if run.patches:
        function = run.patches.around(function)
    return Loaded(function, tuple(dict.fromkeys(run.departures)))


def _depends_on(file: File, name: str) -> set[str]:
    """The state outside its file that a function may depend on, through any of the user's files."""
    states, seen, pending = {EVERYWHERE}, {(file, name)}, [(file, {name})]
    while pending:
        current, names = pending.pop()
        steps = current.program.needs(names).steps
        words = {word for step in steps for word in step.words}
        for step, asked in steps.items():
            imports = step.imports | step.effects.later_imports
            states |= step.reads_outside | {library_state(each.name) for each in imports}
            for other in current.imported_by(imports):
                states.add(SIBLINGS)
                if new := {word for word in words | asked if (other, word) not in seen}:
                    seen |= {(other, word) for word in new}
                    pending.append((other, new))
    on_import = file.steps_on_import.items()
    if any(file in other.imported_by(step.imports) for step, other in on_import):
        states.add(SIBLINGS)  # A file that imports this one may change it.
    return states


def _follow_seed(file: File, run: Run) -> None:
    """Set the seed that a function would find, unless that takes the script's own draws."""
    random = {
        step: other for step, other in file.steps_on_import.items() if Mark.DRAWS in step.marks
    }
    seeds = [step for step in random if SEED in step.changes]
    if not seeds:
        return
    departure = f"it draws other random numbers than after the seed at {seeds[-1].place}"
    if len(set(random.values())) > 1 and random.keys() & run.steps:
        run.departures.append(departure)
    elif Mark.DRAWS in run.later_marks:
        last = list(random)[-1]
        if last is seeds[-1] and last.is_library_call:
            run.source(random[last]).load([], also=[last])
            run.has_traces = True
        else:
            run.departures.append(departure)


def _unfollowed(file: File, run: Run) -> Iterator[str]:
    """What is skipped although it may matter, since running it would not be safe."""
    marks = run.later_marks.union(*(step.marks for step in run.steps))
    for step in file.steps_on_import:
        if Mark.CHANGES_FOLDER in step.marks and Mark.READS_FILES in marks:
            yield f"it reads files without the change of folder at {step.place}"
        if Mark.MAKES_WARNINGS_ERRORS in step.marks:
            yield f"it runs without turning warnings into errors, as {step.place} does"
        if Mark.IMPORTS_BY_TEXT in step.marks and SIBLINGS in run.watched:
            yield f"it runs without what {step.place} imports by a call"
