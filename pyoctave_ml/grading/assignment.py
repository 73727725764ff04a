"""The assignment: the solution's recorded outcomes, and how submissions are called."""

import base64
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pyoctave_ml import harness
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.disputes import Dispute, settle_disputes, trials
from pyoctave_ml.grading.isolation.rations import weight
from pyoctave_ml.grading.submissions import Files, Refused, read_submission
from pyoctave_ml.harness.agreement import Rounding
from pyoctave_ml.harness.binding import Mapped, Part, parse_mappings
from pyoctave_ml.harness.checking import is_recording
from pyoctave_ml.harness.differences import output_names
from pyoctave_ml.harness.inputs.cases import bulk
from pyoctave_ml.harness.names import place_of
from pyoctave_ml.harness.oracle import Recorded, Subject
from pyoctave_ml.harness.planning import chosen_suite, selected
from pyoctave_ml.harness.recording import Recording
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.harness.texts import anonymous
from pyoctave_ml.worker.values import leaves

# Of each function's calls in the script. Every submission is run on them.
MAX_SCRIPT_ELEMENTS = 1_000_000

_SHARED = ("timeout", "strict", "rtol", "atol", "pkg")
_FOR_SUBMISSIONS = ("mapping", "zero_based", "row_major", "strict", "rtol", "atol")


@dataclass(frozen=True)
class Assignment:
    """All that is needed to mark a submission anywhere. It holds no source of the solution.

    Each of `mappings` and `declarations` is one more way in which a submission may be read.
    `provided` holds the files that every submission may call, in base64 like `cases`.
    """

    cases: str
    suite: str
    options: dict[str, Any]
    mappings: dict[str, list[str]]
    declarations: list[dict[str, list[str]]]
    provided: dict[str, str]

    @cached_property
    def recording(self) -> Recording:
        return Recording.from_bytes(base64.b64decode(self.cases), "the solution")

    @cached_property
    def functions(self) -> list[str]:
        return [name for name in self.recording.names() if name not in self.recording.left_out]

    @cached_property
    def weights(self) -> dict[str, int]:
        """How much the solution returned, for each function."""
        return {
            name: sum(
                weight([v for t in trials(s) for v in t.expected]) for s in self.subjects(name)
            )
            for name in self.functions
        }

    def subjects(self, function: str) -> list[Subject]:
        return [subject for subject in self.recording.checks if subject.signature.name == function]

    @cached_property
    def outputs(self) -> dict[str, list[str]]:
        outputs: dict[str, list[str]] = {name: [] for name in self.functions}
        for subject in self.recording.checks:
            known = outputs[subject.signature.name]
            count = max(len(trial.expected) for trial in trials(subject))
            known += [name for name in output_names(subject, count) if name not in known]
        return outputs

    def first_output(self, function: str) -> Self | None:
        """The assignment of only this function's first output, if that can be judged alone."""
        (subject, *others), outputs = self.subjects(function), self.outputs[function]
        if others or len(outputs) < 2 or type(subject.agreement) is not Rounding:
            return None
        signature = replace(subject.signature, outputs=(outputs[0],))
        cut = Recorded([trial._replace(expected=trial.expected[:1]) for trial in trials(subject)])
        alone = replace(self.recording, checks=[replace(subject, signature=signature, oracle=cut)])
        return replace(self, cases=_encoded(alone.to_bytes()))

    def readings(self, function: str) -> list[tuple[str, list[Mapped]]]:
        """The function under its own name, and then under each mapping."""
        texts = self.mappings.get(function, [])
        mapped = [(text, parts) for text in texts for parts in parse_mappings([text]).values()]
        return [("", [Mapped(function)]), *mapped]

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
    **options: Any,
) -> tuple[Assignment, list[Dispute]]:
    """Run the solution, once. The options are those of `harness.check`."""
    settings = Settings(**options)
    if against is None and not settings.suite:
        raise CannotRun("name the solution with --against, or a built-in one with --suite")
    provided = _provided(provide)
    recording = _record(against, settings, options)
    if suite := chosen_suite(settings):
        recording.checks.sort(key=lambda check: place_of(check.signature.name, suite.names) or 0)
        lacking = [name for name in suite.names if place_of(name, recording.names()) is None]
        if not settings.only:
            recording.left_out |= dict.fromkeys(lacking, "the solution does not have it")
    recording.checks = [_for_students(subject, recording.notes) for subject in recording.checks]
    is_doubted = suite and against is not None and not solution_is_right
    disputes = settle_disputes(recording, settings) if is_doubted else []
    ways = [
        {name: list(getattr(settings, name)) for name in names}
        for names in ((), ("zero_based",), ("row_major",), ("zero_based", "row_major"))
    ]
    assignment = Assignment(
        _encoded(recording.to_bytes()),
        settings.suite or "",
        {name: getattr(settings, name) for name in _SHARED},
        _mappings(settings.mapping, recording),
        [way for way in ways if all(way.values())],
        {name: _encoded(data) for name, data in provided.items()},
    )
    return assignment, disputes


def _encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _record(against: str | None, settings: Settings, options: dict[str, Any]) -> Recording:
    if against is None or not is_recording(against):
        own = {name: value for name, value in options.items() if name not in _FOR_SUBMISSIONS}
        return harness.record(against, **own)
    if settings.script or settings.inputs:
        raise CannotRun("a recording holds its own inputs: leave out --script and --inputs")
    whole = Recording.read(against)
    if whole.stale:
        raise CannotRun(whole.stale)
    names = selected(whole.names(), settings)
    checks = [subject for subject in whole.checks if subject.signature.name in names]
    undecided = {name: why for name, why in whole.undecided.items() if name in names}
    request = whole.request | {"suite": settings.suite or whole.suite_name}
    return replace(whole, checks=checks, undecided=undecided, request=request)


def _for_students(subject: Subject, notes: list[str]) -> Subject:
    """Leave out the script's text that no answer depends on, and its largest calls."""
    name, idle, kept, elements = subject.signature.name, subject.idle_text, [], 0
    for trial in trials(subject):
        size = bulk((*trial.case.arguments, *trial.expected)) if trial.case.captured else 0
        if elements + size <= MAX_SCRIPT_ELEMENTS:
            elements += size
            arguments = anonymous(trial.case.arguments, idle or ())
            kept.append(trial._replace(case=trial.case._replace(arguments=arguments)))
    values = (leaf for t in kept for value in t.case.arguments for leaf in leaves(value))
    if idle is None and any(isinstance(value, str) for value in values):
        raise CannotRun(
            f"students would see the text that the script passes to {name}: record it again"
        )
    if left_out := subject.left_out + subject.oracle.count - len(kept):
        notes.append(f"{name}: {left_out:,} of the script's calls are left out, for their size.")
    return replace(subject, oracle=Recorded(kept), left_out=0)


def _mappings(texts: Sequence[str], recording: Recording) -> dict[str, list[str]]:
    """Faults in a mapping are found now, and not once for each student."""
    signatures = {subject.signature.name: subject.signature for subject in recording.checks}
    mappings: dict[str, list[str]] = {}
    for text in texts:
        ((name, parts),) = parse_mappings([text]).items()
        if (place := place_of(name, list(signatures))) is None:
            raise CannotRun(f"the mapping names {name}, which the assignment does not have")
        signature = list(signatures.values())[place]
        for part in (part for part in parts if part.arguments is not None):
            Part.of(None, part, signature)  # type: ignore[arg-type]
        mappings.setdefault(signature.name, []).append(text)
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
