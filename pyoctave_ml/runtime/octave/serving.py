"""Preparing an Octave that computes handles for a port. python/remote.py starts it."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path

from pyoctave_ml.runtime.launch import OCTAVE_SIDE
from pyoctave_ml.runtime.literals import octave_literal
from pyoctave_ml.runtime.octave.find import find_octave
from pyoctave_ml.runtime.octave.runnable import RunnableCopy
from pyoctave_ml.runtime.protocol.values import Server


class Servers:
    """One for each list of folders, with a scratch folder that lasts as long as this does."""

    def __init__(self, packages: Sequence[str]) -> None:
        self._packages, self._servers = packages, dict[tuple[Path, ...], Server]()

    def of(self, folders: tuple[Path, ...]) -> Server:
        if folders not in self._servers:
            scratch = Path(tempfile.mkdtemp(prefix="pyoctave-ml-")).resolve()
            weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
            self._servers[folders] = server_for(folders, self._packages, scratch)
        return self._servers[folders]


def server_for(folders: Sequence[Path], packages: Sequence[str], scratch: Path) -> Server:
    """It works in `scratch`, on copies of the folders."""
    octave, copy = find_octave(), RunnableCopy(scratch / "copy")
    for folder in folders:
        copy.add(folder)
    places = ", ".join(octave_literal(str(copy.of(folder))) for folder in folders)
    loading = "".join(f"pkg ('load', {octave_literal(package)}); " for package in packages)
    code = f"{loading}pyoctave_evaluate ({octave_literal(os.devnull)}, {{{places}}});"
    environment = octave.environment | {"TMPDIR": str(scratch), "PYOCTAVE_COPIES": str(copy.root)}
    command = (*octave.command, "--path", str(OCTAVE_SIDE), "--eval", code)
    return Server(command, tuple(environment.items()), str(scratch))
