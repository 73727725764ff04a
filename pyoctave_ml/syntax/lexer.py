"""From text to tokens. All that depends on spaces or on context is settled here.

The lexer accepts any text: what it cannot read becomes an ERROR token, and it goes on.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from pyoctave_ml.syntax.literals import NUMBER, STRINGS, string_value


class Kind(Enum):
    NAME = auto()  # Also a keyword that names a field, and the `end` of an index.
    NUMBER = auto()
    STRING = auto()
    WORD = auto()  # An argument in command syntax: the `on` of `hold on`.
    KEYWORD = auto()
    OPERATOR = auto()  # Also brackets, separators and line ends.
    COMMENT = auto()
    CONTINUATION = auto()
    ERROR = auto()


class Token(NamedTuple):
    """`text` is as written, and is empty for the comma that a space stands for in `[a b]`.

    `symbol` is the one modern spelling of a keyword, operator or continuation, and else empty.
    `value` is what a string or word stands for. `depth` counts the brackets around the token.
    """

    kind: Kind
    text: str
    symbol: str
    value: str
    depth: int
    line: int
    column: int
    start: int
    end: int

    @property
    def is_dropped(self) -> bool:
        """Whether Octave 9 and later refuse this spelling."""
        if self.kind is Kind.CONTINUATION:
            return self.text != self.symbol
        return self.kind is Kind.OPERATOR and self.text in _DROPPED


LINE_BREAK = re.compile(r"\r\n?|\n")
SEPARATORS = frozenset(",;\n")
OPENERS = frozenset(
    {"function", "arguments", "if", "switch", "for", "parfor", "while", "do", "try"}
    | {"unwind_protect"}
)
CLOSERS = frozenset(
    {"end", "endfunction", "endarguments", "endif", "endswitch", "endfor", "endparfor"}
    | {"endwhile", "until", "end_try_catch", "end_unwind_protect"}
)

_DROPPED = {".+": "+", ".-": "-", "**": "^", ".**": ".^"}
_DROPPED |= {f"{old}=": f"{new}=" for old, new in _DROPPED.items()}
_SPELLINGS = _DROPPED | {"~": "!", "~=": "!="}
_BEFORE_A_STATEMENT = SEPARATORS.union(
    {"else", "otherwise", "do", "try", "catch", "unwind_protect", "unwind_protect_cleanup"}
)
_KEYWORDS = (OPENERS | CLOSERS | _BEFORE_A_STATEMENT).union(
    {"elseif", "case", "break", "continue", "return", "global", "persistent", "classdef"}
) - {"arguments"}
_NEVER_COMMANDS = frozenset({"e", "pi", "I", "i", "J", "j", "Inf", "inf", "NaN", "nan"})

_TOKEN = re.compile(
    rf"""[ \t]*+ (?:
        (?P<name> [A-Za-z_$][A-Za-z0-9_$]*+ )
      | (?P<newline> \r\n? | \n )
      | (?P<comment> [%\#][^\r\n]*+ )
      | (?P<number> {NUMBER} )
      | (?P<continuation> \.\.\. | \\(?=[ \t]*+[%\#\r\n]) )
      | (?P<operator> \+\+ | -- | && | \|\| | \.' | \.?(?:\*\*|[-+*/\\^])=? | [<>=~!&|]=?
                    | [()\[\]{{}},;:@.'?] )
      | (?P<other> . )
    )""",
    re.VERBOSE,
)
_BLOCK_START = re.compile(r"[%#]\{[ \t]*")
_BLOCK_MARK = re.compile(r"[\r\n][ \t]*+[%#]([{}])[ \t]*+(?![^\r\n])")
_REST_OF_LINE = re.compile(r"[ \t]*+([^\r\n]*)")
_ARGUMENTS_LINE = re.compile(r"[ \t]*+(?:\([A-Za-z, ]*+\)[ \t]*+)?[%#,;\r\n]")
_WORD_END = re.compile(r"[;%#\r\n]|\.\.\.|\Z")


class _Inside(Enum):
    MATRIX = auto()  # Or a cell array: spaces part elements, and line ends part rows.
    PARENTHESES = auto()  # Or the braces of an index.
    PARAMETERS = auto()  # Of an anonymous function.
    LAMBDA = auto()  # Its body, within a matrix: spaces part nothing until the element ends.


def tokenize(text: str) -> Iterator[Token]:
    """Yield the tokens of any text, comments included, reading no further than is asked."""
    return _Lexer(text).tokens()


def code_tokens(text: str) -> Iterator[Token]:
    """Yield the tokens other than comments and continuations."""
    return (each for each in tokenize(text) if each.kind not in (Kind.COMMENT, Kind.CONTINUATION))


class _Lexer:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at, self.line, self.line_start = 0, 1, 0
        self.inside: list[_Inside] = []  # One entry for each open bracket.
        self.previous = "\n"  # The symbol of the last token of code.
        self.is_spaced = False  # Whether space or a continuation followed that token.
        self.after_operand = False
        self.at_statement_start = True
        self.may_be_command = False
        self.in_command = False
        self.may_open_arguments = False
        self.in_arguments = False
        self.joins_next_line = False

    def tokens(self) -> Iterator[Token]:
        while match := _TOKEN.match(self.text, self.at):
            group = match.lastgroup or ""
            start, end = match.span(group)
            is_first_on_line = self.at == self.line_start
            self.is_spaced |= start > self.at
            if group == "comment":
                yield self._comment(start, end, is_first_on_line)
            elif group == "continuation":
                yield from self._continuation(start, end)
            elif group == "newline":
                yield from self._newline(start, end)
            elif self._is_word(group, match[group], end):
                yield self._word(start)
            else:
                if self._starts_element(group, match[group], end):
                    yield self._code(Kind.OPERATOR, start, start, ",")
                yield self._plain(group, match[group], start, end)

    def _take(self, kind: Kind, start: int, end: int, symbol: str = "", value: str = "") -> Token:
        text, column = self.text[start:end], start - self.line_start + 1
        token = Token(kind, text, symbol, value, len(self.inside), self.line, column, start, end)
        if "\n" in text or "\r" in text:
            for line_break in LINE_BREAK.finditer(text):
                self.line, self.line_start = self.line + 1, start + line_break.end()
        self.at = end
        return token

    def _code(self, kind: Kind, start: int, end: int, symbol: str = "", value: str = "") -> Token:
        """Take a token that the grammar will see, and note what it means for the next."""
        if self.at_statement_start and symbol not in SEPARATORS:
            self.may_open_arguments = self.in_arguments or symbol == "function"
            self.in_arguments = symbol == "arguments" or (self.in_arguments and not symbol)
        self.after_operand = not symbol or (symbol in ("++", "--") and self.after_operand)
        self.at_statement_start = symbol in _BEFORE_A_STATEMENT and not self.inside
        self.previous, self.is_spaced, self.may_be_command = symbol, False, False
        self.in_command = kind is Kind.WORD
        return self._take(kind, start, end, symbol, value)

    def _is_inside(self, context: _Inside) -> bool:
        return bool(self.inside) and self.inside[-1] is context

    def _space_follows(self, end: int) -> bool:
        return self.text.startswith((" ", "\t"), end)

    def _comment(self, start: int, end: int, is_first_on_line: bool) -> Token:
        self.joins_next_line = is_first_on_line
        if _BLOCK_START.fullmatch(self.text, start, end):
            self.joins_next_line, end = True, self._block_end(end)
        return self._take(Kind.COMMENT, start, end)

    def _block_end(self, start: int) -> int:
        depth = 1
        for mark in _BLOCK_MARK.finditer(self.text, start):
            depth += 1 if mark[1] == "{" else -1
            if not depth:
                return mark.end()
        return len(self.text)

    def _continuation(self, start: int, end: int) -> Iterator[Token]:
        self.joins_next_line = self.is_spaced = True
        yield self._take(Kind.CONTINUATION, start, end, "...")
        if (rest := _REST_OF_LINE.match(self.text, end)) and rest[1]:
            yield self._take(Kind.COMMENT, *rest.span(1))

    def _newline(self, start: int, end: int) -> Iterator[Token]:
        in_matrix = self._is_inside(_Inside.MATRIX) or self._is_inside(_Inside.LAMBDA)
        if self.joins_next_line or (self.inside and not in_matrix):
            self.joins_next_line, self.is_spaced = False, True
            self.at, self.line, self.line_start = end, self.line + 1, end
        else:
            yield self._operator(";" if in_matrix else "\n", start, end)

    def _is_word(self, group: str, text: str, end: int) -> bool:
        """`a -1` is a command, while `a - 1`, `a-1`, `a (1)` and `a =1` are not."""
        if self.in_command:
            return text not in SEPARATORS
        if not (self.may_be_command and self.is_spaced):
            return False
        if group != "operator" or text in ("'", "."):
            return True
        is_never_a_word = text in ("=", "\\", ".'") or text in "()[]{},;"
        return not is_never_a_word and not self._space_follows(end)

    def _word(self, start: int) -> Token:
        """Brackets keep spaces, commas and quotes within a word."""
        at, depth, parts = start, 0, []
        while not _WORD_END.match(self.text, at) and (depth or self.text[at] not in " \t,"):
            character = self.text[at]
            if character in STRINGS and not depth:
                at, value = self._quoted(at)
                if value is None:
                    return self._code(Kind.ERROR, start, at)
                parts.append(value)
            else:
                depth += (character in "([{") - (character in ")]}")
                at += 1
                parts.append(character)
        return self._code(Kind.WORD, start, at, value="".join(parts))

    def _quoted(self, start: int) -> tuple[int, str | None]:
        """Where a string ends, and its value if it is closed."""
        quote = self.text[start]
        match = STRINGS[quote].match(self.text, start)
        assert match
        return match.end(), string_value(quote, match["body"]) if match["closed"] else None

    def _starts_element(self, group: str, text: str, end: int) -> bool:
        """`[a -1]` and `[a (1)]` have two elements, while `[a - 1]` has one."""
        if not (self.is_spaced and self.after_operand and self._is_inside(_Inside.MATRIX)):
            return False
        if text in ("+", "-", "++", "--"):
            return not self._space_follows(end)
        return group != "operator" or text in ("(", "[", "{", "'", "@", "~", "!")

    def _plain(self, group: str, text: str, start: int, end: int) -> Token:
        if group == "name":
            return self._name(text, start, end)
        if text == '"' or (text == "'" and not self.after_operand):
            end, value = self._quoted(start)
            kind = Kind.ERROR if value is None else Kind.STRING
            return self._code(kind, start, end, value=value or "")
        if group == "operator":
            return self._operator(_SPELLINGS.get(text, text), start, end)
        return self._code(Kind.NUMBER if group == "number" else Kind.ERROR, start, end)

    def _name(self, text: str, start: int, end: int) -> Token:
        if self._is_keyword(text, end):
            self.inside.clear()  # A bracket that was left open spoils no more than this.
            self.at_statement_start = True
            return self._code(Kind.KEYWORD, start, end, text)
        may_be_command = self.at_statement_start and not self.in_arguments
        token = self._code(Kind.NAME, start, end)
        self.may_be_command = may_be_command and text not in _NEVER_COMMANDS
        return token

    def _is_keyword(self, text: str, end: int) -> bool:
        if text == "arguments" and self.may_open_arguments and self.at_statement_start:
            return bool(_ARGUMENTS_LINE.match(self.text, end))
        return text in _KEYWORDS and self.previous != "." and not (text == "end" and self.inside)

    def _operator(self, symbol: str, start: int, end: int) -> Token:
        if symbol in (",", ";") and self._is_inside(_Inside.LAMBDA):
            self.inside[-1] = _Inside.MATRIX
        opened = self._opened_by(symbol)
        closed = self.inside.pop() if symbol in (")", "]", "}") and self.inside else None
        token = self._code(Kind.OPERATOR, start, end, symbol)
        if opened:
            self.inside.append(opened)
        elif closed is _Inside.PARAMETERS:
            if self._is_inside(_Inside.MATRIX):
                self.inside[-1] = _Inside.LAMBDA
        elif closed or symbol in ("'", ".'"):
            self.after_operand = True
        return token

    def _opened_by(self, symbol: str) -> _Inside | None:
        if symbol == "(":
            return _Inside.PARAMETERS if self.previous == "@" else _Inside.PARENTHESES
        if symbol == "{" and self.after_operand:
            return _Inside.PARENTHESES
        return _Inside.MATRIX if symbol in ("[", "{") else None
