"""Running watched copies of the files, so that each module learns the kinds of its values."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from pyoctave_ml import syntax
from pyoctave_ml.harness.checks import Check
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.reasons import NotChecked, Undecided
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.search import Exploration
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.runtime.capture import capture
from pyoctave_ml.runtime.functions import FileFunction
from pyoctave_ml.runtime.literals import octave_literal
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.roles import MATRICES, VECTORS, Role
from pyoctave_ml.runtime.scratch import ScratchCopy
from pyoctave_ml.runtime.session import Session
from pyoctave_ml.translate.kinds import Kind, Of, Shape
from pyoctave_ml.translate.observations import site_of
from pyoctave_ml.translate.observing import OBSERVER, Observer
from pyoctave_ml.translate.porting.planning import Group, Plan
from pyoctave_ml.translate.porting.sources import Source, Sources

# For each function: the script's calls, drawn cases, and the most that the search may try.
FIXED, DRAWN, SEARCHED, FEWEST = 4, 40, 300, 4
_OTHER_SEED = 2**31 + 1
_SCRIPT_TIMEOUTS = 12  # Twice what a script is given when it is not watched.


def watch(sources: Sources, files: Sequence[Source], plan: Plan, settings: Settings) -> None:
    """Whatever fails here is only not seen, and the final check has the last word."""
    with tempfile.TemporaryDirectory(prefix="pyoctave-ml-", ignore_cleanup_errors=True) as folder:
        mirror = _Mirror(Path(folder).resolve(), sources.folder, files, settings)
        for script in plan.scripts:
            settings.progress(f"watching {script.file.name}", 0, 1)
            mirror.run_script(script)
        watched: list[tuple[Source, str, list[Case]]] = []
        for group in plan.groups:
            for done, (name, source) in enumerate(group.homes.items()):
                settings.progress(f"watching {name}", done, len(group.homes))
                watched.append((source, name, list(_watch_function(group, name, mirror))))
        mirror.observer.read(mirror.log)
    for source, name, cases in watched:
        _add_roles(source, name, cases)


class _Mirror:
    """A copy of the folder with watched files. It is run as a user's own would be."""

    def __init__(
        self, root: Path, folder: Path, files: Sequence[Source], settings: Settings
    ) -> None:
        self.observer, self.log, self._settings = Observer(), root / "log", settings
        self._copy, self._plain = ScratchCopy(root / "copy"), dict[Path, Path]()
        self._tools = (root / "tools", OBSERVER)
        self._tools[0].mkdir()
        text = f"function f = pyoctave_log_file ()\n  f = {octave_literal(str(self.log))};\nend\n"
        syntax.write_source(self._tools[0] / "pyoctave_log_file.m", text)
        self._helpers = [Path(each).resolve() for each in settings.path]
        self._copy.add(folder, whole=any(source.is_script for source in files))
        for home in dict.fromkeys([*self._helpers, *(source.file.parent for source in files)]):
            self._copy.add(home)
        for source in (source for source in files if not source.fault):
            self._write(source)

    def _write(self, source: Source) -> None:
        file, module = self._copy.of(source.file), source.module
        try:
            text = self.observer.watched(module.text, module.observed)
        except RecursionError:
            return
        if file.suffix != ".m":
            file.unlink(missing_ok=True)
            if (file := file.with_suffix(".m")).exists():
                file = file.with_stem(f"{file.stem}_{source.file.suffix[1:]}")
        self._plain[source.file] = file
        syntax.write_source(file, text)

    def of(self, path: Path) -> Path:
        if outer := syntax.outer_file(path):
            return syntax.inner_folder(self.of(outer))
        if syntax.outer_file(path.parent):
            return self.of(path.parent) / path.name
        if path.is_dir():
            self._copy.add(path)
        return self._plain.get(path) or self._copy.of(path)

    def run_script(self, script: Source) -> None:
        settings = self._settings
        timeout = _SCRIPT_TIMEOUTS * settings.timeout
        session = partial(Session, "Octave", timeout=timeout, packages=settings.pkg)
        helpers = [*map(self.of, self._helpers), *self._tools]
        capture(self.of(script.file), [], helpers, settings.seed + 1, session)

    def function(self, function: FileFunction, session: Session) -> FileFunction:
        """It is `forgetful`, so that its callers' runs do not use up the calls that are watched."""
        assert function.signature.file
        return replace(
            function,
            signature=replace(function.signature, file=self.of(function.signature.file)),
            folders=(*map(self.of, function.folders), *self._tools),
            session=session,
            forgetful=True,
        )


def _watch_function(group: Group, name: str, mirror: _Mirror) -> Iterator[Case]:
    with contextlib.suppress(NotChecked, Undecided, LoadError):
        for check in group.checks_of(name):
            assert isinstance(check.oracle, Live)
            reference, cases = check.oracle.reference, _valid_cases(check, check.oracle)
            (part,) = reference.parts
            assert isinstance(part.function, FileFunction)
            function = mirror.function(part.function, group.side.session("Octave"))
            replace(reference, parts=(part._replace(function=function),)).run(cases)
            yield from cases


def _valid_cases(check: Check, live: Live) -> list[Case]:
    """Drawn with another seed than the final check's, and then steered to the lines not reached."""
    drawn = min(live.drawn, max(DRAWN // check.cost, FEWEST))
    other = replace(
        live,
        seed=live.seed + _OTHER_SEED,
        drawn=drawn,
        fixed=live.fixed[:FIXED] if drawn else live.fixed[:DRAWN],
        budget=min(live.budget, SEARCHED // check.cost),
    )
    with Exploration(replace(check, oracle=other)) as exploration:
        return [each.case for batch in exploration.batches() for each in batch if not each.discard]


def _add_roles(source: Source, name: str, cases: Sequence[Case]) -> None:
    """Octave cannot show that a matrix only happened to have one row, or a real to be whole."""
    module = source.module
    functions = [] if source.fault else module.functions
    for function in (each for each in functions if module.name_of(each) == name):
        for place, parameter in enumerate(function.inputs):
            seen = module.observed.kinds.get(site_of(function, getattr(parameter, "name", "")))
            roles = {case.roles[place] for case in cases if place < len(case.roles)}
            if seen:
                seen |= {_in_role(kind, role, seen) for kind in seen for role in roles}


def _in_role(kind: Kind, role: Role, seen: set[Kind]) -> Kind:
    if not kind.is_number or kind.shape is Shape.EMPTY:
        return kind
    if role is Role.SCALAR and kind.of is Of.WHOLE:
        return kind.made_of(Of.DOUBLE)
    if role in MATRICES and kind.shape is not Shape.ARRAY:
        return kind.shaped(Shape.MATRIX)
    is_only_scalar = all(each.is_scalar for each in seen)
    return kind.shaped(Shape.COLUMN) if role in VECTORS and is_only_scalar else kind
