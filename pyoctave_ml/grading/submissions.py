"""Reading submissions into memory. They are never written to, and nothing is run where it lies."""

import hashlib
import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from pyoctave_ml.errors import CannotRun

MAX_MB, MAX_FILES, MAX_ENTRIES, MAX_DEPTH, MAX_NESTED_ZIPS = 200, 10_000, 200_000, 40, 3

_LITTER = re.compile(
    r"\..*|~\$.*|__macosx|__pycache__|site-packages|node_modules|thumbs\.db|desktop\.ini", re.I
)
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tgz", ".gz", ".bz2", ".xz")
_CODE = (".m", ".mlx", ".py", ".ipynb")

Files = dict[str, bytes]


class Refused(Exception):
    """The submission is not graded. The message says why."""


@dataclass
class Submission:
    """Contents by relative path. `notes` say what was left out."""

    files: Files = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    _bytes: int = 0
    _entries: int = 0

    def digest(self) -> str:
        hashes = [(name, hashlib.sha256(data).digest()) for name, data in self.files.items()]
        return hashlib.sha256(ascii([sorted(hashes), self.notes]).encode()).hexdigest()

    def _walk(self, path: Path, top: Path) -> None:
        self._count(1)
        name = path.relative_to(top).as_posix()
        if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(top)):
            self.notes.append(f"{name} is a link, and was not followed.")
        elif path.is_dir():
            if name.count("/") > MAX_DEPTH:
                raise Refused(f"its folders are nested more than {MAX_DEPTH} deep")
            if path == top or not (path / "pyvenv.cfg").exists():
                for child in visible(path):
                    self._walk(child, top)
        elif path.is_file():
            self._read(path, name)

    def _read(self, file: Path, name: str) -> None:
        if ".." in PurePosixPath(name).parts:
            raise Refused(f"{name} is no name for a file")
        with file.open("rb") as stream:
            self._add(name, self._take(stream, file.stat().st_size), 0)

    def _count(self, entries: int) -> None:
        self._entries += entries
        if self._entries > MAX_ENTRIES or len(self.files) > MAX_FILES:
            raise Refused(f"it holds more than {MAX_FILES:,} files")

    def _take(self, stream: io.BufferedIOBase | zipfile.ZipExtFile, size: int) -> bytes:
        """No more is read than was declared, so a zip that understates its size gains nothing."""
        self._bytes += size
        if self._bytes > MAX_MB * 2**20:
            raise Refused(f"unpacked, it is larger than the limit of {MAX_MB} MB")
        return stream.read(size)

    def _add(self, name: str, data: bytes, zips: int) -> None:
        path = PurePosixPath(name)
        if path.suffix.lower() == ".zip":
            return self._unzip(name, data, zips + 1)
        if path.suffix.lower() in _CODE:
            path = path.with_suffix(path.suffix.lower())
        # Octave's search path cannot hold a colon, and neither can a name on Windows.
        name = re.sub(r"[\x00-\x1f:;\ud800-\udfff]", "_", str(path))
        if self.files.setdefault(name, data) != data:
            raise Refused(f"it holds two different files called {name}")
        return self._count(0)

    def _unzip(self, name: str, data: bytes, zips: int) -> None:
        if zips > MAX_NESTED_ZIPS:
            raise Refused(f"its zips are nested more than {MAX_NESTED_ZIPS} deep")
        self._count(data.count(b"PK\x01\x02"))  # Listing the entries takes memory too.
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                for entry in archive.infolist():
                    inside = PurePosixPath(entry.filename.replace("\\", "/"))
                    if re.match(r"/|\w:", str(inside)) or ".." in inside.parts:
                        raise Refused(f"{name} has an entry outside its folder, {inside}")
                    if stat.S_ISLNK(entry.external_attr >> 16):
                        self.notes.append(f"{name}/{inside} is a link, and was not followed.")
                    elif not (entry.filename.endswith(("/", "\\")) or _is_litter(inside)):
                        self._add(f"{name}/{inside}", self._extract(archive, entry), zips)
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
            raise Refused(f"{name} is damaged, or is locked with a password ({error})") from error

    def _extract(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
        # Python inflates the other methods with no limit on memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refused("its zip is not compressed in the usual way, with Deflate")
        if entry.filename.count("/") + entry.filename.count("\\") > MAX_DEPTH:
            raise Refused(f"its folders are nested more than {MAX_DEPTH} deep")
        with archive.open(entry) as stream:
            return self._take(stream, entry.file_size)  # type: ignore[arg-type]


def read_submission(path: Path) -> Submission:
    """Read a folder, a zip or a single file, or raise `Refused`."""
    return read_parts([(path, path.name)])


def read_parts(parts: Sequence[tuple[Path, str]]) -> Submission:
    """Read one submission from the contents of folders, and from files under other names."""
    submission = Submission()
    for path, name in parts:
        if path.is_symlink():
            raise Refused("it is a link, and links are not followed")
        try:
            if path.is_file():
                submission._read(path, name)
            else:
                submission._walk(path.resolve(), path.resolve())
        except OSError as error:
            culprit = os.path.basename(error.filename or path)  # noqa: PTH119
            raise Refused(f"{culprit} cannot be read: {error.strerror}") from error
    names = [name.lower() for name in submission.files]
    packed = [name for name in names if name.endswith(_OTHER_ARCHIVES)]
    if packed and not any(name.endswith(_CODE) for name in names):
        raise Refused(f"{packed[0]} is an archive, but only zips are opened: unpack it")
    submission.notes = submission.notes[:20]
    return submission


def read_given(path: Path, option: str) -> Files:
    """Read files of the teacher's, which `option` names."""
    if not path.exists():
        raise CannotRun(f"{path} does not exist")
    try:
        return read_submission(path.resolve()).files
    except Refused as why:
        raise CannotRun(f"cannot take {option} {path}: {why}") from why


def visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not _LITTER.fullmatch(path.name))


def _is_litter(path: PurePosixPath) -> bool:
    return not path.parts or any(map(_LITTER.fullmatch, path.parts))
