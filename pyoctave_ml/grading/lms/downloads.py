"""Who handed in what: in a download from Canvas, Moodle or Gradescope, or in a plain folder."""

import contextlib
import re
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.submissions import MAX_ENTRIES, MAX_MB, Submission, read_parts, visible

MAX_CLASS_GB = 20

_METADATA = "submission_metadata.yml"
# NAME_LATE_USER_FILE_original, with no name and a code for the user if grading is anonymous.
_CANVAS = re.compile(
    r"(?:(?P<name>\w+?)_)??(?P<late>LATE_)?(?P<id>\d+|anon_[A-Za-z0-9]{5})"
    r"_(?:\d+_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
_RENUMBERED = re.compile(
    r"-\d+(?=\.\w+$)"
)  # Canvas does that to a name that a student used before.
# A folder for each kind of work, or that as the start of each file's name.
_MOODLE = re.compile(r"(?P<name>[^_]+)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")


class System(StrEnum):
    PLAIN = "plain"
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    GRADESCOPE = "Gradescope"


@dataclass
class HandIn:
    """One submission. `parts` are its folders, and its files with the names that they had.

    `people` has the IDs of each student, and `label` is the name that the system gave.
    """

    name: str
    parts: list[tuple[Path, str]]
    system: System = System.PLAIN
    people: list[list[str]] = field(default_factory=list)
    label: str = ""
    is_late: bool = False

    def read(self) -> Submission:
        return read_parts(self.parts)


@contextlib.contextmanager
def class_in(path: Path, due: datetime | None = None) -> Iterator[list[HandIn]]:
    """`due` tells which of Gradescope's are late."""
    with contextlib.ExitStack() as stack:
        if path.is_file() and path.suffix.lower() == ".zip":
            entries = _entries(_unzipped(path, stack), is_wrapped=True)
        elif path.is_dir():
            entries = _entries(path, is_wrapped=False)
            if len(entries) == 1 and _is_a_download(entries[0]):
                entries = _entries(_unzipped(entries[0], stack), is_wrapped=True)
        else:
            raise CannotRun(f"{path} is not a folder or a zip: put each submission in one")
        found = _from_canvas(entries) or _from_moodle(entries) or _from_gradescope(entries, due)
        if due and not any(each.system is System.GRADESCOPE for each in found):
            raise CannotRun("--due needs a Gradescope export, which alone says when work came in")
        taken = {part for each in found for part, _ in each.parts}
        found += [_plain(e) for e in entries if e not in taken and e.name != _METADATA]
        if not found:
            raise CannotRun(f"{path} holds no submission")
        counts = Counter(each.name.casefold() for each in found)
        for each in found:
            if counts[each.name.casefold()] > 1 and each.system is not System.PLAIN:
                each.name += f" ({each.parts[0][0].name})"
        yield sorted(found, key=lambda each: (each.name.casefold(), each.name))


def _plain(entry: Path) -> HandIn:
    names = [entry.name] if entry.is_dir() else [entry.name, entry.stem]
    return HandIn(entry.name, [(entry, entry.name)], people=[names])


def _entries(folder: Path, *, is_wrapped: bool) -> list[Path]:
    """A download may lie in a folder of its own, as may any class that `is_wrapped` in a zip."""
    entries = visible(folder)
    if len(entries) == 1 and entries[0].is_dir() and not _MOODLE.fullmatch(entries[0].name):
        inner = visible(entries[0])
        if is_wrapped or _are_downloaded([each.name for each in inner]):
            return inner
    return entries


def _is_a_download(file: Path) -> bool:
    with contextlib.suppress(OSError, zipfile.BadZipFile, ValueError), zipfile.ZipFile(file) as own:
        paths = [name.split("/") for name in own.namelist()]
        return _are_downloaded([path[0] for path in paths]) or [_METADATA] in (p[1:] for p in paths)
    return False


def _are_downloaded(names: Sequence[str]) -> bool:
    return _METADATA in names or any(map(_MOODLE.fullmatch, names)) or _are_of_canvas(names)


def _unzipped(file: Path, stack: contextlib.ExitStack) -> Path:
    scratch = tempfile.TemporaryDirectory(prefix="pyoctave-ml-", ignore_cleanup_errors=True)
    folder = Path(stack.enter_context(scratch))
    try:
        with _opened(file) as archive:
            entries = archive.infolist()
            sizes = [each.file_size for each in entries if each.file_size <= MAX_MB * 2**20]
            if len(entries) > MAX_ENTRIES or sum(sizes) > MAX_CLASS_GB * 2**30:
                limits = f"{MAX_ENTRIES:,} files or {MAX_CLASS_GB} GB"
                raise CannotRun(f"{file} holds more than {limits}: unzip it yourself")
            for entry in entries:
                _extract(archive, entry, folder)
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise CannotRun(f"cannot unzip {file}: {error}") from error
    return folder


def _opened(file: Path) -> zipfile.ZipFile:
    """Canvas writes names in UTF-8 without saying so."""
    try:
        return zipfile.ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(file)


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, folder: Path) -> None:
    """`extract` keeps every entry inside the folder, and makes no link."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is not compressed in the usual way, with Deflate")
    entry.filename = entry.filename.replace("\\", "/")
    if entry.file_size <= MAX_MB * 2**20:
        archive.extract(entry, folder)
        return
    # A hole of its size has that one submission refused, at no cost to the disk.
    place = Path(archive.extract(zipfile.ZipInfo(f"{entry.filename}/"), folder))
    place.rmdir()
    with place.open("wb") as stream:
        stream.truncate(MAX_MB * 2**20 + 1)


def _are_of_canvas(names: Sequence[str]) -> bool:
    """`lab_1_101_ada.py` and `lab_1_102_bob.py` have its form, but are not one student's."""
    found = [match for name in names if (match := _canvas(name))]
    users = {match["id"] for match in found}
    are_whole = len(found) > 1 and not any(match[0].lower().endswith(".m") for match in found)
    is_in_doubt = len(users) == 1 and are_whole and not found[0]["late"]
    is_consistent = len({(match["id"], match["name"]) for match in found}) == len(users)
    return 2 * len(found) > len(names) and is_consistent and not is_in_doubt


