"""Which Octave to run. Finding it starts no process."""

import glob
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from pyoctave_ml.errors import CannotRun

_USUAL_FOLDERS = {
    "darwin": [
        "/opt/homebrew/bin",
        "/usr/local/bin",
        "/opt/local/bin",
        "/Applications/Octave*.app/Contents/Resources/usr/bin",
    ],
    "win32": [
        "${ProgramFiles}/GNU Octave/Octave-*/mingw64/bin",
        "${LOCALAPPDATA}/Programs/GNU Octave/Octave-*/mingw64/bin",
        "${SystemDrive}/Octave/Octave-*/mingw64/bin",
    ],
}


@dataclass(frozen=True)
class Octave:
    """An installed Octave."""

    executable: Path

    @property
    def command(self) -> list[str]:
        """The command that starts it with no window and none of the user's start-up files."""
        window = [] if "-cli" in self.executable.name.lower() else ["--no-window-system"]
        return [str(self.executable), *window, "--norc", "--no-history", "--quiet"]

    @property
    def environment(self) -> dict[str, str]:
        """The variables that it needs beyond the caller's. Only conda's Octave needs any."""
        folder = self.executable.resolve().parent
        home = folder.parent
        if (home / "conda-meta").is_dir():
            return {"OCTAVE_HOME": str(home)}
        if home.name == "Library" and (home.parent / "conda-meta").is_dir():
            # Windows looks for conda's DLLs on the PATH.
            path = os.pathsep.join([str(folder), str(home.parent), *os.get_exec_path()])
            return {"OCTAVE_HOME": str(home), "PATH": path}
        return {}

    def version(self) -> str:
        """Start it and ask for its version, such as "10.3.0", which also shows that it works."""
        try:
            done = subprocess.run(
                [*self.command, "--eval", "disp(['Octave ' strtrim(version())])"],
                env=os.environ | self.environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                timeout=120,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise CannotRun(f"{self.executable} does not start: {error}") from error
        if found := re.search(r"^Octave (\d\S*)$", done.stdout, re.MULTILINE):
            return found[1]
        cause = done.stderr.strip().partition("\n")[0] or "it gave no version"
        raise CannotRun(f"{self.executable} is not a working Octave: {cause}")


class Installation:
    """The place in the user's cache folder that `pyoctave-ml octave --install` fills."""

    def __init__(self) -> None:
        cache = os.environ.get("PYOCTAVE_ML_CACHE")
        default = platformdirs.user_cache_path("pyoctave-ml", appauthor=False)
        self.cache = (Path(cache).expanduser() if cache else default).resolve()
        self.prefix = self.cache / "octave-10"
        # Written last, so that an interrupted installation has none.
        self.receipt = self.prefix / "complete"
        self.programs = self.prefix / ("Library/bin" if sys.platform == "win32" else "bin")

    def program(self, name: str) -> Path | None:
        """One of its programs, if the installation is whole."""
        return _which(self.programs / name) if self.receipt.is_file() else None


def find_octave() -> Octave:
    """Return the Octave that `OCTAVE_EXECUTABLE` names, or ours, or the system's."""
    if named := os.environ.get("OCTAVE_EXECUTABLE"):
        if found := _which(os.path.expanduser(named.strip('"'))):  # noqa: PTH111
            return Octave(found)
        raise CannotRun(
            f"OCTAVE_EXECUTABLE is {named!r}, which is not a program: "
            "set it to the path of octave-cli, or unset it."
        )
    if found := next(filter(None, _candidates()), None):
        return Octave(found)
    raise CannotRun("Octave was not found: run `pyoctave-ml octave --install` to get it.")


def find_bubblewrap() -> Path | None:
    """Return the system's `bwrap`, or else the one that was installed beside Octave."""
    # Where AppArmor restricts namespaces, only the system's own is allowed to make them.
    return _which("bwrap") or Installation().program("bwrap")


def _candidates() -> Iterator[Path | None]:
    yield Installation().program("octave-cli")
    yield _which("octave-cli")
    yield _which("octave")
    for pattern in _USUAL_FOLDERS.get(sys.platform, []):
        folders = glob.glob(os.path.expandvars(pattern))  # noqa: PTH207
        for folder in sorted(folders, key=_numbers, reverse=True):
            yield _which(Path(folder, "octave-cli"))


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]


def _which(program: str | Path) -> Path | None:
    # Before Python 3.12, `which` adds no suffix to a name that has a folder.
    found = shutil.which(program) or shutil.which(f"{program}.exe")
    return Path(found).absolute() if found else None
