"""`record` and `port`, beside `check` on the same code."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks._timing import Row, in_process

COMMAND = (sys.executable, "-m", "pyoctave_ml")
SOLUTION = Path(__file__).resolve().parents[2] / "examples" / "class" / "solution"


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        cases = ("--only", "lrCostFunction", "--cases", "2000")
        recording = in_process(*COMMAND, "record", *cases, "-o", scratch / "cases.rec")
        checking = in_process(*COMMAND, "check", *cases)
        yield Row("`record` of 2,000 cases", recording, "`check`", checking, 1 / 1.5)

        source, port = shutil.copytree(SOLUTION, scratch / "matlab"), scratch / "python"
        porting = in_process(*COMMAND, "port", source, "-o", port, "--suite", "ex2")
        checking = in_process(*COMMAND, "check", port, "--against", source, "--suite", "ex2")
        yield Row("`port` of exercise 2", porting, "`check`", checking, 1 / 2)
