"""`check` and `record`, which hand the built-in suites to the engine."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness import scripts
from pyoctave_ml.harness.checker import Reference
from pyoctave_ml.harness.discovery.definitions import SOURCE_SUFFIXES
from pyoctave_ml.harness.discovery.pairing import selected
from pyoctave_ml.harness.discovery.sides import Side, Source, existing
from pyoctave_ml.harness.recording.recording import Recording, require_writable
from pyoctave_ml.harness.report import Report
from pyoctave_ml.harness.report.results import Result
from pyoctave_ml.harness.run import Run
from pyoctave_ml.harness.settings import GivenInputs, Names, PathLike, Progress, Settings
from pyoctave_ml.harness.suites import CATALOGUE
from pyoctave_ml.runtime.protocol.roles import Vectors


def check(
    candidate: Source | None = None,
    against: Source | Recording | None = None,
    *,
    script: PathLike | None = None,
    inputs: GivenInputs | None = None,
    suite: str | None = None,
    only: Names = (),
    skip: Names = (),
    cases: int | None = None,
    seed: int | None = None,
    mapping: Names | Mapping[str, str] = (),
    vectors: Vectors | None = None,
    zero_based: Names = (),
    row_major: Names | Mapping[str, str] = (),
    strict: bool | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    path: PathLike | Sequence[PathLike] = (),
    pkg: Names = (),
    timeout: float | None = None,
    progress: Progress | None = None,
    on_result: Callable[[Result], None] | None = None,
) -> Report:
    """Run a port and its reference on generated inputs, and report whether they agree.

    Options that are not given come from ``[tool.pyoctave-ml]`` in the nearest pyproject.toml.

    Parameters
    ----------
    candidate
        The port: a .py file, a notebook, a .m file, a folder, a module, a callable, or a dict of
        callables by name. By default, this package's own functions.
    against
        The reference: any of those, or a recording. If it is a script, the two are compared
        whole, and the options that name functions name its variables. By default, this
        package's .m files.
    script
        A .m script whose calls are compared, and then varied.
    inputs
        A spec such as ``"X: m x n, y: m x 1"``, a Hypothesis strategy, a dict of those by
        function, or a list of any of these.
    suite
        Built-in inputs and waivers: ``"classifier"``, or ``"ex1"`` to ``"ex8"``.
    only, skip
        The functions to check, or to leave out. By default, all that return something.
    cases, seed
        How many cases to draw for each function, and which.
    mapping
        Other names and argument orders, as in ``"costFunction=loss(X, y, theta)"``.
    vectors
        How Python is given vectors. By default both ways are tried.
    zero_based, row_major
        The arguments and outputs that the port counts from 0, or unrolls by rows.
    strict
        Whether whatever would agree with a mention differs.
    rtol, atol
        A tolerance to replace the default.
    path, pkg
        More folders of helpers, and Octave packages to load.
    timeout
        The seconds allowed for one call; 10 by default.
    progress
        Called with a function's name, the cases done, and the cases in all. Files are checked on
        every core, and it is then called from several threads.
    on_result
        Called with each function's result as it comes, in the report's order.

    Returns
    -------
    Report
        True only if the verdict is "agree". Printed, it is what the command shows.

    Raises
    ------
    CannotRun
        If the check cannot start. The message names the cause.

    Examples
    --------
    >>> import numpy as np
    >>> check({"sigmoid": lambda z: 1 / (1 + np.exp(-z))}).verdict
    'agree'
    >>> report = check({"sigmoid": np.tanh})
    >>> report.verdict, report.results[0].difference.element
    ('differ', 'g')
    """
    settings = Settings.among(locals(), Path())
    if is_recording(against):  # It was made with the file's script and inputs.
        settings = replace(settings, script=script, inputs=inputs)
    return run_check(candidate, against, settings)


def record(
    reference: Source | None = None,
    output: PathLike | None = None,
    *,
    script: PathLike | None = None,
    inputs: GivenInputs | None = None,
    suite: str | None = None,
    only: Names = (),
    skip: Names = (),
    cases: int | None = None,
    seed: int | None = None,
    vectors: Vectors | None = None,
    path: PathLike | Sequence[PathLike] = (),
    pkg: Names = (),
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Recording:
    """Run a reference once, and keep all that later checks need to do without it.

    Parameters
    ----------
    reference
        As ``against`` is for `check`.
    output
        The file to write. It may replace another recording, and nothing else.
    script, inputs, suite, only, skip, cases, seed, vectors, path, pkg, timeout, progress
        As for `check`. The recording holds the data that the script passes.

    Returns
    -------
    Recording
        Pass it, or its file, to `check` as ``against``.

    Examples
    --------
    >>> import numpy as np
    >>> recording = record(only="sigmoid", cases=50)
    >>> check({"sigmoid": np.tanh}, recording).verdict
    'differ'
    """
    return run_record(reference, output, Settings.among(locals(), Path()))


def run_record(reference: Source | None, output: PathLike | None, settings: Settings) -> Recording:
    """`record`, for a front end that keeps its own `Settings`."""
    if output is not None:
        if Path(output).suffix.lower() in SOURCE_SUFFIXES:
            raise CannotRun(f"{output} is named like source code: call the recording NAME.rec")
        require_writable(Path(output))
    recording = _made(reference, settings)
    if output is not None:
        recording.write(output)
    return recording


def run_check(
    candidate: Source | None, against: Source | Recording | None, settings: Settings
) -> Report:
    """`check`, for a front end that keeps its own `Settings`."""
    recording = _recorded(against, settings)
    if recording and scripts.is_of_a_script(recording):
        return check_script(candidate, recording, settings)
    if not recording and (script := scripts.reference_script(against, settings, candidate)):
        return check_script(candidate, script, settings)
    with contextlib.ExitStack() as sides, np.errstate(all="ignore"):
        port = sides.enter_context(Side(candidate, settings, is_port=True))
        reference: Reference | None = recording
        lanes = port.lanes
        if reference is None:
            # Planning reads .m files, so a check against a recording never imports it.
            from pyoctave_ml.harness.reference.planning import Planner

            assert not isinstance(against, Recording)
            side = sides.enter_context(Side(against, settings, is_port=False))
            reference = Planner(side, settings, CATALOGUE)
            lanes = min(lanes, side.lanes)
        return Run(port, reference, settings, CATALOGUE).finish(lanes)


def check_script(candidate: Source | None, script: Path | Recording, settings: Settings) -> Report:
    """Compare two files as whole scripts, whatever functions they define or stand beside."""
    against = existing(script) if isinstance(script, Path) else script
    return scripts.check_script(candidate, against, settings, CATALOGUE)


def recording_of(
    reference: Source | None, settings: Settings, with_points: Sequence[str] = ()
) -> Recording:
    """Record a reference, or read a recording, for the functions that the settings choose.

    Those of the suite that it lacks are noted as left out, and the rest are in the suite's order.
    Of a script, it is for the parts that the settings choose, or else those `with_points`.
    """
    suite, recording = CATALOGUE.named(settings.suite), _recorded(reference, settings)
    if recording is None:
        recording = _made(reference, replace(settings, infers_inputs=False))
    elif recording.stale:
        raise CannotRun(recording.stale)
    elif not scripts.is_of_a_script(recording):
        recording = recording.narrowed(selected(recording.names(), settings, suite))
    if scripts.is_of_a_script(recording):
        return scripts.for_grading(recording, settings, with_points)
    if suite:
        recording.follow(suite, settings)
    return recording


def _made(reference: Source | None, settings: Settings) -> Recording:
    from pyoctave_ml.harness.recording.making import make_recording

    if script := scripts.reference_script(reference, settings):
        return scripts.record_script(script, settings, CATALOGUE)
    with Side(reference, settings, is_port=False) as side, np.errstate(all="ignore"):
        return make_recording(side, settings, CATALOGUE)


def is_recording(against: Source | Recording | None) -> bool:
    if isinstance(against, str | os.PathLike):
        return Path(against).is_file() and Path(against).suffix.lower() not in SOURCE_SUFFIXES
    return isinstance(against, Recording)


def _recorded(against: Source | Recording | None, settings: Settings) -> Recording | None:
    if isinstance(against, str | os.PathLike) and is_recording(against):
        against = Recording.read(against)
    if not isinstance(against, Recording):
        return None
    if settings.script or settings.inputs is not None:
        raise CannotRun("a recording holds its own inputs: leave out --script and --inputs")
    return against
