"""The assignment: the solution's recorded outcomes, and how submissions are called and marked."""

import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from pyoctave_ml.grading.isolation.limits import size_of
from pyoctave_ml.grading.mistakes import KnownMistake
from pyoctave_ml.grading.standin import StandIn
from pyoctave_ml.grading.submissions import Files
from pyoctave_ml.harness import (
    Check,
    ExpectedCase,
    Mapped,
    Recording,
    is_of_a_script,
    parse_mapping,
)
from pyoctave_ml.runtime.protocol.wire import pack, unpack


@dataclass(frozen=True)
class Assignment:
    """All that is needed to mark a submission anywhere. It holds no source of the solution.

    Each of `mappings` is one more way in which a submission may be read. `provided` holds the files
    that every submission may call, in base64 like `cases` and `mistakes`. `harmless` names the
    edges that its cases are labelled with. `starters` are the fingerprints of the template's
    functions, and `to_fill` the functions that it leaves unfinished. The functions that `may_lapse`
    are left out if nobody hands them in. conventions.py says what it `allows_own_conventions` for.
    """

    cases: str
    suite: str
    options: dict[str, Any]
    mappings: dict[str, list[str]]
    provided: dict[str, str]
    seed: int = 0
    harmless: list[str] = field(default_factory=list)
    handed_out: list[str] = field(default_factory=list)
    optional: list[str] = field(default_factory=list)
    may_lapse: list[str] = field(default_factory=list)
    starters: list[str] = field(default_factory=list)
    to_fill: list[str] = field(default_factory=list)
    forbidden: dict[str, list[str]] = field(default_factory=dict)
    stand_ins: dict[str, StandIn] = field(default_factory=dict)
    mistakes: list[dict[str, Any]] = field(default_factory=list)
    allows_own_conventions: bool = False

    @cached_property
    def recording(self) -> Recording:
        return Recording.from_bytes(base64.b64decode(self.cases), "the solution")

    @property
    def is_script(self) -> bool:
        return is_of_a_script(self.recording)

    @cached_property
    def functions(self) -> list[str]:
        return graded_in(self.recording)

    @cached_property
    def cases_by_check(self) -> list[list[ExpectedCase]]:
        return [check.all_cases() for check in self.recording.checks]

    @cached_property
    def sizes(self) -> dict[str, int]:
        """How much the solution returned, for each function."""
        return {
            name: size_of(
                [v for c in self.checks_of(name) for e in c.all_cases() for v in e.outputs]
            )
            for name in self.functions
        }

    @cached_property
    def outputs(self) -> dict[str, list[str]]:
        outputs: dict[str, list[str]] = {name: [] for name in self.functions}
        for check in self.recording.checks:
            known = outputs[check.signature.name]
            count = max(len(expected.outputs) for expected in check.all_cases())
            known += [name for name in check.output_names(count) if name not in known]
        return outputs

    def checks_of(self, function: str) -> list[Check]:
        return [check for check in self.recording.checks if check.signature.name == function]

    def mistakes_of(self, function: str) -> list[KnownMistake]:
        own = (
            m for m in self.mistakes if self.recording.checks[m["check"]].signature.name == function
        )
        return [
            KnownMistake(m["name"], m["message"], m["check"], _answers(*m["answers"])) for m in own
        ]

    def readings(self, function: str) -> dict[str, Sequence[Mapped]]:
        """The function under its own name, and then under each mapping."""
        texts = self.mappings.get(function, [])
        return {"": [Mapped(function)]} | {text: parse_mapping(text)[1] for text in texts}

    def names_for(self, function: str) -> list[str]:
        return [mapped.name for reading in self.readings(function).values() for mapped in reading]

    def provided_files(self) -> Files:
        return {name: base64.b64decode(data) for name, data in self.provided.items()}

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls.of(json.loads(text))

    @classmethod
    def of(cls, fields: dict[str, Any], recording: Recording | None = None) -> Self:
        """Undo `asdict`. A `recording` takes the place of the cases."""
        stand_ins = {name: StandIn(**own) for name, own in fields.get("stand_ins", {}).items()}
        cases = encoded(recording.to_bytes()) if recording else fields["cases"]
        return replace(cls(**fields), cases=cases, stand_ins=stand_ins)


def graded_in(recording: Recording) -> list[str]:
    return [name for name in recording.names() if name not in recording.left_out]


def encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


def stored(mistake: KnownMistake) -> dict[str, Any]:
    counts = [[place, len(outputs)] for place, outputs in mistake.answers.items()]
    values = pack([value for outputs in mistake.answers.values() for value in outputs])
    return vars(mistake) | {"answers": [counts, encoded(zlib.compress(values))]}


def _answers(counts: Sequence[Sequence[int]], values: str) -> dict[int, tuple[Any, ...]]:
    rest = iter(unpack(zlib.decompress(base64.b64decode(values))))
    return {place: tuple(next(rest) for _ in range(count)) for place, count in counts}
