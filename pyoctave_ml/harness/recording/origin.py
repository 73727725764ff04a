"""What a recording was made from, and whether that has changed since."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from pyoctave_ml.harness.discovery.definitions import with_packages
from pyoctave_ml.harness.settings import PathLike

_MAX_DIGESTED = 2**29


@dataclass
class Origin:
    """`reference` is a path, the name of a callable, or None for the built-in one.

    `sources` has the SHA-256 of each file that the answers depend on. `neighbours` names the .m
    files of a reference whose every function was asked for. A recording of version 1 `is_vague`:
    it has its sources, but does not say which were the reference and the script.
    """

    reference: Path | str | None = None
    script: Path | None = None
    sources: dict[Path, str] = field(default_factory=dict)
    neighbours: list[str] | None = None
    is_vague: bool = False

    def changed_sources(self) -> list[Path]:
        """Absent sources are no change, unless the functions beside them are still there."""
        present = [path for path in self.sources if path.is_file()]
        homes = {p.parent for p in present if p.suffix == ".m" and p != self.script}
        gone = [p for p in self.sources if p.parent in homes and p not in (*present, self.script)]
        changed = [path for path in present if digest(path) != self.sources[path]]
        return changed if self.is_vague else changed + gone

    def new_files(self) -> list[Path]:
        if self.neighbours is None or not isinstance(self.reference, Path):
            return []
        present = m_files_of(self.reference)
        return [self.reference / name for name in present if name not in self.neighbours]

    def is_of(self, reference: Path | str | None, script: Path | None) -> bool:
        if not self.is_vague:
            return (reference, script) == (self.reference, self.script)
        places = {*self.sources, *(folder for file in self.sources for folder in file.parents[:1])}
        is_same = reference in places if isinstance(reference, Path) else not self.sources
        return is_same and (script is None or script in places)

    def to_json(self, home: Path | None) -> dict[str, Any]:
        """Paths are stored relative to `home`, and not at all without it."""

        def relative(path: Path | str | None) -> str | None:
            if not (home and isinstance(path, Path)):
                return None
            near = os.path.relpath(path, home) if path.anchor == home.anchor else path.name
            return Path(near).as_posix()

        return {
            "builtin": self.reference is None,
            "name": self.reference if isinstance(self.reference, str) else "",
            "reference": relative(self.reference),
            "script": relative(self.script),
            "sources": {relative(path): sha for path, sha in self.sources.items() if home},
            "neighbours": self.neighbours,
            "vague": self.is_vague,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any], home: Path) -> Self:
        def absolute(name: str) -> Path:
            return Path(os.path.normpath(home / name))

        reference = absolute(stored["reference"]) if stored["reference"] else str(stored["name"])
        return cls(
            None if stored["builtin"] else reference,
            absolute(stored["script"]) if stored["script"] else None,
            {absolute(name): sha for name, sha in stored["sources"].items()},
            stored["neighbours"],
            bool(stored["vague"]),
        )


def m_files_of(reference: Path) -> list[str]:
    """Those on the path with a folder, in its packages too."""
    folders = with_packages(reference)
    files = (file for folder in folders for file in folder.glob("[!.]*.m"))
    return sorted(file.relative_to(reference).as_posix() for file in files)


def identity(reference: object) -> Path | str | None:
    """What `Origin.reference` is for this argument of `record`."""
    if reference is None or isinstance(reference, str | os.PathLike):
        return located(reference)
    return (
        ", ".join(reference) if isinstance(reference, dict) else getattr(reference, "__name__", "")
    )


def located(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path).resolve()


def digest(path: Path) -> str:
    """Line ends do not count, since git changes them from system to system."""
    with path.open("rb") as stream:
        return hashlib.sha256(stream.read(_MAX_DIGESTED).replace(b"\r\n", b"\n")).hexdigest()
