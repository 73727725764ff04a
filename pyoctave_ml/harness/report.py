"""What a check found, as plain data."""

import io
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Verdict = Literal["agree", "differ", "undecided"]

EXIT_CODES: dict[Verdict, int] = {"agree": 0, "differ": 1, "undecided": 2}


@dataclass(frozen=True)
class Cause:
    name: str
    remedy: str


@dataclass(frozen=True)
class Difference:
    """One small failing case. `inputs` are Octave literals, and `kind` is as in `Mismatch`.

    `paste` has lines that repeat the call on each side; only those name files.
    """

    kind: str
    summary: str
    inputs: dict[str, str]
    element: str
    expected: str
    got: str
    cause: Cause | None = None
    paste: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Drift:
    """By iteration: the relative gap between the two sides' costs, and the reference's noise."""

    gap: list[float]
    noise: list[float]


@dataclass
class Result:
    """One check of one function.

    `evidence` counts the cases that could have told the sides apart, and `no_evidence` says why the
    rest could not. `left_out` counts the script's calls that were not compared.
    `failed` has the 0-based places of the cases that differ, and `ordinary_failed`
    counts those that are no edge case. `wrong_outputs` names the outputs that ever differ, and
    `ordinary_wrong_outputs` those that differ on an ordinary case.
    `problem` is set if the candidate could not be loaded: a `LoadError` kind, or "ambiguous".
    `package` names the one that is missing.
    """

    function: str
    verdict: Verdict = "undecided"
    check: str = ""
    inputs: str = ""
    suite: str = ""
    cases: int = 0
    evidence: int = 0
    left_out: int = 0
    no_evidence: dict[str, int] = field(default_factory=dict)
    largest_error: float = 0.0
    reach: str = ""
    vectors: str = ""
    reason: str = ""
    problem: str = ""
    package: str = ""
    notes: list[str] = field(default_factory=list)
    failed: list[int] = field(default_factory=list)
    ordinary_failed: int = 0
    failed_edges: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    wrong_outputs: list[str] = field(default_factory=list)
    ordinary_wrong_outputs: list[str] = field(default_factory=list)
    difference: Difference | None = None
    drift: list[Drift] = field(default_factory=list)


@dataclass
class Report:
    """True only if the verdict is "agree", so `assert check(...)` is safe.

    `asked` names the functions that must all be checked, and agree, for that.
    """

    candidate: str
    reference: str
    seed: int
    octave_version: str = ""
    asked: list[str] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    not_checked: dict[str, str] = field(default_factory=dict)
    tolerance: str = "default"
    notes: list[str] = field(default_factory=list)

    @property
    def checked(self) -> list[str]:
        """The functions that agree or differ."""
        verdicts: dict[str, set[Verdict]] = {}
        for result in self.results:
            verdicts.setdefault(result.function, set()).add(result.verdict)
        return [name for name, own in verdicts.items() if "differ" in own or own == {"agree"}]

    @property
    def unchecked(self) -> list[str]:
        """The functions that were asked for, and neither agree nor differ."""
        checked = set(self.checked)
        return [name for name in self.asked if name not in checked]

    @property
    def verdict(self) -> Verdict:
        if any(result.verdict == "differ" for result in self.results):
            return "differ"
        return "agree" if self.checked and not self.unchecked else "undecided"

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.verdict]

    def __bool__(self) -> bool:
        return self.verdict == "agree"

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {"verdict": self.verdict, "unchecked": self.unchecked, **asdict(self)}

    def __str__(self) -> str:
        from rich.console import Console

        from pyoctave_ml.harness.rendering import render

        text = io.StringIO()
        render(self, Console(file=text, width=110, color_system=None, force_jupyter=False))
        return text.getvalue()

    __repr__ = __str__


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the verdicts that were reached before it."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report
