"""`record`: run a reference once, and keep all that later checks will need."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.agreement import Agreement, Tolerance
from pyoctave_ml.harness.contracts import CLASSIFIER, SUITES
from pyoctave_ml.harness.conventions import settle_reference
from pyoctave_ml.harness.functions import FileFunction
from pyoctave_ml.harness.inputs.cases import bulk
from pyoctave_ml.harness.names import padded
from pyoctave_ml.harness.oracle import Live, NotChecked, Recorded, Subject, Trial, Undecided
from pyoctave_ml.harness.planning import Planner, selected
from pyoctave_ml.harness.recording import Recording, digest
from pyoctave_ml.harness.settings import PathLike, Settings
from pyoctave_ml.harness.sides import SOURCE_SUFFIXES, Ambiguous, Side
from pyoctave_ml.worker.signature import Signature

MAX_CASE_ELEMENTS = 100_000


def record(reference: Any = None, output: PathLike | None = None, **options: Any) -> Recording:
    """Record a reference, and write the recording to `output` if that is given.

    The reference and the options are as for `check`.
    """
    settings = Settings(**options)
    if output is not None and Path(output).suffix.lower() in SOURCE_SUFFIXES:
        raise CannotRun(f"{output} is named like source code: call the recording NAME.rec")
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
                recording.checks += [_recorded(s, settings, recording.notes) for s in subjects]
            except NotChecked as why:
                recording.left_out[name] = str(why)
            except (Undecided, Ambiguous) as why:
                recording.undecided[name] = str(why)
        recording.octave_version = side.octave_version
        recording.sources = {path: digest(path) for path in _sources(side, settings)}
    if not recording.checks:
        reasons = (recording.undecided | recording.left_out).items()
        raise CannotRun("nothing to record" + "".join(f"\n  {n}: {why}" for n, why in reasons))
    if output is not None:
        recording.write(output)
    return recording


def _recorded(subject: Subject, settings: Settings, notes: list[str]) -> Subject:
    oracle, name = subject.oracle, subject.signature.name
    assert isinstance(oracle, Live)
    if oracle.reference.language == "Python" and not settings.vectors:
        oracle = settle_reference(subject, oracle)
    trials: list[Trial] = []
    settings.progress(name, 0, oracle.count)
    for batch in oracle.batches():
        kept = [trial for trial in batch if bulk(trial.case.arguments) <= MAX_CASE_ELEMENTS]
        if len(kept) < len(batch):
            notes.append(f"{name}: cases of over {MAX_CASE_ELEMENTS:,} elements are not recorded")
        trials += oracle.measured(kept)
        settings.progress(name, len(trials), oracle.count)
    if subject.agreement.random:
        trials = [t if t.moot else _without_draws(t, subject.agreement) for t in trials]
    if all(trial.moot for trial in trials):
        raise Undecided(
            f"no case was evidence: {trials[0].moot if trials else 'all are too large'}"
        )
    trials = [trial._replace(case=trial.case._replace(recipe=None)) for trial in trials]
    return replace(subject, signature=_with_outputs(subject, trials), oracle=Recorded(trials))


def _with_outputs(subject: Subject, trials: list[Trial]) -> Signature:
    """Python does not name its outputs, but a candidate in Octave must be asked for each."""
    signature = subject.signature
    count = max(len(trial.expected) for trial in trials) - subject.agreement.traced
    usual = SUITES[subject.suite].signature(signature.name).outputs if subject.suite else ()
    return replace(signature, outputs=tuple(padded(signature.outputs or usual, count, "output")))


def _without_draws(trial: Trial, agreement: Agreement) -> Trial:
    """The bytes must not vary, so keep only the shape, and whether the draws kept the rules."""
    own = agreement.judge(trial.case.arguments, trial.expected, trial.expected, None, Tolerance())
    return trial._replace(expected=tuple(map(np.zeros_like, trial.expected)), moot=own.moot)


def _sources(side: Side, settings: Settings) -> list[Path]:
    """The reference's files, the .m files that they could call, and the script."""
    functions = [function for function in side.functions if isinstance(function, FileFunction)]
    files = {function.signature.file for function in functions if function.signature.file}
    for folder in {f for each in functions if each.language == "Octave" for f in each.folders}:
        files |= {*folder.glob("[!.]*.m"), *folder.glob("private/[!.]*.m")}
    if settings.script:
        files.add(Path(settings.script).resolve())
    return sorted(file for file in files if file.is_file())
