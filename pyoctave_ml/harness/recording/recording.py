"""A recording: what it holds, and reading and writing its file."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar, Self

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import replacing, require_replaceable
from pyoctave_ml.harness.checks import Check
from pyoctave_ml.harness.contracts import Suite
from pyoctave_ml.harness.names import place_of
from pyoctave_ml.harness.reasons import NotChecked, Omission, Undecided
from pyoctave_ml.harness.recording import packing
from pyoctave_ml.harness.recording.origin import Origin, identity, located
from pyoctave_ml.harness.recording.private_text import without_private_text
from pyoctave_ml.harness.settings import PathLike, Settings
from pyoctave_ml.runtime.octave.signatures import read_signature


@dataclass
class Recording:
    """A reference's cases, answers and noise. `record` makes one, and `check` takes it.

    `left_out` and `undecided` give the reason for each function that has no check. `stale` says why
    it must be recorded again before it can give a verdict. `annex` is a front end's, kept as JSON.
    """

    is_live: ClassVar[bool] = False

    label: str
    seed: int
    octave_version: str = ""
    checks: list[Check] = field(default_factory=list)
    left_out: dict[str, Omission] = field(default_factory=dict)
    undecided: dict[str, str] = field(default_factory=dict)
    origin: Origin = field(default_factory=Origin)
    notes: list[str] = field(default_factory=list)
    request: dict[str, object] = field(default_factory=dict)
    stale: str = ""
    called: dict[str, list[str]] = field(default_factory=dict)
    annex: dict[str, object] = field(default_factory=dict)

    @property
    def is_builtin(self) -> bool:
        return self.origin.reference is None

    @property
    def suite_name(self) -> str | None:
        return str(self.request["suite"]) if self.request.get("suite") else None

    def names(self) -> list[str]:
        recorded = (check.signature.name for check in self.checks)
        return list(dict.fromkeys([*recorded, *self.undecided, *self.left_out]))

    def default_names(self) -> list[str]:
        return self.names()

    def returns_nothing(self, name: str) -> bool:
        return self.left_out.get(name) is Omission.RETURNS_NOTHING

    def slow_names(self) -> list[str]:
        return []

    def calls(self) -> dict[str, list[str]]:
        return self.called

    def prepare(self, names: Sequence[str]) -> None:
        """All was prepared when it was recorded."""

    def checks_of(self, name: str, port: object = None) -> list[Check]:
        if name in self.left_out:
            raise NotChecked(self.left_out[name])
        if why := self.stale or self.undecided.get(name):
            raise Undecided(why)
        return [check for check in self.checks if check.signature.name == name]

    def narrowed(self, names: Collection[str]) -> Self:
        return replace(
            self,
            checks=[check for check in self.checks if check.signature.name in names],
            undecided={name: why for name, why in self.undecided.items() if name in names},
        )

    def follow(self, suite: Suite, settings: Settings) -> None:
        """Take this suite's order and waivers, and note its wanted functions that are absent."""
        self.request["suite"] = suite.name
        self.checks.sort(key=lambda check: place_of(check.signature.name, suite.names) or 0)
        if not settings.only:
            known = [*self.names(), *settings.skip]
            absent = [name for name in suite.names if place_of(name, known) is None]
            self.left_out |= dict.fromkeys(absent, Omission.NOT_IN_SOLUTION)

    def for_strangers(self) -> Self:
        """A copy without the script's text that no answer depends on."""
        return replace(self, checks=list(map(without_private_text, self.checks)), called={})

    def require_made_from(self, reference: object, settings: Settings) -> None:
        if not self.origin.is_of(identity(reference), located(settings.script)):
            raise CannotRun(f"{self.label} was made from another reference or script")
        if self.request != settings.request():
            raise CannotRun(f"{self.label} was made with other options")

    def write(self, path: PathLike) -> None:
        """Write the file, or atomically replace another recording."""
        require_writable(Path(path))
        with replacing(Path(path)) as draft:
            draft.write_bytes(self.to_bytes(Path(path).resolve().parent))

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Read a file, and see whether its sources have changed."""
        data = packing.read_file(path)
        recording = cls.from_bytes(data, os.fspath(path), Path(path).resolve().parent)
        if changed := recording.origin.changed_sources():
            names = ", ".join(source.name for source in changed)
            recording.stale = f"{names} changed since {path} was recorded: record it again"
        for file in recording.origin.new_files():
            if (signature := read_signature(file)) and signature.returns:
                recording.left_out[signature.name] = Omission.NEWER
        return recording

    def to_bytes(self, home: Path | None = None) -> bytes:
        """Paths are stored relative to `home`, and not at all without it."""
        manifest = {
            "seed": self.seed,
            "octave_version": self.octave_version,
            "origin": self.origin.to_json(home),
            "left_out": self.left_out,
            "undecided": self.undecided,
            "notes": self.notes,
            "request": self.request,
            "calls": self.called,
        }
        annex = {"annex": self.annex} if self.annex else {}
        return packing.encode(manifest | annex, self.checks)

    @classmethod
    def from_bytes(cls, data: bytes, label: str = "a recording", home: Path = Path()) -> Self:
        with packing.refusing_damage(label):
            manifest, checks = packing.decode(data, label)
            return cls(
                label,
                int(manifest["seed"]),
                str(manifest["octave_version"]),
                checks,
                {name: Omission(why) for name, why in manifest["left_out"].items()},
                dict(manifest["undecided"]),
                Origin.from_json(manifest["origin"], home),
                list(manifest["notes"]),
                dict(manifest["request"]),
                called=dict(manifest.get("calls", {})),
                annex=dict(manifest.get("annex", {})),
            )


def require_writable(path: Path) -> None:
    """Refuse to write a recording over anything else."""
    require_replaceable(path, "a recording", packing.is_recording)
