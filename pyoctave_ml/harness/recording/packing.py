"""The bytes of a recording. docs/recordings.md describes the format."""

import contextlib
import dataclasses
import hashlib
import json
import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.checks import Check, ExpectedCase, Recorded
from pyoctave_ml.harness.compare import Agreement
from pyoctave_ml.harness.inputs.cases import Case, bulk
from pyoctave_ml.harness.reasons import Discard
from pyoctave_ml.harness.recording import version1
from pyoctave_ml.harness.recording.streams import (
    Redrawing,
    bytes_drawn,
    stored_head,
    stored_streams,
)
from pyoctave_ml.harness.report.results import Coverage
from pyoctave_ml.harness.settings import PathLike
from pyoctave_ml.runtime.protocol.draws import STREAMS
from pyoctave_ml.runtime.protocol.formulas import own_functions
from pyoctave_ml.runtime.protocol.roles import from_letters
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.protocol.values import (
    Arguments,
    Sampled,
    Value,
    all_handles,
    is_numeric,
    sampled_in,
)
from pyoctave_ml.runtime.protocol.wire import pack, unpack

MAGIC, VERSION = b"pyoctave-ml recording ", 2
MAX_BYTES = 512 * 2**20

Json = dict[str, Any]

_LEAST_SHARED = 1000
_LENGTH = struct.Struct("<Q")
_DAMAGE = (
    zlib.error,
    struct.error,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
)


def is_recording(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(len(MAGIC)) == MAGIC


def read_file(path: PathLike) -> bytes:
    """Nothing is read of a file that is too large, or of another kind."""
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise CannotRun(f"{path} is too large: a recording has {MAX_BYTES >> 20} MiB at most")
        return Path(path).read_bytes() if is_recording(Path(path)) else b""
    except OSError as error:
        raise CannotRun(f"cannot read {path}: {error.strerror}") from error


def encode(manifest: Mapping[str, object], checks: Sequence[Check]) -> bytes:
    values, repeats = _without_repeats(
        value
        for check in checks
        for expected in check.all_cases()
        for value in (
            *expected.case.arguments,
            *expected.outputs,
            *(expected.noise or ()),
            *stored_streams(expected.case.draws),
        )
    )
    whole = {**manifest, "repeats": repeats, "checks": list(map(_described, checks))}
    text = json.dumps(whole, separators=(",", ":")).encode()
    body = _LENGTH.pack(len(text)) + text + pack(values)
    if len(body) + bytes_drawn(checks) > MAX_BYTES:
        raise CannotRun(f"the recording would pass {MAX_BYTES >> 20} MiB: use fewer --cases")
    return b"%s%d\n%s" % (MAGIC, VERSION, zlib.compress(body))


def decode(data: bytes, label: str) -> tuple[Json, list[Check]]:
    if not data.startswith(MAGIC):
        raise CannotRun(f"{label} is no recording, nor a .m file, a .py file or a notebook")
    number, _, compressed = data.removeprefix(MAGIC).partition(b"\n")
    if (version := int(number[:10])) > VERSION:
        raise CannotRun(
            f"{label} has format version {version}, newer than this release's {VERSION}: "
            "upgrade pyoctave-ml"
        )
    stream = zlib.decompressobj()
    body = stream.decompress(compressed, MAX_BYTES + 1)
    if len(body) > MAX_BYTES:
        raise CannotRun(f"{label} is too large: it unpacks to over {MAX_BYTES >> 20} MiB")
    if version < 1 or not stream.eof or stream.unused_data:
        raise ValueError("it is cut short or altered")
    end = _LENGTH.size + _LENGTH.unpack_from(body)[0]
    manifest = json.loads(body[_LENGTH.size : end])
    if version == 1:
        manifest = version1.upgraded(manifest)
    stored, repeats = unpack(body[end:]), manifest["repeats"]
    values = (stored[repeats.get(str(place), place)] for place in range(len(stored)))
    redrawing = Redrawing(MAX_BYTES - len(body))
    return manifest, [_restored(entry, values, redrawing) for entry in manifest["checks"]]


@contextlib.contextmanager
def refusing_damage(label: str) -> Iterator[None]:
    try:
        yield
    except CannotRun:
        raise
    except _DAMAGE as error:
        raise CannotRun(f"{label} is damaged ({error}): restore it or record again") from error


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


def _described(check: Check) -> Json:
    agreement = check.agreement
    stored = [field.name for field in dataclasses.fields(agreement) if field.compare]
    return {
        "function": check.signature.name,
        "arguments": check.signature.inputs,
        "outputs": check.signature.outputs,
        "agreement": {"kind": agreement.kind} | {name: getattr(agreement, name) for name in stored},
        "inputs": check.inputs,
        "suite": check.suite,
        "labels": check.labels,
        "unrolled": dict(check.unrolled),
        "weight": check.cost,
        "asked_outputs": check.asked_outputs,
        "left_out": check.left_out,
        "idle_text": check.idle_text,
        "coverage": check.coverage and dataclasses.asdict(check.coverage),
        "trials": [
            [
                "".join(expected.case.roles),
                expected.case.edge,
                expected.why_discarded,
                expected.waiver or "",
                len(expected.outputs),
                len(expected.noise or ()),
                expected.case.captured,
                *stored_head(expected.case.draws),
            ]
            for expected in check.all_cases()
        ],
    }


def _restored(entry: Json, values: Iterator[Value], redrawing: Redrawing) -> Check:
    def take(count: int) -> Arguments:
        if len(taken := tuple(islice(values, count))) < count:
            raise ValueError("values are missing")
        return taken

    cases = []
    for roles, edge, discarded, waiver, outputs, noises, captured, *drawn in entry["trials"]:
        case = Case(take(len(roles)), from_letters(roles), str(edge), captured=bool(captured))
        reason, _, detail = discarded.partition(": ")
        discard = Discard(reason) if reason else None
        answers = take(outputs)
        for sampled in sampled_in(answers)[:1]:
            case = case._replace(asked=Sampled(sampled.points))
        noise = take(noises)
        if drawn:
            case = case._replace(draws=redrawing.restored(drawn, take(STREAMS)))
        cases.append(ExpectedCase(case, answers, discard, detail, waiver, noise))
    fields = {k: tuple(v) if isinstance(v, list) else v for k, v in entry["agreement"].items()}
    return Check(
        Signature(str(entry["function"]), tuple(entry["arguments"]), tuple(entry["outputs"])),
        Agreement.kinds[str(fields.pop("kind"))](**fields),
        Recorded(cases),
        str(entry["inputs"]),
        str(entry["suite"]),
        tuple(entry["labels"]),
        dict(entry["unrolled"]),
        max(int(entry["weight"]), 1),
        int(entry["left_out"]),
        idle_text=entry["idle_text"],
        asked_outputs=int(entry.get("asked_outputs", 0)),
        coverage=entry["coverage"] and Coverage(**entry["coverage"]),
        callees=callees_in(cases),
    )


def callees_in(cases: Sequence[ExpectedCase]) -> tuple[str, ...]:
    """Octave would run a handle's text, so one that is not a formula is refused."""
    values = (value for expected in cases for value in expected.case.arguments)
    names: set[str] = set()
    for handle in all_handles(value for value in values if not is_numeric(value)):
        if not handle.formula or handle.server or handle.callees:
            raise ValueError("a handle is not a formula")
        names |= own_functions(handle.formula)
    return tuple(sorted(names))
