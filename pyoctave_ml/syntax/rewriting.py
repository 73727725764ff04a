"""Changed copies of a source, in which every line keeps its number."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass

from pyoctave_ml.syntax.lexer import LINE_BREAK, Token
from pyoctave_ml.syntax.tree import Node


@dataclass(frozen=True)
class Edit:
    """Text to put before a node or a token, after it, or in its place."""

    place: Node | Token
    _: KW_ONLY
    before: str = ""
    instead: str | None = None
    after: str = ""


def rewrite(text: str, edits: Iterable[Edit]) -> str:
    """Return the text with the edits made. They may nest: of two at one span, the first is outside.

    Raises ValueError if an edit would move lines, or lies in text that another replaces.

    >>> from pyoctave_ml.syntax import parse
    >>> test = parse("if a > b, end").body[0].branches[0].test
    >>> rewrite("if a > b, end", [Edit(test, before="note(", after=")")])
    'if note(a > b), end'
    """
    pieces: list[str] = []
    around: list[Edit] = []  # Those whose `after` is still to be written.
    at = 0

    def copy_up_to(stop: int) -> None:
        nonlocal at
        while around and (end := around[-1].place.end) <= stop:
            pieces.extend((text[at:end], around.pop().after))
            at = end
        pieces.append(text[at:stop])
        at = stop

    for edit in sorted(edits, key=lambda each: (each.place.start, -each.place.end)):
        place = edit.place
        if _moves_lines(edit, text):
            raise ValueError(f"the edit at line {place.line} would move the lines below it")
        if place.start < at:
            raise ValueError(f"the edit at line {place.line} lies in text that another replaces")
        copy_up_to(place.start)
        pieces.append(edit.before)
        around.append(edit)
        if edit.instead is not None:
            pieces.append(edit.instead)
            at = place.end
    copy_up_to(len(text))
    return "".join(pieces)


def _moves_lines(edit: Edit, text: str) -> bool:
    if LINE_BREAK.search(edit.before + edit.after):
        return True
    if edit.instead is None:
        return False
    old = LINE_BREAK.findall(text, edit.place.start, edit.place.end)
    return len(LINE_BREAK.findall(edit.instead)) != len(old)
