"""A reference's trials, kept so that checks need neither Octave nor its files.

docs/recordings.md describes the format.
"""

import hashlib
import json
import os
import struct
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from itertools import islice
from pathlib import Path
from typing import Any, Self

from pyoctave_ml.bridge.mfiles import read_signature
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import replacing, require_replaceable
from pyoctave_ml.harness import version1
from pyoctave_ml.harness.agreement import AGREEMENTS
from pyoctave_ml.harness.inputs.cases import Case, bulk
from pyoctave_ml.harness.oracle import (
    RETURNS_NOTHING,
    NotChecked,
    Recorded,
    Subject,
    Trial,
    Undecided,
)
from pyoctave_ml.harness.origin import Origin
from pyoctave_ml.harness.settings import PathLike
from pyoctave_ml.worker.signature import Signature
from pyoctave_ml.worker.values import Value
from pyoctave_ml.worker.wire import pack, unpack

MAGIC, VERSION = b"pyoctave-ml recording ", 2
MAX_BYTES = 512 * 2**20

_LEAST_SHARED = 1000
_LENGTH = struct.Struct("<Q")


@dataclass
class Recording:
    """`left_out` and `undecided` give the reason for each function that has no subject.
    `stale` says why it must be recorded again before it can give a verdict."""

    label: str
    seed: int
    octave_version: str = ""
    checks: list[Subject] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    undecided: dict[str, str] = field(default_factory=dict)
    origin: Origin = field(default_factory=Origin)
    notes: list[str] = field(default_factory=list)
    request: dict[str, Any] = field(default_factory=dict)
    stale: str = ""

    @property
    def is_builtin(self) -> bool:
        return self.origin.reference is None

    @property
    def suite_name(self) -> str | None:
        return self.request.get("suite")

    def names(self) -> list[str]:
        recorded = (subject.signature.name for subject in self.checks)
        return list(dict.fromkeys([*recorded, *self.undecided, *self.left_out]))

    def returns_nothing(self, name: str) -> bool:
        return self.left_out.get(name) == RETURNS_NOTHING

    def subjects(self, name: str, candidate: object = None) -> list[Subject]:
        if name in self.left_out:
            raise NotChecked(self.left_out[name])
        if name in self.undecided:
            raise Undecided(self.undecided[name])
        return [subject for subject in self.checks if subject.signature.name == name]

    def write(self, path: PathLike) -> None:
        """Write the file, or atomically replace another recording."""
        require_writable(Path(path))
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
        if changed := recording.origin.changed_sources():
            names = ", ".join(source.name for source in changed)
            recording.stale = f"{names} changed since {path} was recorded: record it again"
        for file in recording.origin.new_files():
            if (signature := read_signature(file)) and signature.outputs:
                recording.left_out[signature.name] = "it is newer than the recording"
        return recording

    def to_bytes(self, home: Path | None = None) -> bytes:
        """Sources are stored relative to `home`, and not at all without it."""
        trials = [_trials(subject) for subject in self.checks]
        values, repeats = _without_repeats(
            value
            for group in trials
            for trial in group
            for value in (*trial.case.arguments, *trial.expected, *(trial.noise or ()))
        )
        manifest = {
            "seed": self.seed,
            "octave_version": self.octave_version,
            "origin": self.origin.to_json(home),
            "repeats": repeats,
            "left_out": self.left_out,
            "undecided": self.undecided,
            "notes": self.notes,
            "request": self.request,
            "checks": [_describe(*pair) for pair in zip(self.checks, trials, strict=True)],
        }
        text = json.dumps(manifest, separators=(",", ":")).encode()
        body = _LENGTH.pack(len(text)) + text + pack(values)
        if len(body) > MAX_BYTES:
            raise CannotRun(f"the recording would pass {MAX_BYTES >> 20} MiB: use fewer --cases")
        return b"%s%d\n%s" % (MAGIC, VERSION, zlib.compress(body))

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
            if version not in (b"1", b"2") or not stream.eof or stream.unused_data:
                raise ValueError("it is cut short or altered")
            end = _LENGTH.size + _LENGTH.unpack_from(body)[0]
            manifest = json.loads(body[_LENGTH.size : end])
            if version == b"1":
                manifest = version1.upgraded(manifest)
            stored, repeats = unpack(body[end:]), manifest["repeats"]
            values = (stored[repeats.get(str(place), place)] for place in range(len(stored)))
            return cls(
                label,
                int(manifest["seed"]),
                str(manifest["octave_version"]),
                [_restore(entry, values) for entry in manifest["checks"]],
                dict(manifest["left_out"]),
                dict(manifest["undecided"]),
                Origin.from_json(manifest["origin"], home),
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


def require_writable(path: Path) -> None:
    """Refuse to write a recording over anything else."""

    def is_recording(file: Path) -> bool:
        with file.open("rb") as stream:
            return stream.read(len(MAGIC)) == MAGIC

    require_replaceable(path, "a recording", is_recording)


def _without_repeats(values: Iterable[Value]) -> tuple[list[Value], dict[str, int]]:
    """A script passes the same large X again and again. Later copies point to the first."""
    kept: list[Value] = []
    firsts: dict[bytes, int] = {}
    repeats: dict[str, int] = {}
    for place, value in enumerate(values):
        if bulk(value) >= _LEAST_SHARED:
            first = firsts.setdefault(hashlib.sha256(pack([value])).digest(), place)
            if first != place:
                repeats[str(place)], value = first, ""
        kept.append(value)
    return kept, repeats


def _trials(subject: Subject) -> Sequence[Trial]:
    assert isinstance(subject.oracle, Recorded)
    return subject.oracle.trials


def _describe(subject: Subject, trials: Sequence[Trial]) -> dict[str, Any]:
    signature, agreement = subject.signature, subject.agreement
    kind = next(name for name, cls in AGREEMENTS.items() if cls is type(agreement))
    stored = [each.name for each in fields(agreement) if each.compare]  # type: ignore[arg-type]
    return {
        "function": signature.name,
        "arguments": signature.inputs,
        "outputs": signature.outputs,
        "agreement": {"kind": kind} | {name: getattr(agreement, name) for name in stored},
        "inputs": subject.inputs,
        "suite": subject.suite,
        "labels": subject.labels,
        "unrolled": dict(subject.unrolled),
        "weight": subject.weight,
        "optional": subject.optional,
        "left_out": subject.left_out,
        "idle_text": subject.idle_text,
        "trials": [
            [case.roles, case.edge, moot, excuse, len(expected), len(noise or ()), case.captured]
            for case, expected, moot, excuse, noise in trials
        ],
    }


def _restore(entry: dict[str, Any], values: Any) -> Subject:
    def take(count: int) -> tuple[Any, ...]:
        if len(taken := tuple(islice(values, count))) < count:
            raise ValueError("values are missing")
        return taken

    given = {k: tuple(v) if isinstance(v, list) else v for k, v in entry["agreement"].items()}
    trials = [
        Trial(
            Case(take(len(roles)), str(roles), str(edge), captured=bool(captured)),
            take(nout),
            moot,
            excuse,
            take(noises),
        )
        for roles, edge, moot, excuse, nout, noises, captured in entry["trials"]
    ]
    return Subject(
        Signature(str(entry["function"]), tuple(entry["arguments"]), tuple(entry["outputs"])),
        AGREEMENTS[str(given.pop("kind"))](**given),
        Recorded(trials),
        str(entry["inputs"]),
        str(entry["suite"]),
        tuple(entry["labels"]),
        dict(entry["unrolled"]),
        max(int(entry["weight"]), 1),
        tuple(entry["optional"]),
        int(entry["left_out"]),
        entry["idle_text"],
    )
