"""Installing conda-forge's Octave in the user's cache folder, without root."""

import asyncio
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import rattler
from filelock import FileLock, Timeout
from rattler.exceptions import SolverError

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.runtime.octave.find import Installation, Octave

CHANNEL = "conda-forge"
# The grader's sandbox needs bubblewrap, which only Linux has.
PACKAGES = ["octave 10.*", *(["bubblewrap"] if sys.platform == "linux" else [])]


def install_octave(say: Callable[[str], None] = print) -> Octave:
    """Install Octave unless a whole installation is there, and return it."""
    place = Installation()
    try:
        place.cache.mkdir(parents=True, exist_ok=True)
        lock = FileLock(place.cache / "install.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            say("Waiting for another installation of Octave to end...")
            lock.acquire()
        try:
            found = place.program("octave-cli")
            return Octave(found) if found else _install(place, say)
        finally:
            lock.release()
    except OSError as error:
        raise CannotRun(
            f"cannot install Octave in {place.cache}: {error.strerror or error}. "
            "PYOCTAVE_ML_CACHE names another folder."
        ) from error


def _install(place: Installation, say: Callable[[str], None]) -> Octave:
    # The packages have their own path written into them, so they cannot be built aside and moved.
    place.receipt.unlink(missing_ok=True)
    if place.prefix.exists():
        shutil.rmtree(place.prefix)
    downloads = place.cache / "octave-downloads"
    say(f"Installing Octave 10 from {CHANNEL} in {place.prefix} (about 2 GB)...")
    try:
        asyncio.run(_fetch(place.prefix, downloads, say))
    except SolverError as error:
        raise CannotRun(
            f"{CHANNEL} has no Octave 10 for this system: install GNU Octave with its own "
            f"installer or your package manager. ({_one_line(error)})"
        ) from error
    except Exception as error:  # rattler's errors have no base class of their own.
        raise CannotRun(
            f"Octave could not be installed: {_one_line(error)}. Check the network and the free "
            "disk space, then run the command again."
        ) from error
    octave = Octave(Path(shutil.which("octave-cli", path=place.programs) or place.programs))
    place.receipt.write_text(octave.version(), encoding="utf-8")
    shutil.rmtree(downloads, ignore_errors=True)
    return octave


async def _fetch(prefix: Path, downloads: Path, say: Callable[[str], None]) -> None:
    client = rattler.Client.default_client()
    records = await rattler.solve(
        [CHANNEL],
        PACKAGES,
        gateway=rattler.Gateway(downloads / "index", client=client),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    say(f"Fetching {len(records)} packages ({megabytes:.0f} MB)...")
    # mypy takes the reporter's empty default methods for abstract ones.
    progress = _Progress(len(records), say)  # type: ignore[abstract]
    await rattler.install(records, prefix, downloads / "packages", client=client, reporter=progress)


class _Progress(rattler.InstallerReporter):
    """Reports each tenth in a line, which reads as well in a log as on a terminal."""

    def __init__(self, total: int, say: Callable[[str], None]) -> None:
        self._total, self._done, self._say = total, 0, say

    def on_transaction_operation_complete(self, operation: int) -> None:
        self._done += 1
        if self._done * 10 % self._total < 10:
            self._say(f"  {self._done} of {self._total} packages")


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())[:300]
