"""What a submission earned, as plain data."""

import json
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Literal, NamedTuple, Self

Standing = Literal["right", "edge", "wrong"]


class Status(StrEnum):
    RIGHT = "right"
    EDGE = "wrong at an edge"
    PARTLY = "partly right"
    WRONG = "wrong"
    ERROR = "error"
    TIMEOUT = "timed out"
    CRASH = "crashed"
    MISSING = "missing"
    TEMPLATE = "unfilled template"
    SYNTAX = "syntax error"
    PYTHON_2 = "Python 2"
    FORBIDDEN = "forbidden call"
    DROPPED = "dropped syntax"  # Only in the results of version 0.1.
    # The rest are undecided: they wait for the teacher, and are never a zero.
    AMBIGUOUS = "several answers"
    PACKAGE = "package not installed"
    NEWER_PYTHON = "newer Python"
    UNREAD = "file not read"
    REFUSED = "refused"
    NO_EVIDENCE = "no evidence"
    FAILURE = "grader's failure"

    @property
    def is_decided(self) -> bool:
        statuses = list(Status)
        return statuses.index(self) < statuses.index(Status.AMBIGUOUS)

    @property
    def is_blank(self) -> bool:
        return self in (Status.MISSING, Status.TEMPLATE)


class Shown(NamedTuple):
    """The whole of one output. `got` is empty if there is none to show."""

    name: str
    expected: str
    got: str


@dataclass
class Example:
    """One small failing case. `inputs` are Octave literals.

    The wrong `outputs` are shown whole if they are small, and otherwise one `element` is. The
    `opening` and then the `lines` repeat the call, and `where` says where to run them.
    """

    inputs: dict[str, str]
    element: str = ""
    expected: str = ""
    got: str = ""
    outputs: list[Shown] = field(default_factory=list)
    where: str = ""
    opening: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.outputs = [Shown(*each) for each in self.outputs]  # JSON has only lists.

    @property
    def code(self) -> str:
        return "\n".join([*self.opening, *self.lines])


@dataclass
class Mark:
    """One function of one submission.

    `outputs` is empty unless some of the function earns points. `private` is for the teacher alone,
    since it may quote the solution or name the teacher's files. Marks with one `fingerprint` have
    the same wrong answers. `given` are the points that the teacher gave in place of those earned.
    It would be `accepted_with` those options, each with its value.
    """

    function: str
    status: Status
    message: str = ""
    file: str = ""
    outputs: dict[str, Standing] = field(default_factory=dict)
    cases: int = 0
    failed: int = 0
    example: Example | None = None
    cause: str = ""
    remedy: str = ""
    notes: list[str] = field(default_factory=list)
    private: str = ""
    accepted_with: list[str] = field(default_factory=list)
    edges: list[str] = field(default_factory=list)
    fingerprint: str = ""
    is_known_mistake: bool = False
    is_optional: bool = False
    given: float | None = None

    @property
    def is_skipped(self) -> bool:
        """An optional function that was left blank is no part of this submission's total."""
        return self.is_optional and self.status.is_blank and self.given is None


@dataclass(frozen=True)
class Override:
    """The teacher's word on one submission. It `is_stale` if the work has changed since."""

    score: float | None = None
    comment: str = ""
    is_stale: bool = False


@dataclass
class Sheet:
    """One submission's marks.

    `key` stands for all that they depend on, except the points. `rubric` stands for those, and is
    empty unless they helped to choose a mark. `is_late` and the `override` are not saved with it.
    """

    marks: list[Mark]
    notes: list[str] = field(default_factory=list)
    name: str = ""
    key: str = ""
    seconds: float = 0.0
    rubric: str = ""
    is_late: bool = False
    override: Override | None = None

    @property
    def work(self) -> str:
        """The digest of the submission, with which `key` ends."""
        return self.key.rpartition("-")[2]

    @property
    def is_final(self) -> bool:
        """Whether grading the same files again could tell nothing new."""
        return not any(mark.status in (Status.FAILURE, Status.PACKAGE) for mark in self.marks)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        fields = json.loads(text)
        marks = [Mark(**mark) for mark in fields.pop("marks")]
        for mark in marks:
            mark.status = Status(mark.status)
            mark.example = Example(**mark.example) if isinstance(mark.example, dict) else None
        return cls(marks, **fields)

    @classmethod
    def read(cls, file: Path) -> Self | None:
        """None if the file is absent, or is no sheet."""
        try:
            return cls.from_json(file.read_bytes())
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None


def unfinished(function: str) -> Mark:
    message = "The grader ran out of time or memory, or was stopped, before it finished this."
    return Mark(function, Status.FAILURE, message)


def not_graded(function: str, why: object) -> Mark:
    message = "The grader failed here, through no fault that it can find in the submission."
    return Mark(function, Status.FAILURE, message, private=str(why)[:2000])
