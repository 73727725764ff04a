"""What a check found, as plain data, and the verdict that follows from it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.runtime.protocol.problems import LoadError, Problem

Verdict = Literal["agree", "differ", "undecided"]

EXIT_CODES: dict[Verdict, int] = {"agree": 0, "differ": 1, "undecided": 2}


@dataclass(frozen=True)
class Cause:
    name: str
    remedy: str


@dataclass(frozen=True)
class Difference:
    """One small failing case. `inputs` are Octave literals, and `error` is the port's own, if any.

    `condition` is the one that best tells the failing cases from the rest, and `ruled_out_by` a
    spec that excludes it, if the script never meets it. `lines` are the reference's that only the
    failing cases reach. `paste` has lines that repeat the call on each side. In scripts, `places`
    has the line of each side at which they part.
    """

    kind: Fault
    summary: str
    inputs: dict[str, str]
    element: str
    expected: str
    got: str
    error: str = ""
    cause: Cause | None = None
    paste: dict[str, list[str]] = field(default_factory=dict)
    is_scripts_call: bool = False
    condition: str = ""
    ruled_out_by: str = ""
    lines: list[str] = field(default_factory=list)
    places: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Coverage:
    """How many `lines` of one side, with its helpers, `ran` in the `cases` that were watched.

    Lines that only raise or print do not count. `never_ran` has an entry such as `fee.m: 7-9, 14`
    for each file.
    """

    side: str
    lines: int
    ran: int
    never_ran: list[str]
    cases: int


@dataclass(frozen=True)
class Drift:
    """By iteration: the relative gap between the two sides' costs, and the reference's noise."""

    gap: list[float]
    noise: list[float]


@dataclass
class Result:
    """One check of one function.

    `evidence` counts the cases that could have told the sides apart, and `no_evidence` says why the
    rest could not. `left_out` counts the script's calls that were not compared. `failed` has the
    0-based places of the cases that differ, and `ordinary_failed` counts those that are no edge
    case. `wrong_outputs` names the outputs that ever differ, and `ordinary_wrong_outputs` those
    that differ on an ordinary case. If the port cannot be loaded, that is a `problem`, with its
    `error` and perhaps the `package` that is missing. One that differs only by a convention
    `agrees_if` that holds, which the command-line words in `agrees_with` declare. One that
    `draws_otherwise` is undecided because it does not use random numbers as the reference does.
    `port` names the port's functions that were called.
    """

    function: str
    inputs: str = ""
    suite: str = ""
    check: str = ""
    cases: int = 0
    evidence: int = 0
    left_out: int = 0
    no_evidence: dict[str, int] = field(default_factory=dict)
    largest_error: float = 0.0
    reach: str = ""
    vectors: str = ""
    port: list[str] = field(default_factory=list)
    reason: str = ""
    problem: Problem | None = None
    error: str = ""
    package: str = ""
    notes: list[str] = field(default_factory=list)
    failed: list[int] = field(default_factory=list)
    ordinary_failed: int = 0
    failed_edges: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    wrong_outputs: list[str] = field(default_factory=list)
    ordinary_wrong_outputs: list[str] = field(default_factory=list)
    difference: Difference | None = None
    coverage: list[Coverage] = field(default_factory=list)
    agrees_if: str = ""
    agrees_with: list[str] = field(default_factory=list)
    drift: list[Drift] = field(default_factory=list)
    draws_otherwise: bool = False
    is_conclusive: bool = False

    @property
    def verdict(self) -> Verdict:
        return verdict_of([self])

    def cannot_load(self, error: LoadError) -> None:
        self.problem, self.error, self.package = error.kind, str(error), error.package
        self.reason = f"the candidate cannot be loaded: {error}"


def verdict_of(results: Sequence[Result], *, is_all: bool = True) -> Verdict:
    """The verdict on a check, a function or a run. `is_all` says that nothing asked for is left."""
    if any(result.difference for result in results):
        return "differ"
    is_proved = results and is_all and all(result.is_conclusive for result in results)
    return "agree" if is_proved else "undecided"


@dataclass
class Findings:
    """`asked` names the functions that must all be checked, and agree, for the run to agree."""

    candidate: str
    reference: str
    seed: int
    octave_version: str = ""
    asked: list[str] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    not_checked: dict[str, str] = field(default_factory=dict)
    tolerance: str = "default"
    notes: list[str] = field(default_factory=list)
    was_interrupted: bool = False
    noun: str = "function"

    @property
    def checked(self) -> list[str]:
        """The functions that agree or differ."""
        by_function: dict[str, list[Result]] = {}
        for result in self.results:
            by_function.setdefault(result.function, []).append(result)
        return [name for name, own in by_function.items() if verdict_of(own) != "undecided"]

    @property
    def unchecked(self) -> list[str]:
        """The functions that were asked for, and neither agree nor differ."""
        checked = set(self.checked)
        return [name for name in self.asked if name not in checked]

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.results, is_all=not self.unchecked)

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.verdict]

    def __bool__(self) -> bool:
        return self.verdict == "agree"

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        results = [{"verdict": result.verdict, **asdict(result)} for result in self.results]
        return {
            "verdict": self.verdict,
            "unchecked": self.unchecked,
            **vars(self),
            "results": results,
        }
