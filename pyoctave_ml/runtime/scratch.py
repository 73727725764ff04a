"""Scratch copies of people's folders, so that nothing their code writes lands in the real ones."""

import contextlib
import os
import re
import shutil
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.runtime.launch import OCTAVE_SIDE
from pyoctave_ml.runtime.protocol.copies import to_copy

MAX_FILES, MAX_BYTES = 50_000, 2 * 2**30
# For files that the code does not name, but may find all the same.
SPARE_FILES, SPARE_BYTES = 2000, 128 * 2**20

_CODE = (".m", ".mlx", ".py", ".ipynb")
_LEVELS_ABOVE, _MAX_TEXT = 3, 2**22
_MAKES_A_PATH = re.compile(rb"[/\\]|\.\.|(?i:path|join|fullfile|dir|import|from|load|\bcd\b)")
_WORD = re.compile(rb"\w+")
_LOOKS_ABOVE = re.compile(rb"(?<!\.)\.\.(?!\.)|mfilename|__file__|\b(cd|pwd|chdir|getcwd|cwd)\b")


class ScratchCopy:
    """Each copy keeps its place in the tree under `root`, so that `../data` still leads there.

    A file that is left out is absent, never linked: the code may fail, but nothing is lost.
    Whatever the code names, no folder above `within` is looked in.
    """

    def __init__(self, root: Path, within: Path | None = None) -> None:
        self.root, self.is_whole, self._within = root, True, within
        self._folders: set[Path] = set()

    def of(self, path: Path) -> Path:
        """Our own .m files need no copy."""
        return path if path.is_relative_to(OCTAVE_SIDE) else to_copy(path, self.root)

    def add(self, folder: Path, *, whole: bool = False) -> None:
        """Copy a folder's code and all that it names, and then as much else as is cheap.

        A folder that is wanted `whole` is refused if it is too large.
        """
        if folder in self._folders or self.of(folder) == folder:
            return
        self._folders.add(folder)
        self.of(folder).mkdir(parents=True, exist_ok=True)
        entries = _entries(folder)
        code = self._code_of(entries)
        words = set(_WORD.findall(code))
        named = [entry for entry in entries if whole or _is_named(entry, words)]
        if not self._copy(named, MAX_FILES, MAX_BYTES) and whole:
            raise CannotRun(
                f"the script's folder is too large to copy (over {MAX_FILES:,} files or "
                f"{MAX_BYTES // 2**30} GiB): put the script and its data in a folder of their own"
            )
        self._copy(
            sorted(filter(Path.is_file, set(entries) - set(named))), SPARE_FILES, SPARE_BYTES
        )
        self._copy(self._named_above(folder, code), MAX_FILES, MAX_BYTES)

    def in_users_terms(self, message: str) -> str:
        """Reword a message of code that ran here, so that it speaks of the user's own files."""
        return message.replace(str(self.root), "")

    def _code_of(self, entries: list[Path]) -> bytes:
        """With the code in the folders that Octave finds by itself."""
        files = list(entries)
        for entry in islice(files, MAX_FILES):
            if _is_implied(entry) and entry.is_dir() and not _is_skipped(entry):
                files += _entries(entry)
        return b"\n".join(map(self._code, files))

    def _code(self, entry: Path) -> bytes:
        if entry.suffix.lower() not in _CODE or not entry.is_file():
            return b""
        with entry.open("rb") as stream:
            return stream.read(_MAX_TEXT)

    def _named_above(self, folder: Path, code: bytes) -> list[Path]:
        """What the code names in the folders above, as in `load ../data/x.txt`."""
        if not _LOOKS_ABOVE.search(code):
            return []
        parents = folder.parents[:-1][:_LEVELS_ABOVE]
        allowed = (parent for parent in parents if parent.is_relative_to(self._within or parent))
        entries = [
            e for parent in allowed for e in _entries(parent) if not folder.is_relative_to(e)
        ]
        named = [entry for entry in entries if _is_in_a_path(entry, code)]
        code = self._code_of(named)  # A helper up there may have its data beside it.
        return named + [e for e in entries if e not in named and _is_in_a_path(e, code)]

    def _copy_file(self, file: Path) -> None:
        shutil.copyfile(file, self.of(file))

    def _copy(self, entries: list[Path], count: int, size: int) -> bool:
        """Copy these files and folders, or else the code and the smallest files. Say which."""
        found = list(islice(self._walk(entries), count + 1))
        files = [(f.suffix not in _CODE, f.stat().st_size, f) for f in found if f.is_file()]
        for _, own_size, file in sorted(files):
            size -= own_size
            if size >= 0 and not self.of(file).exists():
                self.of(file).parent.mkdir(parents=True, exist_ok=True)
                with contextlib.suppress(FileNotFoundError):  # Another program removed it.
                    self._copy_file(file)
        fits = len(found) <= count and size >= 0
        self.is_whole &= fits
        return fits

    def _walk(self, entries: list[Path]) -> Iterator[Path]:
        """The nearest first. Folders are made on the way, since code may write in an empty one."""
        waiting = deque(entries)
        while waiting:
            yield (entry := waiting.popleft())
            if entry.is_dir() and not (_is_skipped(entry) or self.root.is_relative_to(entry)):
                self.of(entry).mkdir(parents=True, exist_ok=True)
                waiting += _entries(entry)


def _entries(folder: Path) -> list[Path]:
    """What we cannot read, the code could not have read either."""
    try:
        return sorted(entry for entry in folder.iterdir() if os.access(entry, os.R_OK))
    except OSError:
        return []


def _is_skipped(folder: Path) -> bool:
    is_loop = folder.is_symlink() and folder.parent.resolve().is_relative_to(folder.resolve())
    is_environment = (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()
    return is_loop or is_environment or folder.name.startswith((".", "node_modules", "__pycache__"))


def _is_implied(entry: Path) -> bool:
    """Octave finds `private`, `@class` and `+package` by itself."""
    return entry.name.startswith(("private", "@", "+"))


def _is_named(entry: Path, words: set[bytes]) -> bool:
    is_code = entry.suffix.lower() in _CODE or _is_implied(entry)
    return is_code or words.issuperset(_WORD.findall(os.fsencode(entry.stem)))


def _is_in_a_path(entry: Path, code: bytes) -> bool:
    stem = os.fsencode(entry.stem)
    before = rb"""(?:[/\\'"]|\b(?:import|from|load|cd|addpath) )"""
    if stem not in code:
        return False
    naming = re.compile(before + re.escape(stem) + rb"(?!\w)")
    lines = (line for line in code.splitlines() if naming.search(line))
    # A whole folder is dear to copy, and a word in quotes may be only the mode of an `fopen`.
    return any(entry.is_file() or _MAKES_A_PATH.search(line) for line in lines)
