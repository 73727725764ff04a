"""Timers for Python, Octave and whole commands, and the row that a section yields.

Every timer gives the best of several runs within about `BUDGET`. Longer work runs once.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat, savemat

from pyoctave_ml.files import OCTAVE_REF
from pyoctave_ml.runtime.octave.find import find_octave

BUDGET = 0.4  # Seconds of repeats for one figure.
SHORTEST = 0.002  # Quicker work is timed in batches at least this long.
PATIENCE = 3.0  # Work that takes longer than this is not repeated.


@dataclass(frozen=True)
class Row:
    """One comparison. `target` is the least ratio theirs / ours that is wanted."""

    work: str
    ours: float
    beside: str
    theirs: float
    target: float | None = None
    note: str = ""
    unit: str = "s"  # Or "B", for bytes.

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


def in_python(work: Callable[[], Any], budget: float = BUDGET) -> tuple[float, Any]:
    """Return the seconds that `work()` takes, and its result."""
    best, calls, runs, began = float("inf"), 1, 0, time.perf_counter()
    while True:
        start = time.perf_counter()
        for _ in range(calls):
            result = work()
        took = time.perf_counter() - start
        best, runs = min(best, took / calls), runs + 1
        if took > PATIENCE or (runs >= 3 and time.perf_counter() - began > budget):
            return best, result
        if took < SHORTEST:
            calls *= 2


def in_octave(
    statement: str,
    variables: Mapping[str, Any],
    *,
    setup: str = "",
    folders: Sequence[Path] = (OCTAVE_REF,),
) -> tuple[float, Any]:
    """Return the seconds that an Octave statement takes, and the `result` that it sets, if any.

    Octave times itself, so start-up and transfer do not count. It runs with all BLAS threads and,
    unless the work is long, with one; the better counts. 1-D arrays become columns.
    """
    script = f"""
        addpath({", ".join(_quoted(folder) for folder in folders)});
        load inputs.mat; result = []; {setup};
        best_ = Inf; calls_ = 1; runs_ = 0; began_ = tic;
        do
          start_ = tic;
          for call_ = 1:calls_, {statement}; end
          took_ = toc(start_);
          best_ = min(best_, took_ / calls_); runs_ += 1;
          calls_ *= 1 + (took_ < {SHORTEST});
        until took_ > {PATIENCE} || (runs_ >= 3 && toc(began_) > {BUDGET / 2})
        save -v6 outputs.mat best_ result
    """
    with tempfile.TemporaryDirectory() as scratch:
        doubles = {name: np.asarray(value, dtype=np.float64) for name, value in variables.items()}
        savemat(Path(scratch, "inputs.mat"), doubles, oned_as="column")
        runs = []
        for threads in (os.cpu_count(), 1):
            ask_octave(script, scratch, OPENBLAS_NUM_THREADS=str(threads))
            outputs = loadmat(Path(scratch, "outputs.mat"))
            runs.append((float(outputs["best_"].item()), outputs["result"]))
            if runs[0][0] > 4 * PATIENCE:
                break
    return min(runs, key=lambda run: run[0])


def beside_m_file(
    work: str,
    function: Callable[..., Any],
    *arguments: Any,
    outputs: int = 1,
    folders: Sequence[Path] = (OCTAVE_REF,),
) -> Row:
    """Time a Python function beside the .m file of its name, on the same numeric arguments.

    `outputs` is how many Octave is asked for. The first of `folders` leads Octave's path.
    """
    variables = {f"a{index}": argument for index, argument in enumerate(arguments)}
    targets = ", ".join(f"r{index}" for index in range(outputs))
    call = f"[{targets}] = {function.__name__}({', '.join(variables)})"
    theirs, _ = in_octave(call, variables, folders=folders)
    ours, _ = in_python(lambda: function(*arguments))
    return Row(f"`{function.__name__}`, {work}", ours, "its .m file", theirs, target=1)


def in_process(*command: str | Path, budget: float = 2.0) -> float:
    """Return the seconds that a whole command takes, start-up included. It must succeed."""
    return in_python(lambda: subprocess.run(command, check=True, capture_output=True), budget)[0]


def ask_octave(code: str, folder: str | None = None, **environment: str) -> str:
    """Run code in a fresh Octave, and return what it printed."""
    octave = find_octave()
    done = subprocess.run(
        [*octave.command, "--eval", code],
        cwd=folder,
        env=os.environ | octave.environment | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"Octave failed:\n{done.stderr}")
    return done.stdout


def _quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"
