"""The new folder. It lists what was written in it, so that nothing else is ever replaced."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import replacing

LEDGER = ".pyoctave-ml-port.json"

# The bytes to write, or the file to copy.
Content = bytes | Path


class Folder:
    """The ledger has, by path, the digests that a file of ours may have."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise CannotRun(f"{path} is a file: name a folder to write in")
        self.path, self._ledger = path, _read_ledger(path / LEDGER)

    def is_free(self, name: str) -> bool:
        """Whether there is nothing by this name, or only what was written here before."""
        file, above = self.path / name, PurePosixPath(name).parents[:-1]
        if any((self.path / each).is_symlink() or (self.path / each).is_file() for each in above):
            return False
        if file.is_symlink() or file.is_dir():
            return False
        return not file.exists() or _digest(file) in self._ledger.get(name, ())

    def require_free(self, names: Iterable[str]) -> None:
        if taken := [name for name in names if not self.is_free(name)]:
            lines = (
                f"  {name} {'was edited' if name in self._ledger else 'was not written by port'}"
                for name in taken
            )
            remedy = "Move or delete each, or choose another folder."
            raise CannotRun("\n".join([f"these are in the way in {self.path}:", *lines, remedy]))

    def already_has(self, name: str, content: Content) -> bool:
        return (self.path / name).is_file() and _digest(self.path / name) == _digest(content)

    def write(self, files: Mapping[str, Content]) -> None:
        """Make these all that is ours here. A file that is already as it should be is left."""
        new = {name: _digest(c) for name, c in files.items() if not self.already_has(name, c)}
        self.require_free(new)
        # Whenever this is interrupted, each file is still known as ours.
        self._save(self._ledger | {n: [*self._ledger.get(n, ()), d] for n, d in new.items()})
        for name in new:
            with replacing(self.path / name) as draft:
                if isinstance(content := files[name], Path):
                    shutil.copyfile(content, draft)
                else:
                    draft.write_bytes(content)
        for name in self._ledger.keys() - files.keys():
            if self.is_free(name):
                (self.path / name).unlink(missing_ok=True)
        own = self._ledger.keys() & files.keys()
        self._save({name: [new.get(name) or _digest(files[name])] for name in own})

    def _save(self, ledger: dict[str, list[str]]) -> None:
        with replacing(self.path / LEDGER) as draft:
            draft.write_bytes(json.dumps(ledger, indent=1, sort_keys=True).encode() + b"\n")
        self._ledger = ledger


def _read_ledger(file: Path) -> dict[str, list[str]]:
    try:
        ledger = json.loads(file.read_bytes()) if file.exists() else {}
        for name in ledger:
            if Path(name).anchor or ".." in Path(name).parts:
                raise ValueError(f"{name} is not in the folder")
        return {name: list(map(str, digests)) for name, digests in ledger.items()}
    except (OSError, ValueError, TypeError, AttributeError, RecursionError) as error:
        raise CannotRun(f"{file} is damaged ({error}): choose another folder") from error


def _digest(content: Content) -> str:
    """Line ends do not count, since git changes them from system to system."""
    try:
        data = content.read_bytes() if isinstance(content, Path) else content
    except OSError as error:
        raise CannotRun(f"cannot read {content!s}: {error.strerror}") from error
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
