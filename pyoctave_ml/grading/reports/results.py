"""A graded class, and what can be said of it as a whole."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.disputes import Dispute, warnings_about
from pyoctave_ml.grading.lms.gradebook import Filled
from pyoctave_ml.grading.markbook import Markbook
from pyoctave_ml.grading.marks import Mark, Sheet, Status
from pyoctave_ml.grading.overrides import Overrides
from pyoctave_ml.grading.rubric import Rubric, figure


@dataclass
class Mistake:
    """What several students did alike. `who` has the place and the name of each."""

    function: str
    mark: Mark
    detail: str
    who: list[tuple[int, str]] = field(default_factory=list)


@dataclass
class Summary:
    """`shares` are the decided scores, each as a part of what it is out of."""

    shares: list[float] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)
    overridden: list[str] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)
    options: dict[str, None] = field(default_factory=dict)
    right: Counter[str] = field(default_factory=Counter)
    mistakes: list[Mistake] = field(default_factory=list)


@dataclass
class Results:
    """`graded` counts the submissions that this run marked; the rest had not changed.

    `notes` tell of files that it moved or copied.
    """

    assignment: Assignment
    disputes: list[Dispute]
    rubric: Rubric
    book: Markbook
    is_sandboxed: bool = True
    graded: int = 0
    notes: list[str] = field(default_factory=list)
    late: set[str] = field(default_factory=set)
    overrides: Overrides = field(default_factory=Overrides)
    gradebook: Filled | None = None

    @property
    def listing(self) -> list[str]:
        return listing_of(self.assignment, self.rubric)

    @property
    def warnings(self) -> list[str]:
        return warnings_of(self.assignment, self.rubric, self.disputes)

    @property
    def findings(self) -> list[str]:
        """What the teacher should know, that only grading the class could tell."""
        lapsed, stale = ", ".join(self.lapsed), ", ".join(self.summary.stale)
        options = " ".join(self.summary.options)
        said = {
            "Some answers are right under a convention that could also be a mistake. To accept "
            f"them all, grade again with {options}": options,
            f"Nobody handed in {lapsed}, so the total leaves that out. To count it, give it "
            "points.": lapsed,
            f"The work of {stale} has changed since its override was written. The override still "
            "holds: edit it to confirm that.": stale,
        }
        return [*(text for text, names in said.items() if names), *self.overrides.notes]

    @cached_property
    def lapsed(self) -> list[str]:
        """The functions that nobody in the class handed in, unless that is all of them."""
        lapsed, count = set(self.assignment.may_lapse), 0
        for sheet in self.book if lapsed else ():
            if any(mark.status.is_decided for mark in sheet.marks):
                lapsed &= {mark.function for mark in sheet.marks if mark.status is Status.MISSING}
                count += 1
        is_telling = count > 1 and len(lapsed) < len(self.assignment.functions)
        return sorted(lapsed) if is_telling else []

    @property
    def functions(self) -> list[str]:
        return [name for name in self.assignment.functions if name not in self.lapsed]

    def sheets(self) -> Iterator[Sheet]:
        """As every report shows them."""
        for sheet in self.book:
            sheet.marks = [mark for mark in sheet.marks if mark.function not in self.lapsed]
            sheet.is_late = sheet.name in self.late
            self.overrides.apply(sheet)
            yield sheet

    @cached_property
    def summary(self) -> Summary:
        summary, mistakes = Summary(), dict[tuple[object, ...], Mistake]()
        for place, sheet in enumerate(self.sheets(), 1):
            if self.rubric.score(sheet) is None:
                summary.waiting.append(sheet.name)
            else:
                summary.shares.append(self.rubric.scaled(sheet, 1e6) / 1e6)
            for names, is_so in (
                (summary.late, sheet.is_late),
                (summary.overridden, sheet.override),
                (summary.stale, sheet.override and sheet.override.is_stale),
            ):
                if is_so:
                    names.append(sheet.name)
            for mark in sheet.marks:
                summary.options |= dict.fromkeys(mark.accepted_with)
                summary.right[mark.function] += mark.status in (Status.RIGHT, Status.EDGE)
                if mark.status.is_decided and not (mark.status is Status.RIGHT or mark.is_skipped):
                    new = Mistake(
                        mark.function, replace(mark, example=None, given=None), _detail(mark)
                    )
                    mistakes.setdefault(_kind(mark, place), new).who.append((place, sheet.name))
        summary.mistakes = sorted(mistakes.values(), key=lambda mistake: -len(mistake.who))
        return summary


def _kind(mark: Mark, place: int) -> tuple[object, ...]:
    """Two answers go together if they are the same. With no answers, it goes by what happened."""
    has_answers = mark.status in (Status.EDGE, Status.PARTLY, Status.WRONG, Status.ERROR)
    own = (mark.fingerprint or place) if has_answers else ""
    return mark.function, mark.status, own, mark.message if mark.status is Status.FORBIDDEN else ""


def _detail(mark: Mark) -> str:
    wrong = " and ".join(name for name, how in mark.outputs.items() if how != "right")
    cause = mark.cause or (mark.status is Status.EDGE and "; ".join(mark.edges))
    if mark.example and not cause and mark.status is not Status.ERROR:
        shown = [each for each in mark.example.outputs if each.got and "\n" not in each.got]
        cause = next((f"{each.got} for {each.expected}" for each in shown), "")
    if mark.status is Status.ERROR and not cause:
        cause = mark.fingerprint
    return ": ".join(filter(None, (wrong if len(mark.outputs) > 1 else "", cause or "")))


def listing_of(assignment: Assignment, rubric: Rubric) -> list[str]:
    """What is graded, and what is not."""

    def entry(name: str) -> str:
        optional = ", optional" if name in assignment.optional else ""
        return f"{name} ({figure(rubric.maximum(name))}{optional})"

    functions = assignment.functions
    forbidden = dict.fromkeys(name for names in assignment.forbidden.values() for name in names)
    credit = "no points" if rubric.edge_credit == 1 else f"{1 - rubric.edge_credit:.0%}"
    lists = {
        f"Graded, out of {figure(rubric.max_score(functions))}": list(map(entry, functions)),
        "Handed out, and not graded": assignment.handed_out,
        f"Harmless edges, which cost {credit}": assignment.harmless,
        "Forbidden": list(forbidden),
        "A Python program may keep its own conventions, unless own_conventions = false": (
            ["labels from 0", "unrolling by rows", "other arguments"]
            * assignment.allows_own_conventions
        ),
    }
    return [f"{title}: {', '.join(names)}." for title, names in lists.items() if names]


def warnings_of(assignment: Assignment, rubric: Rubric, disputes: list[Dispute]) -> list[str]:
    return warnings_about(assignment.recording, disputes) + rubric.warnings(assignment.functions)
