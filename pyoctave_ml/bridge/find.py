"""Which Octave to run."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from pyoctave_ml.errors import CannotRun


@dataclass(frozen=True)
class Octave:
    """An installed Octave."""

    executable: Path

    @property
    def command(self) -> list[str]:
        """The command that starts it with none of the user's start-up files."""
        return [str(self.executable), "--norc", "--no-history", "--quiet"]

    @property
    def environment(self) -> dict[str, str]:
        """The variables that it needs beyond the caller's."""
        prefix = self.executable.resolve().parents[1]
        return {"OCTAVE_HOME": str(prefix)} if (prefix / "conda-meta").is_dir() else {}


def find_octave() -> Octave:
    """Return the Octave that `OCTAVE_EXECUTABLE` names, or else the one on the PATH."""
    found = shutil.which(os.environ.get("OCTAVE_EXECUTABLE") or "octave-cli")
    if found is None:
        raise CannotRun("Octave was not found: run `pyoctave-ml octave --install` to get it.")
    return Octave(Path(found))
