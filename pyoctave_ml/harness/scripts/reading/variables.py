"""What each variable of a script is for, in either language, from the statements that use it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

PRINTED, PLOTS = "printed", "plots"

_THROWAWAY = {"ans", "dummy", "junk", "tmp", "unused", ""}


class Action(Enum):
    ASSIGN = auto()
    UPDATE = auto()  # It changes a part of a variable, or builds on its value.
    COUNT = auto()  # It adds a fixed number.
    ITERATE = auto()
    TEST = auto()
    PRINT = auto()
    PLOT = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Step:
    """A simple statement, or the head of a compound one.

    `flows` are those of its `reads` whose values enter its arithmetic: not their sizes, nor their
    order against others. `loop` is the line of the outermost loop around it. It `is_constant` if it
    assigns what is written out in full.
    """

    line: int
    action: Action
    writes: tuple[str, ...] = ()
    reads: frozenset[str] = frozenset()
    flows: frozenset[str] = frozenset()
    subscripts: frozenset[str] = frozenset()
    loop: int = 0
    is_constant: bool = False


class Purpose(StrEnum):
    """Recordings store these values."""

    RESULT = "result"  # Nothing uses it, so the script computes it for its own sake.
    SHOWN = "shown"
    LAST = "last"  # It is used only in the loop that the script's work ends with.
    INTERMEDIATE = "intermediate"
    CONSTANT = "constant"
    TEMPORARY = "temporary"


class Variable(NamedTuple):
    """`line` is that of its last assignment. It `feeds` other variables, `PRINTED` and `PLOTS`."""

    line: int = 0
    purpose: Purpose = Purpose.INTERMEDIATE
    feeds: Sequence[str] = ()
    is_subscript: bool = False


def variables_of(steps: Sequence[Step]) -> dict[str, Variable]:
    writes: dict[str, list[int]] = {}
    reads: dict[str, list[int]] = {}
    for place, step in enumerate(steps):
        for name in step.writes:
            writes.setdefault(name, []).append(place)
        for name in step.reads - set(step.writes):
            reads.setdefault(name, []).append(place)
    last_loop = next((step.loop for step in reversed(steps) if step.writes), 0)
    variables = {}
    for name, places in writes.items():
        own = [steps[place] for place in places]
        loop = own[-1].loop
        within = [steps[k] for k in reads.get(name, ()) if loop and steps[k].loop == loop]
        after = [steps[k] for k in reads.get(name, ()) if k > places[-1]]
        after = [step for step in after if not (loop and step.loop == loop)]
        purpose = _purpose(name, own, within, after)
        if purpose is Purpose.INTERMEDIATE and loop and loop == last_loop and not after:
            purpose = Purpose.LAST
        feeds = [fed for step in within + after if name in step.flows for fed in _fed_by(step)]
        is_subscript = any(name in step.subscripts for step in within + after)
        variables[name] = Variable(own[-1].line, purpose, [*dict.fromkeys(feeds)], is_subscript)
    return variables


def _fed_by(step: Step) -> Sequence[str]:
    return {Action.PRINT: [PRINTED], Action.PLOT: [PLOTS]}.get(step.action, step.writes)


def _purpose(
    name: str, own: Sequence[Step], within: Sequence[Step], after: Sequence[Step]
) -> Purpose:
    """`own` assign it. The others read it, in the loop of its last assignment or later."""
    last, stem = own[-1], name.lower().rstrip("0123456789_")
    if last.action is Action.ITERATE or stem in _THROWAWAY or name.startswith("_"):
        return Purpose.TEMPORARY
    if last.is_constant and len(own) == 1 and not (stem == "temp" and after):
        return Purpose.CONSTANT
    if any(step.action in (Action.PRINT, Action.PLOT) for step in after):
        return Purpose.SHOWN
    if within and not after:
        in_loop = [step for step in own if step.loop == last.loop]
        starts_afresh = own[0].loop and in_loop[0].action is Action.ASSIGN
        if starts_afresh or all(step.action is Action.COUNT for step in in_loop):
            return Purpose.TEMPORARY
    is_used = bool(within) or any(step.action is not Action.OTHER for step in after)
    if is_used and stem == "temp":  # Where nothing uses it, it is a temperature.
        return Purpose.TEMPORARY
    # `[m, n] = size (X)` gives n only in passing.
    return Purpose.INTERMEDIATE if is_used or len(last.writes) > 1 else Purpose.RESULT
