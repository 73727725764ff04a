"""Starting the processes that run Octave and Python files."""

import contextlib
import os
import shlex
import sys
from pathlib import Path

from pyoctave_ml.files import PACKAGE
from pyoctave_ml.runtime.octave.find import Octave, find_octave
from pyoctave_ml.runtime.process import Process
from pyoctave_ml.runtime.protocol.signature import Language

OCTAVE_SIDE = PACKAGE / "runtime" / "octave" / "m"
MAX_IDLE = 3
# OpenBLAS's idle threads spin for 2 ** this many cycles, and by default take another lane's core.
_NO_SPINNING = {"OPENBLAS_THREAD_TIMEOUT": "16"}


class Launcher:
    """Starts processes with the user's own rights. The grader's sandbox is a subclass."""

    def start(self, language: Language, packages: tuple[str, ...] = ()) -> Process:
        """Return a process for "Octave" or "Python" that nobody else is using."""
        if language == "Python":
            return Process(lambda scratch: module_command("runtime.python", scratch, {}))
        octave = find_octave()
        with contextlib.suppress(IndexError):
            while not (process := _idle(octave, packages).pop()).alive:
                process.close()
            return process
        return Process(
            lambda scratch: module_command(
                "runtime.octave.relay", scratch, _oct2py(octave, scratch)
            )
        )

    def release(self, process: Process, language: Language, packages: tuple[str, ...] = ()) -> None:
        """Take back a healthy process. An Octave is kept, since it is slow to start."""
        if language == "Octave" and len(idle := _idle(find_octave(), packages)) < MAX_IDLE:
            idle.append(process)
        else:
            process.close()


_IDLE: dict[object, list[Process]] = {}


def _idle(octave: Octave, packages: tuple[str, ...]) -> list[Process]:
    return _IDLE.setdefault((os.getpid(), octave, packages), [])


def close_idle() -> None:
    """Stop the Octaves that are kept for reuse. Python's exit does so too."""
    for processes in _IDLE.values():
        while processes:
            processes.pop().close()


def module_command(
    name: str, scratch: Path, extra: dict[str, str]
) -> tuple[list[str], dict[str, str]]:
    """The command and environment that run one of this package's modules."""
    inherited = {
        key: value
        for key, value in os.environ.items()
        if not key.upper().startswith(("OCT2PY_", "OCTAVE_CLI_OPTIONS"))
    }
    search = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
    temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch))
    command = [sys.executable, "-P", "-m", f"pyoctave_ml.{name}", str(scratch)]
    return command, _NO_SPINNING | inherited | temporary | {"PYTHONPATH": search} | extra


def _oct2py(octave: Octave, scratch: Path) -> dict[str, str]:
    """Settings for the session that importing oct2py starts."""
    return octave.environment | {
        "OCTAVE_EXECUTABLE": shlex.join([*octave.command, "--path", str(OCTAVE_SIDE)]),
        "OCT2PY_LOAD_OCTAVERC": "false",
        "OCT2PY_BACKEND": "disable",
        "OCT2PY_TEMP_DIR": str(scratch),
    }
