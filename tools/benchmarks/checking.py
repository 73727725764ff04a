"""Checking, and whole commands."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks._timing import Row, in_process, in_python
from pyoctave_ml.files import OCTAVE_REF
from pyoctave_ml.harness import check, record
from pyoctave_ml.runtime.octave.find import find_octave

FEW, MANY = 1_000, 21_000
COMMAND = (sys.executable, "-m", "pyoctave_ml")

_PLAIN_CALL = """
import sys, timeit, numpy as np
from oct2py import octave
octave.addpath(sys.argv[1])
X, theta, y = np.ones((5, 4)), np.ones((4, 1)) / 9, np.ones((5, 1))
call = lambda: octave.feval("lrCostFunction", theta, X, y, 1.0, nout=2)
print(min(timeit.repeat(call, number=20, repeat=5)) / 20)
"""
_PORT = """
import numpy as np
def lrCostFunction(theta, X, y, lambda_):
    h, rest = 1 / (1 + np.exp(-X @ theta)), np.r_[0, theta[1:]]
    J = (-y @ np.log(h) - (1 - y) @ np.log(1 - h) + lambda_ / 2 * rest @ rest) / len(y)
    return J, (X.T @ (h - y) + lambda_ * rest) / len(y)
"""


def _plain_call(scratch: str) -> float:
    """In a process of its own, since importing oct2py has side effects."""
    octave = find_octave()
    environment = os.environ | octave.environment | {"OCTAVE_EXECUTABLE": str(octave.executable)}
    command = [sys.executable, "-c", _PLAIN_CALL, str(OCTAVE_REF)]
    return float(subprocess.check_output(command, cwd=scratch, env=environment))


def _one_more_case(name: str, candidate: Path | None) -> float:
    def run(cases: int) -> None:
        assert check(candidate, only=name, cases=cases)

    few, many = (in_python(lambda n=n: run(n), 4)[0] for n in (FEW, MANY))  # type: ignore[misc]
    return (many - few) / (MANY - FEW)


def _peak_memory(cases: int) -> float:
    """The most that the command and its descendants hold at once, sampled."""
    arguments = ["check", "--only", "lrCostFunction", "--cases", str(cases)]
    process, peak = psutil.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.05)
    assert process.returncode == 0
    return peak


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        plain, port = _plain_call(scratch), Path(scratch, "port.py")
        port.write_text(_PORT)
        for name in ("lrCostFunction", "sigmoid", "predictOneVsAll"):
            cost = _one_more_case(name, None)
            yield Row(f"one more case of `{name}`", cost, "a plain oct2py call", plain, 50)
        cost = _one_more_case("lrCostFunction", port)
        yield Row("one more case, from a .py file", cost, "a plain oct2py call", plain, 50)
        peaks = _peak_memory(100_000), _peak_memory(10_000)
        yield Row("memory at 100,000 cases", peaks[0], "at 10,000", peaks[1], unit="B")

        recording = Path(scratch, "classifier.rec")
        record(output=recording)
        port.write_text(_PORT.replace("np.r_[0, theta[1:]]", "theta"))
        wrong, _ = in_python(lambda: subprocess.run([*COMMAND, "check", port], capture_output=True))
        commands = {
            "`--help`": in_process(*COMMAND, "--help"),
            "`train`": in_process(*COMMAND, "train"),
            "`check`, live": in_process(*COMMAND, "check"),
            "`check`, from a recording": in_process(*COMMAND, "check", "--against", recording),
            "`check` finds and shrinks a difference": wrong,
        }
    start = in_process(sys.executable, "-c", "import numpy")
    for work, seconds in commands.items():
        yield Row(work, seconds, "Python with NumPy, starting", start)
