"""Grading a class.

The class is exercise 2 at 100 cases a function. Half is Octave and half Python, and a third of each
has a fault. GRADING_CLASS=2000 sets the size of the larger class, which is 400 by default.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks._timing import Row
from pyoctave_ml import harness
from pyoctave_ml.runtime.lanes import cores
from pyoctave_ml.runtime.launch import close_idle
from pyoctave_ml.runtime.octave.find import find_octave

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "class"
SIZE, LARGER = 200, int(os.environ.get("GRADING_CLASS", 400))

PORT = """
import numpy as np
def sigmoid(z):
    return 1 / (1 + np.exp(-z))
def costFunctionReg(theta, X, y, lam):
    h, rest = sigmoid(X @ theta), np.r_[0, theta[1:]]
    J = (lam / 2 * rest @ rest - y @ np.log(h) - (1 - y) @ np.log(1 - h)) / len(y)
    return J, (X.T @ (h - y) + lam * rest) / len(y)
def costFunction(theta, X, y):
    return costFunctionReg(theta, X, y, 0)
def predict(theta, X):
    return sigmoid(X @ theta) >= 0.5
"""
# What a teacher would write: one Octave, no sandbox, and the solution's answers already known.
# Python submissions are called in the same process.
PLAIN_LOOP = """
import runpy, sys, time
import numpy as np
from oct2py import octave
from pyoctave_ml.harness import Recording
from pyoctave_ml.runtime.python.arguments import to_python
from pyoctave_ml.runtime.protocol.roles import Convention

recording, began = Recording.read(sys.argv[1]), time.perf_counter()
for folder in sys.argv[2:]:
    is_python = folder.endswith("python")
    port = runpy.run_path(folder + "/ex2.py") if is_python else octave.addpath(folder)
    for check in recording.checks:
        name, nout = check.signature.name, len(check.signature.outputs)
        for expected in check.all_cases():
            values, roles = expected.case.arguments, expected.case.roles
            if is_python:
                got = port[name](*(to_python(v, r, Convention()) for v, r in zip(values, roles)))
            else:
                got = octave.feval(name, *values, nout=nout, stream_handler=len)
            for want, have in zip(expected.outputs, got if nout > 1 else [got]):
                np.size(have) == want.size and np.allclose(np.ravel(have), want.ravel())
    is_python or octave.rmpath(folder)
print(time.perf_counter() - began)
"""
KINDS = 6


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        seconds, peak = _grade(_class(Path(scratch, "usual"), SIZE))
        plain = _plain_loop(_class(Path(scratch, "sample"), KINDS)) * SIZE / KINDS
        note = f"a loop on each core, timed on one submission of each of the {KINDS} kinds"
        yield Row(f"{SIZE} submissions", seconds, "a plain oct2py loop", plain, 10, note)
        longer, larger_peak = _grade(_class(Path(scratch, "larger"), LARGER))
    work, times = f"{LARGER:,} submissions", LARGER / SIZE
    yield Row(f"Time, {work}", longer, f"{times:g} times that of {SIZE}", times * seconds)
    note = "the grader and its marking processes"
    yield Row(f"Memory, {work}", larger_peak, f"that of {SIZE}", peak, note=note, unit="B")


def _class(folder: Path, size: int) -> Path:
    """No two submissions have the same bytes."""
    for number in range(size):
        kind = number % KINDS
        own = folder / f"{number:04}-{'python' if kind % 2 else 'octave'}"
        own.mkdir(parents=True)
        if kind % 2:
            (own / "ex2.py").write_text(PORT.replace("-z", "z") if kind == 5 else PORT)
        else:
            source = ("solution", "submissions/octave-right/ex2", "submissions/octave-bias")
            shutil.copytree(EXAMPLE / source[kind // 2], own, dirs_exist_ok=True)
        for file in own.iterdir():
            text = file.read_text().replace("plot(p); pause;", "")  # The plain loop cannot plot.
            file.write_text(f"{text}\n# {number}\n")
    return folder


def _grade(folder: Path) -> tuple[float, int]:
    """The seconds that the whole command takes, and the most memory of its lasting processes."""
    out = folder.with_suffix(".results")
    arguments = ["grade", folder, "--against", EXAMPLE / "solution", "--suite", "ex2", "--out", out]
    command = [sys.executable, "-m", "pyoctave_ml", *map(str, arguments), "--cases", "100"]
    began, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as grader:
        while True:
            try:
                lasting = [grader, *grader.children()]
                peak = max(peak, sum(each.memory_info().rss for each in lasting))
                grader.wait(0.5)
                break
            except (psutil.TimeoutExpired, psutil.NoSuchProcess):
                continue
    seconds = time.perf_counter() - began
    rows = (out / "grades.csv").read_text("utf-8").splitlines()[1:]
    full = sum(row.split(",")[1] == "4" for row in rows)
    if full != sum(number % KINDS < 4 for number in range(len(rows))):
        raise RuntimeError(f"{full} of {len(rows)} submissions earned full points")
    return seconds, peak


def _plain_loop(folder: Path) -> float:
    """The seconds for these submissions, if a loop on each core takes its share of many such."""
    cases = folder.with_suffix(".rec")
    harness.record(EXAMPLE / "solution", cases, suite="ex2", cases=100)
    close_idle()
    with ThreadPoolExecutor(cores()) as pool:
        return max(pool.map(_one_loop, [folder] * cores(), [cases] * cores())) / cores()


def _one_loop(folder: Path, cases: Path) -> float:
    octave = find_octave()
    done = subprocess.run(
        [sys.executable, "-c", PLAIN_LOOP, cases, *sorted(folder.iterdir())],
        cwd=folder.parent,
        env=os.environ | octave.environment | {"OCTAVE_EXECUTABLE": str(octave.executable)},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"the plain loop failed:\n{done.stderr}")
    return float(done.stdout.split()[-1])
