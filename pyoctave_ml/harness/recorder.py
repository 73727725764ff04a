"""`record`: run a reference once, and keep all that later checks will need."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from pyoctave_ml import syntax
from pyoctave_ml.bridge.mfiles import read_signature
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.contracts import CLASSIFIER, SUITES
from pyoctave_ml.harness.conventions import settle_reference
from pyoctave_ml.harness.functions import FileFunction
from pyoctave_ml.harness.inputs.clues import files_reached
from pyoctave_ml.harness.names import padded
from pyoctave_ml.harness.oracle import Live, NotChecked, Recorded, Subject, Trial, Undecided
from pyoctave_ml.harness.origin import Origin, digest, identity, located
from pyoctave_ml.harness.planning import Planner, selected
from pyoctave_ml.harness.recording import Recording, require_writable
from pyoctave_ml.harness.settings import PathLike, Settings
from pyoctave_ml.harness.sides import SOURCE_SUFFIXES, Ambiguous, Side
from pyoctave_ml.harness.texts import idle_places
from pyoctave_ml.harness.tolerances import clues_of
from pyoctave_ml.worker.signature import Signature
from pyoctave_ml.worker.source import LoadError, outline


def record(reference: Any = None, output: PathLike | None = None, **options: Any) -> Recording:
    """Record a reference, and write the recording to `output` if that is given.

    The reference and the options are as for `check`.
    """
    settings = Settings(**options)
    if output is not None and Path(output).suffix.lower() in SOURCE_SUFFIXES:
        raise CannotRun(f"{output} is named like source code: call the recording NAME.rec")
    if output is not None:
        require_writable(Path(output))
    with Side(reference, settings, is_candidate=False) as side, np.errstate(all="ignore"):
        planner = Planner(side, settings)
        is_default = reference is None and not (settings.suite or settings.only)
        names = selected(CLASSIFIER.names if is_default else planner.names(), settings)
        planner.prepare(names)
        recording = Recording(
            side.label, settings.seed, notes=planner.notes, request=settings.request()
        )
        for name in names:
            try:
                subjects = planner.subjects(name)
                recording.checks += [_recorded(subject, settings) for subject in subjects]
            except NotChecked as why:
                recording.left_out[name] = str(why)
            except (Undecided, Ambiguous) as why:
                recording.undecided[name] = str(why)
        recording.octave_version = side.octave_version
        recording.origin = _origin(planner, settings)
    if not recording.checks:
        reasons = (recording.undecided | recording.left_out).items()
        raise CannotRun("nothing to record" + "".join(f"\n  {n}: {why}" for n, why in reasons))
    if output is not None:
        recording.write(output)
    return recording


def _recorded(subject: Subject, settings: Settings) -> Subject:
    oracle, name = subject.oracle, subject.signature.name
    assert isinstance(oracle, Live)
    if oracle.reference.language == "Python" and not settings.vectors:
        oracle = settle_reference(subject, oracle)
    trials: list[Trial] = []
    settings.progress(name, 0, oracle.count)
    for batch in oracle.batches():
        trials += oracle.measured(batch)
        settings.progress(name, len(trials), oracle.count)
    if subject.agreement.random:  # The bytes must not vary, so only the shapes are kept.
        trials = [t._replace(expected=tuple(map(np.zeros_like, t.expected))) for t in trials]
    if all(trial.moot for trial in trials):
        raise Undecided(f"no case was evidence: {trials[0].moot}")
    trials = [trial._replace(case=trial.case._replace(recipe=None)) for trial in trials]
    idle = idle_places(oracle.reference, trials, clues_of(oracle.reference).strings)
    signature = _with_outputs(subject, trials)
    return replace(subject, signature=signature, oracle=Recorded(trials), idle_text=idle)


def _with_outputs(subject: Subject, trials: list[Trial]) -> Signature:
    """Python does not name its outputs, but a candidate in Octave must be asked for each."""
    signature = subject.signature
    count = max(len(trial.expected) for trial in trials) - subject.agreement.traced
    usual = SUITES[subject.suite].signature(signature.name).outputs if subject.suite else ()
    return replace(signature, outputs=tuple(padded(signature.outputs or usual, count, "output")))


def _origin(planner: Planner, settings: Settings) -> Origin:
    reference = identity(planner.reference.source)
    sources = {path: digest(path) for path in _sources(planner, settings)}
    origin = Origin(reference, located(settings.script), sources)
    if isinstance(reference, Path) and not (settings.only or settings.suite):
        origin.neighbours = sorted(file.name for file in reference.glob("*.m"))
    return origin


def _sources(planner: Planner, settings: Settings) -> list[Path]:
    """The reference's files, all that they could call or load, and the script."""
    functions = [f for f in planner.reference.functions if isinstance(f, FileFunction)]
    files = {function.signature.file for function in functions if function.signature.file}
    folders = [f for each in functions if each.language == "Octave" for f in each.folders]
    folders += [folder for calls in planner.capture.calls.values() for folder in calls.folders]
    folders = list(dict.fromkeys(folders))
    for folder in folders:
        for pattern in ("[!.]*.m", "private/[!.]*.m", "@*/[!.]*.m"):
            files |= {f for f in folder.glob(pattern) if f.is_file() and read_signature(f)}
    code = files_reached([file for file in files if file.suffix == ".m"], folders)
    names = {name for file in code for name in syntax.strings_written(syntax.read_source(file))}
    names = {PurePath(name).name for name in names} | {f"{name}.mat" for name in names}
    nearby = (file for folder in folders for file in (*folder.glob("*"), *folder.glob("[!.]*/*")))
    data = [file for file in nearby if file.name in names and file.is_file()]
    script = files_reached(filter(None, [located(settings.script)]), folders)
    python = _with_imports(
        [file for file in files if file.suffix != ".m"], planner.reference.helpers
    )
    return sorted({*files, *code, *script, *data, *python})


def _with_imports(files: list[Path], helpers: Sequence[Path]) -> list[Path]:
    """These Python files, and those beside them that they import."""
    for file in files:
        with contextlib.suppress(LoadError):
            for name, folder in product(outline(file).imports, (file.parent, *helpers)):
                found = [*folder.glob(f"{name}.py"), *folder.glob(f"{name}/**/*.py")]
                files += [other for other in found if other not in files]
    return files
