"""The assignment: the solution's recorded outcomes, and how submissions are called."""

import base64
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.disputes import Dispute, discard_disputed
from pyoctave_ml.grading.isolation.limits import size_of
from pyoctave_ml.grading.rubric import names_in
from pyoctave_ml.grading.submissions import Files, Refused, read_submission
from pyoctave_ml.harness import (
    OPTIONAL,
    Check,
    Mapped,
    Recording,
    Settings,
    bulk,
    is_of_a_script,
    parse_mapping,
    place_of,
    recording_of,
)

# Of each function's calls in the script. Every submission is run on them.
MAX_SCRIPT_ELEMENTS = 1_000_000

_FOR_SUBMISSIONS = ("timeout", "strict", "rtol", "atol", "pkg", "zero_based", "row_major")


@dataclass(frozen=True)
class Assignment:
    """All that is needed to mark a submission anywhere. It holds no source of the solution.

    Each of `mappings` is one more way in which a submission may be read.
    `provided` holds the files that every submission may call, in base64 like `cases`.
    """

    cases: str
    suite: str
    options: dict[str, Any]
    mappings: dict[str, list[str]]
    provided: dict[str, str]

    @cached_property
    def recording(self) -> Recording:
        return Recording.from_bytes(base64.b64decode(self.cases), "the solution")

    @property
    def is_script(self) -> bool:
        return is_of_a_script(self.recording)

    @cached_property
    def functions(self) -> list[str]:
        return [name for name in self.recording.names() if name not in self.recording.left_out]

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
        return cls(**json.loads(text))


def prepare(
    against: str | None,
    *,
    provide: Sequence[Path] = (),
    solution_is_right: bool = False,
    points: Path | None = None,
    **options: Any,
) -> tuple[Assignment, list[Dispute]]:
    """Run the solution, once. The options are those of `harness.check`."""
    settings = Settings(**options)
    if against is None and not settings.suite:
        raise CannotRun("name the solution with --against, or a built-in one with --suite")
    provided = _provided(provide)
    recording = recording_of(against, settings, names_in(points))
    tools = () if settings.only else recording.called.get(OPTIONAL, ())  # The script's own.
    recording = recording.narrowed(set(recording.names()).difference(tools)).for_strangers()
    recording.checks = [_lightened(check, recording.notes) for check in recording.checks]
    is_doubted = settings.suite and against is not None and not solution_is_right
    disputes = discard_disputed(recording, settings) if is_doubted else []
    assignment = Assignment(
        _encoded(recording.to_bytes()),
        settings.suite or "",
        {name: getattr(settings, name) for name in _FOR_SUBMISSIONS},
        _mappings(() if is_of_a_script(recording) else settings.mapping, recording),
        {name: _encoded(data) for name, data in provided.items()},
    )
    return assignment, disputes


def _encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _lightened(check: Check, notes: list[str]) -> Check:
    """Leave out the script's calls that would be too much to send to every submission."""
    kept, elements = [], 0
    for expected in check.all_cases():
        size = bulk((*expected.case.arguments, *expected.outputs)) if expected.case.captured else 0
        if elements + size <= MAX_SCRIPT_ELEMENTS:
            elements += size
            kept.append(expected)
    if left_out := check.left_out + check.oracle.count - len(kept):
        name = check.signature.name
        notes.append(f"{name}: {left_out:,} of the script's calls are left out, for their size.")
    return replace(check, left_out=0).with_cases(kept)


def _mappings(texts: Sequence[str], recording: Recording) -> dict[str, list[str]]:
    signatures = [check.signature for check in recording.checks]
    mappings: dict[str, list[str]] = {}
    for text in texts:
        name, parts = parse_mapping(text)
        if (place := place_of(name, [signature.name for signature in signatures])) is None:
            raise CannotRun(f"the mapping names {name}, which the assignment does not have")
        for part in parts:  # A fault in it is found now, and not once for each student.
            part.order(signatures[place])
            part.output_order(signatures[place])
        mappings.setdefault(signatures[place].name, []).append(text)
    return mappings


def _provided(paths: Sequence[Path]) -> Files:
    files: Files = {}
    for path in paths:
        if not path.exists():
            raise CannotRun(f"{path} does not exist")
        try:
            files |= read_submission(path.resolve()).files
        except Refused as why:
            raise CannotRun(f"cannot provide {path}: {why}") from why
    return files
