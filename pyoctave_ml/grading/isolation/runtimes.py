"""The Python and the Octave that run submissions: their commands, and the folders they need."""

import functools
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import PACKAGE
from pyoctave_ml.grading.isolation.tools import write_tools
from pyoctave_ml.runtime.launch import OCTAVE_SIDE
from pyoctave_ml.runtime.octave.find import find_octave
from pyoctave_ml.runtime.protocol.signature import Language

# What a runtime needs of ours. It is copied beside each submission, and holds no solution.
_KITS = {
    "Python": [
        (PACKAGE / "runtime" / name, f"pyoctave_worker/{name}") for name in ("protocol", "python")
    ],
    "Octave": [(OCTAVE_SIDE, "m"), (Path(__file__).parent / "m", "m")],
}
_BOOT = (
    "import runpy, sys; "
    "sys.path[:] = [sys.argv.pop(), *filter(None, sys.path)]; "
    "runpy.run_module('pyoctave_worker.python', run_name='__main__')"
)
_DESCRIBE = (
    "import importlib.util, json, sys; "
    "sites = [p for p in sys.path if p.endswith(('site-packages', 'dist-packages'))]; "
    "print(json.dumps([sys.executable, [sys.prefix, sys.base_prefix], sites, "
    "sys.version_info[1], bool(importlib.util.find_spec('numpy'))]))"
)


@dataclass(frozen=True)
class Runtime:
    """`prefixes` are installations, with `bin` and `lib` inside; `sites` hold Python's packages."""

    language: Language
    program: tuple[str, ...]
    environment: Mapping[str, str]
    prefixes: tuple[Path, ...] = ()
    sites: tuple[Path, ...] = ()
    minor_version: int = 0  # Of Python 3.

    def command(self, kit: Path, assigned: Collection[str]) -> list[str]:
        """The command that answers frames. Its files are copied into `kit`, which comes first
        on its path, so the `pyoctave_ml` there hides any that is installed."""
        if not kit.exists():
            for folder, place in _KITS[self.language]:
                shutil.copytree(folder, kit / place, dirs_exist_ok=True)
            if self.language == "Python":
                write_tools(kit, assigned)
            open_to_all(kit)
        if self.language == "Python":
            return [*self.program, "-c", _BOOT, str(kit)]
        return [*self.program, "--path", str(kit / "m"), f"--eval=pyoctave_serve('{os.devnull}')"]

    def has_package(self, name: str) -> bool:
        return any(
            entry.name.partition(".")[0] == name for site in self.sites for entry in site.glob("*")
        )


def open_to_all(folder: Path) -> None:
    """Let another user read a staged folder, whatever the umask. Its parent stays private."""
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)


@functools.cache
def runtime(language: Language, python: str | None = None) -> Runtime:
    """`python` is an interpreter or the folder of an environment; by default, this one."""
    if language == "Octave":
        octave = find_octave()
        return Runtime(language, tuple(octave.command), octave.environment)
    named = python or sys.executable
    places = (os.path.join(named, tail) for tail in ("bin/python", "Scripts/python", "python"))  # noqa: PTH118
    program = shutil.which(named) or next(filter(None, map(shutil.which, places)), None)
    if program is None:
        raise CannotRun(f"--python {named} is neither a Python nor the folder of an environment")
    try:
        # Not in the working folder, where a student's json.py would be imported.
        path = Path(program).absolute()
        # PYTHONPATH leads to the grader's packages, which another Python must not be given.
        flags = ["-E"] if python else []
        done = subprocess.run(
            [path, *flags, "-c", _DESCRIBE], cwd=path.parent, capture_output=True, timeout=120
        )
        executable, prefixes, sites, minor, has_numpy = json.loads(done.stdout.splitlines()[-1])
    except (OSError, subprocess.TimeoutExpired, ValueError, IndexError) as error:
        raise CannotRun(f"{program} does not start as a Python") from error
    if minor < 9 or not has_numpy:
        raise CannotRun(f"{program} cannot run submissions: it must be 3.9 or newer, with NumPy")
    environment = {"PYTHONPATH": os.pathsep.join(sites), "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    if python:
        environment["PYTHONHOME"] = ""  # Empty counts as unset.
    folders = tuple(map(Path, prefixes)), tuple(map(Path, sites))
    return Runtime(language, (executable, "-B"), environment, *folders, minor)
