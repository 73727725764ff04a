"""Running watched copies of the files, so that each module learns the kinds of its values."""

import contextlib
import tempfile
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from pyoctave_ml import syntax
from pyoctave_ml.harness.checks import Check
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.reasons import Undecided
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
from pyoctave_ml.translate.porting.planning import script_session
from pyoctave_ml.translate.porting.sources import Source

# For each function: cases that are taken as they are drawn, and the most that the search may try.
DRAWN, FEWEST, SEARCHED = 24, 4, 300
_OTHER_SEED = 2**31 + 1


class Watcher(contextlib.ExitStack):
    """It works in a thread and an Octave of its own, while the caller plans and records.

    Whatever fails here is only not seen, and the final check has the last word.
    """

    def __init__(self, folder: Path, files: Sequence[Source], settings: Settings) -> None:
        super().__init__()
        self._settings, self._jobs = settings, list[tuple[str, Future[None]]]()
        self._cases: list[tuple[Source, str, list[Case]]] = []
        with contextlib.ExitStack() as stack:
            scratch = tempfile.TemporaryDirectory(prefix="pyoctave-ml-", ignore_cleanup_errors=True)
            self._mirror = _Mirror(Path(stack.enter_context(scratch)), folder, files, settings)
            self.push(stack.pop_all())
        self._pool = self.enter_context(ThreadPoolExecutor(1))
        self._sessions = [
            Session("Octave", timeout=settings.timeout, packages=settings.pkg, copies=True)
        ]
        self._is_over = False
        self.callback(self._stop)

    def add_script(self, script: Source) -> None:
        self._jobs.append((script.file.name, self._pool.submit(self._watch_script, script)))

    def add_function(self, source: Source, name: str, checks: Sequence[Check]) -> None:
        for check in checks:
            self._jobs.append((name, self._pool.submit(self._watch_check, source, name, check)))

    def finish(self) -> None:
        """Wait, and tell each module what was seen."""
        for done, (name, job) in enumerate(self._jobs):
            self._settings.progress(f"watching {name}", done, len(self._jobs))
            job.result()
        self._mirror.observer.read(self._mirror.log)
        for source, name, cases in self._cases:
            _add_roles(source, name, cases)

    def _stop(self) -> None:
        self._is_over = True
        self._pool.shutdown(wait=False, cancel_futures=True)
        for session in self._sessions:
            session.close()

    def _script_session(self, copies: ScratchCopy) -> Session:
        self._sessions.append(session := script_session(self._settings, copies))
        if self._is_over:
            session.close()
        return session

    def _watch_script(self, script: Source) -> None:
        mirror, seed = self._mirror, self._settings.seed + 1
        helpers = [*map(mirror.of, mirror.helpers), *mirror.tools]
        capture(mirror.of(script.file), [], helpers, seed, self._script_session)

    def _watch_check(self, source: Source, name: str, check: Check) -> None:
        assert isinstance(check.oracle, Live)
        reference = check.oracle.reference
        (part,) = reference.parts
        assert isinstance(part.function, FileFunction)
        function = replace(part.function, session=self._sessions[0])
        plain, watched = (
            replace(reference, parts=(part._replace(function=each),))
            for each in (function, self._mirror.function(function))
        )
        with contextlib.suppress(Undecided, LoadError), np.errstate(all="ignore"):
            cases = _valid_cases(check, replace(check.oracle, reference=plain))
            watched.run(cases)
            self._cases.append((source, name, cases))


class _Mirror:
    """A copy of the folder with watched files. It is run as a user's own would be."""

    def __init__(
        self, root: Path, folder: Path, files: Sequence[Source], settings: Settings
    ) -> None:
        root = root.resolve()
        self.observer, self.log = Observer(), root / "log"
        self._copy, self._plain = ScratchCopy(root / "copy"), dict[Path, Path]()
        self.tools = (root / "tools", OBSERVER)
        self.tools[0].mkdir()
        text = f"function f = pyoctave_log_file ()\n  f = {octave_literal(str(self.log))};\nend\n"
        syntax.write_source(self.tools[0] / "pyoctave_log_file.m", text)
        self.helpers = [Path(each).resolve() for each in settings.path]
        self._copy.add(folder, whole=any(source.is_script for source in files))
        for home in dict.fromkeys([*self.helpers, *(source.file.parent for source in files)]):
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

    def function(self, function: FileFunction) -> FileFunction:
        """It is `forgetful`, so that its callers' runs do not use up the calls that are watched."""
        assert function.signature.file
        return replace(
            function,
            signature=replace(function.signature, file=self.of(function.signature.file)),
            folders=(*map(self.of, function.folders), *self.tools),
            forgetful=True,
        )


def _valid_cases(check: Check, live: Live) -> list[Case]:
    """Drawn with another seed than the final check's, and then steered to the lines not reached."""
    seed, drawn = live.seed + _OTHER_SEED, min(live.drawn, max(DRAWN // check.cost, FEWEST))
    pool = [case for batch in live.inputs.batches(seed + 1, 2 * live.drawn) for case in batch]
    other = replace(
        live,
        seed=seed,
        drawn=drawn,
        fixed=[*_unlike(live.fixed)[:DRAWN], *_unlike(pool)[: 4 * drawn]],
        budget=min(live.budget, SEARCHED // check.cost),
    )
    with Exploration(replace(check, oracle=other)) as exploration:
        return [each.case for batch in exploration.batches() for each in batch if not each.discard]


def _unlike(cases: Sequence[Case]) -> list[Case]:
    """Two of each mix of scalars, rows, columns and matrices, however seldom it is drawn."""
    alike: dict[object, list[Case]] = {}
    for case in cases:
        shapes = (getattr(value, "shape", ()) for value in case.arguments)
        alike.setdefault(tuple(tuple(min(n, 2) for n in s) for s in shapes), []).append(case)
    return [own[place] for place in (0, 1) for own in alike.values() if place < len(own)]


def _add_roles(source: Source, name: str, cases: Sequence[Case]) -> None:
    """Octave cannot show that a matrix only happened to have one row, or a real to be whole."""
    module = source.module
    functions = [] if source.fault else module.functions
    for function in (each for each in functions if module.name_of(each) == name):
        for place, parameter in enumerate(function.inputs):
            site = site_of(function, getattr(parameter, "name", ""))
            seen = module.observed.kinds.get(site)
            roles = {case.roles[place] for case in cases if place < len(case.roles)}
            was_a_matrix = any(kind.shape is Shape.MATRIX for kind in seen or ())
            if (was_a_matrix or roles.intersection(MATRICES)) and roles.difference(MATRICES):
                module.observed.loose.add(site)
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
