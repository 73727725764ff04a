"""Python's lines, with the comments and blank lines of the source kept in their places."""

import re
import textwrap
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pyoctave_ml.syntax import tree

INDENT = "    "
CELL = "# %%"
_WIDTH = 88
_FOR_THE_EDITOR = re.compile(r"%#ok(<[^>]*>)?\s*")  # It silences a warning of MATLAB's.


def comment_lines(comment: tree.Comment) -> list[str]:
    """Its words, without its marks."""
    lines = comment.text.splitlines() or [""]
    if len(lines) > 1:
        return textwrap.dedent("\n".join(lines[1:-1])).splitlines()
    return [_FOR_THE_EDITOR.sub("", lines[0]).lstrip("%#").removeprefix("...").rstrip()]


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text.expandtabs(4)).rstrip()


def as_comment(text: str) -> str:
    """No comment of the user's may read as a directive to a tool."""
    text = _printable(text)
    is_directive = (
        text.strip().lower().startswith(("noqa", "fmt:", "type:", "ruff:", "yapf:", "isort:"))
    )
    return f"#{' ' * (text[:1] not in ' ')}{'# ' * is_directive}{text}".rstrip()


def docstring(lines: Sequence[str]) -> list[str]:
    first, *rest = [_printable(line) for line in lines] or [""]
    text = "\n".join([first.strip(), *textwrap.dedent("\n".join(rest)).splitlines()]).strip()
    text = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    if "\n" not in text:
        return [f'"""{text}{" " * text.endswith(chr(34))}"""']
    return f'"""{text}\n"""'.splitlines()


class Layout:
    def __init__(self, text: str, comments: Sequence[tree.Comment]) -> None:
        self.text, self._waiting = text, deque(comments)
        self.lines: list[str] = []
        self._depth, self._end = 0, -1
        self._statements = 0

    def add(self, *lines: str) -> None:
        for line in (each for text in lines for each in text.split("\n")):
            self.lines.append(INDENT * self._depth + line if line else "")
            self._statements += bool(line) and not line.startswith("#")

    def reach(self, position: int) -> None:
        """Write the comments and blank lines that come before this place in the source."""
        while self._waiting and self._waiting[0].start < position:
            comment = self._waiting.popleft()
            self._gap(comment.start)
            is_cell = comment.text.startswith("%% ") or comment.text.rstrip() == "%%"
            lines = list(map(as_comment, comment_lines(comment)))
            self.add(*([CELL + lines[0][1:]] if is_cell and not self._depth else lines))
            self._end = comment.end
        self._gap(position)

    def _gap(self, position: int) -> None:
        between = self.text[self._end : position].splitlines()[1:] if self._end >= 0 else []
        is_open = not self.lines or not self.lines[-1] or self.lines[-1].endswith(":")
        ends_in_a_break = self.text[position - 1 : position] in ("\n", "\r")
        blank = between if ends_in_a_break else between[:-1]
        if not is_open and any(not line.strip() for line in blank):
            self.lines.append("")
        self._end = max(self._end, position) if self._end >= 0 else self._end

    def statement(self, start: int, end: int, lines: Sequence[str]) -> None:
        """Write what stands for this stretch of the source, with the comment after it."""
        self.reach(start)
        inside = []
        while self._waiting and self._waiting[0].start < end:
            inside += comment_lines(self._waiting.popleft())
        self._end, after = end, ""
        if self._waiting and not self.text[end : self._waiting[0].start].strip(" \t;,)"):
            comment = self._waiting.popleft()
            after, self._end = " ".join(comment_lines(comment)).rstrip(), comment.end
        last = f"{lines[-1]}  {as_comment(after)}" if lines else ""
        if after and last and len(INDENT * self._depth + last.rpartition("\n")[2]) <= _WIDTH:
            lines = [*lines[:-1], last]
        else:  # The formatter would break up the code to make room for it.
            inside.append(after)
        self.add(*(as_comment(text) for text in inside if text.strip()), *lines)

    def skip_to(self, position: int) -> None:
        self._end = position

    def take_comments(self, start: int, end: int) -> list[tree.Comment]:
        """Those that a nested function will write."""
        taken = [comment for comment in self._waiting if start <= comment.start < end]
        self._waiting = deque(comment for comment in self._waiting if comment not in taken)
        return taken

    @contextmanager
    def indented(self) -> Iterator[None]:
        before = self._statements
        self._depth += 1
        try:
            yield
            if self._statements == before:
                self.add("pass")
        finally:
            self._depth -= 1
