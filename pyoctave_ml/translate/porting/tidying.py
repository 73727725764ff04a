"""Having ruff sort, format and lint what was written."""

import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]

from pyoctave_ml.errors import CannotRun

# Some of ruff's other fixes change an answer, as `max(a, b)` for an `if` does on a NaN.
_FIXED = "I,F401,F541,UP,C4,PIE,RUF010,RUF046,RUF100,PLR1711,SIM114,SIM910,W605"


def tidied(files: Mapping[str, str]) -> dict[str, str]:
    """The same files, by their relative paths.

    What no fix can mend is the user's own, such as a variable that nothing reads. It stays, since
    in a starter file it is there to be used, and its line is marked for ruff to pass.
    """
    with tempfile.TemporaryDirectory(prefix="pyoctave-ml-") as name:
        folder = Path(name)
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, "utf-8", newline="\n")
        _ruff(folder, "check", "--fix-only", "--extend-select", "I", "--fixable", _FIXED)
        _ruff(folder, "format")
        _ruff(folder, "check", "--add-noqa")
        return {path: (folder / path).read_text("utf-8") for path in files}


def _ruff(folder: Path, *words: str) -> None:
    command = [find_ruff_bin(), *words, "--isolated", "--no-cache", "--no-respect-gitignore"]
    command += ["--config", "exclude = []"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    if done.returncode > 1:
        raise CannotRun(f"ruff failed: {done.stderr.decode(errors='replace').strip()}")