def _canvas(name: str) -> re.Match[str] | None:
    found = _CANVAS.fullmatch(name)
    if found and found["name"]:
        return found if found["name"] == found["name"].lower() else None
    return found if found and found["id"].startswith("anon") else None


def _from_canvas(entries: Sequence[Path]) -> list[HandIn]:
    if not _are_of_canvas([entry.name for entry in entries]):
        return []
    students: dict[str, HandIn] = {}
    for entry in entries:
        if found := _canvas(entry.name):
            name, user = found["name"] or "", found["id"]
            new = HandIn(f"{name}_{user}".lstrip("_"), [], System.CANVAS, [[user]], name)
            student = students.setdefault(user, new)
            student.is_late |= bool(found["late"])
            student.parts.append((entry, found["file"] or found["page"]))
    for student in students.values():
        counts = Counter(_RENUMBERED.sub("", name) for _, name in student.parts)
        twins = Counter(name for _, name in student.parts)
        for place, (entry, name) in enumerate(student.parts):
            if counts[first := _RENUMBERED.sub("", name)] == 1:
                student.parts[place] = entry, first
            elif twins[name] > 1:
                student.parts[place] = entry, f"{place + 1}/{name}"
    return list(students.values())


def _from_moodle(entries: Sequence[Path]) -> list[HandIn]:
    students: dict[str, HandIn] = {}
    for entry in entries:
        if found := _MOODLE.fullmatch(entry.name):
            label, user = found["name"], found["id"] or ""
            new = HandIn(f"{label}_{user}".rstrip("_"), [], System.MOODLE, [[user]], label)
            students.setdefault(new.name, new).parts.append((entry, found["file"] or entry.name))
    return list(students.values())


def _from_gradescope(entries: Sequence[Path], due: datetime | None) -> list[HandIn]:
    by_name = {entry.name: entry for entry in entries}
    if not (file := by_name.get(_METADATA)):
        return []
    import yaml  # type: ignore[import-untyped]

    found = []
    try:
        # This loader makes nothing but text, lists and dicts.
        table = yaml.load(file.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        for name, facts in (table or {}).items():
            if name in by_name:
                found.append(_of_submitters(by_name[name], facts, due))
    except (OSError, yaml.YAMLError, AttributeError, TypeError, LookupError, ValueError) as error:
        raise CannotRun(f"cannot read {_METADATA} as Gradescope writes it: {error!r}") from error
    return found


def _of_submitters(entry: Path, facts: dict[str, Any], due: datetime | None) -> HandIn:
    """It is named for its students, since its folder's number changes with each upload."""
    submitters = facts.get(":submitters") or []
    people = [[str(each.get(key) or "") for key in (":sid", ":email")] for each in submitters]
    names = [
        "_".join(filter(None, (str(each.get(":name") or ""), ids[0] or ids[1])))
        for each, ids in zip(submitters, people, strict=True)
    ]
    name = re.sub(r"[/\\]", " ", " and ".join(names)).lstrip(".") or entry.name
    hand_in = HandIn(name, [(entry, entry.name)], System.GRADESCOPE, people)
    if due:
        when = re.sub(r" (?=Z$|[-+][\d:]+$)", "", facts[":created_at"])
        hand_in.is_late = datetime.fromisoformat(when).astimezone() > due.astimezone()
    return hand_in
