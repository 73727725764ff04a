"""A reference's trials, kept so that checks need neither Octave nor its files.

docs/recordings.md describes the format.
"""

import hashlib
import json
import os
import struct
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, Self

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import replacing
from pyoctave_ml.harness.agreement import AGREEMENTS
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.oracle import NotChecked, Recorded, Subject, Trial, Undecided
from pyoctave_ml.harness.settings import PathLike
from pyoctave_ml.worker.signature import Signature
from pyoctave_ml.worker.wire import pack, unpack

MAGIC, VERSION = b"pyoctave-ml recording ", 1
MAX_BYTES = 512 * 2**20

_LENGTH = struct.Struct("<Q")


@dataclass
class Recording:
    """`left_out` and `undecided` give the reason for each function that has no subject, and
    `sources` the SHA-256 of each of the reference's files."""

    label: str
    seed: int
    octave_version: str = ""
    checks: list[Subject] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    undecided: dict[str, str] = field(default_factory=dict)
    sources: dict[Path, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    request: dict[str, Any] = field(default_factory=dict)

    def names(self) -> list[str]:
        recorded = (subject.signature.name for subject in self.checks)
        return list(dict.fromkeys([*recorded, *self.undecided, *self.left_out]))

    def subjects(self, name: str, candidate: object = None) -> list[Subject]:
        if name in self.left_out:
            raise NotChecked(self.left_out[name])
        if name in self.undecided:
            raise Undecided(self.undecided[name])
        return [subject for subject in self.checks if subject.signature.name == name]

    def changed_sources(self) -> list[Path]:
        """The sources that are still there, and are not as they were."""
        present = [path for path in self.sources if path.is_file()]
        return [path for path in present if digest(path) != self.sources[path]]

    def write(self, path: PathLike) -> None:
        """Replace the file atomically."""
        with replacing(Path(path)) as draft:
            draft.write_bytes(self.to_bytes(Path(path).resolve().parent))

    @classmethod
    def read(cls, path: PathLike) -> Self:
        try:
            with Path(path).open("rb") as stream:
                data = stream.read(len(MAGIC))
                too_large = os.fstat(stream.fileno()).st_size > MAX_BYTES
                data += b"" if too_large or data != MAGIC else stream.read()
        except OSError as error:
            raise CannotRun(f"cannot read {path}: {error.strerror}") from error
        if too_large:
            raise CannotRun(f"{path} is too large: a recording has {MAX_BYTES >> 20} MiB at most")
        recording = cls.from_bytes(data, os.fspath(path), Path(path).resolve().parent)
        if changed := recording.changed_sources():
            names = ", ".join(source.name for source in changed)
            recording.notes.append(f"{names} changed since this was recorded; record it again")
        return recording

    def to_bytes(self, home: Path | None = None) -> bytes:
        """Sources are stored relative to `home`, and not at all without it."""
        trials = [_trials(subject) for subject in self.checks]
        manifest = {
            "seed": self.seed,
            "octave_version": self.octave_version,
            "sources": {_relative(p, home): sha for p, sha in self.sources.items() if home},
            "left_out": self.left_out,
            "undecided": self.undecided,
            "notes": self.notes,
            "request": self.request,
            "checks": [_describe(*pair) for pair in zip(self.checks, trials, strict=True)],
        }
        text = json.dumps(manifest, separators=(",", ":")).encode()
        values = [
            value
            for group in trials
            for trial in group
            for value in (*trial.case.arguments, *trial.expected, *(trial.noise or ()))
        ]
        body = _LENGTH.pack(len(text)) + text + pack(values)
        if len(body) > MAX_BYTES:
            raise CannotRun(f"the recording would pass {MAX_BYTES >> 20} MiB: use fewer --cases")
        return b"%s%d\n%s" % (MAGIC, VERSION, zlib.compress(body, 9))

    @classmethod
    def from_bytes(cls, data: bytes, label: str = "a recording", home: Path = Path()) -> Self:
        if not data.startswith(MAGIC):
            raise CannotRun(f"{label} is no recording, nor a .m file, a .py file or a notebook")
        version, _, compressed = data.removeprefix(MAGIC).partition(b"\n")
        if version.isdigit() and len(version) < 10 and int(version) > VERSION:
            raise CannotRun(
                f"{label} has format version {int(version)}, newer than this release's {VERSION}: "
                "upgrade pyoctave-ml"
            )
        try:
            stream = zlib.decompressobj()
            body = stream.decompress(compressed, MAX_BYTES + 1)
            if len(body) > MAX_BYTES:
                raise CannotRun(f"{label} is too large: it unpacks to over {MAX_BYTES >> 20} MiB")
            if version != b"1" or not stream.eof or stream.unused_data:
                raise ValueError("it is cut short or altered")
            end = _LENGTH.size + _LENGTH.unpack_from(body)[0]
            manifest, values = json.loads(body[_LENGTH.size : end]), iter(unpack(body[end:]))
            return cls(
                label,
                int(manifest["seed"]),
                str(manifest["octave_version"]),
                [_restore(entry, values) for entry in manifest["checks"]],
                dict(manifest["left_out"]),
                dict(manifest["undecided"]),
                {home / name: sha for name, sha in manifest["sources"].items()},
                list(manifest["notes"]),
                dict(manifest["request"]),
            )
        except CannotRun:
            raise
        except (
            zlib.error, struct.error, ValueError, LookupError, TypeError, AttributeError,
            RecursionError,
        ) as error:  # fmt: skip
            raise CannotRun(f"{label} is damaged ({error}): restore it or record again") from error


def digest(path: Path) -> str:
    """Line ends do not count, since git changes them from system to system."""
    with path.open("rb") as stream:
        return hashlib.sha256(stream.read(MAX_BYTES).replace(b"\r\n", b"\n")).hexdigest()


def _relative(path: Path, home: Path) -> str:
    return Path(os.path.relpath(path, home) if path.anchor == home.anchor else path.name).as_posix()


def _trials(subject: Subject) -> Sequence[Trial]:
    assert isinstance(subject.oracle, Recorded)
    return subject.oracle.trials


def _describe(subject: Subject, trials: Sequence[Trial]) -> dict[str, Any]:
    signature, agreement = subject.signature, subject.agreement
    kind = next(name for name, cls in AGREEMENTS.items() if cls is type(agreement))
    return {
        "function": signature.name,
        "arguments": signature.inputs,
        "outputs": signature.outputs,
        "agreement": {"kind": kind, **asdict(agreement)},  # type: ignore[call-overload]
        "inputs": subject.inputs,
        "suite": subject.suite,
        "labels": subject.labels,
        "unrolled": dict(subject.unrolled),
        "weight": subject.weight,
        "trials": [
            [t.case.roles, t.case.edge, t.moot, t.excuse, len(t.expected), len(t.noise or ())]
            for t in trials
        ],
    }


def _restore(entry: dict[str, Any], values: Any) -> Subject:
    def take(count: int) -> tuple[Any, ...]:
        if len(taken := tuple(islice(values, count))) < count:
            raise ValueError("values are missing")
        return taken

    fields = {k: tuple(v) if isinstance(v, list) else v for k, v in entry["agreement"].items()}
    trials = [
        Trial(Case(take(len(roles)), str(roles), str(edge)), take(nout), moot, excuse, take(noises))
        for roles, edge, moot, excuse, nout, noises in entry["trials"]
    ]
    return Subject(
        Signature(str(entry["function"]), tuple(entry["arguments"]), tuple(entry["outputs"])),
        AGREEMENTS[str(fields.pop("kind"))](**fields),
        Recorded(trials),
        str(entry["inputs"]),
        str(entry["suite"]),
        tuple(entry["labels"]),
        dict(entry["unrolled"]),
        max(int(entry["weight"]), 1),
    )
