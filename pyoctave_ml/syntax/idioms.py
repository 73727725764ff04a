"""What older Octaves accepted and Octave 10 refuses, and the same in today's words.

Tokens tell, so the text need not parse.
"""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyoctave_ml.syntax.lexer import SEPARATORS, Kind, Token, code_tokens
from pyoctave_ml.syntax.rewriting import Edit, rewrite
from pyoctave_ml.syntax.scanning import dropped_spellings

# These took a vector's first element for a dimension. `rand`, `eye`, `cell` and `reshape` still do.
_FILLERS = ("zeros", "ones", "true", "false", "NaN", "nan", "Inf", "inf", "NA")
_CONTINUED = re.compile(r"\.\.\.[ \t]*+(?=[\r\n])")
# Text that has neither is spared the lexer.
_MAY_HAVE_SPELLING = re.compile(r"\.[+-]|\*\*|\\[ \t]*+[%#\r\n]")
_MAY_HAVE_SIZE = re.compile(r"\bsize[ \t]*+\((?![ \t]*+\w++[ \t]*+,)")


class OldIdiom(NamedTuple):
    line: int
    old: str
    new: str
    edits: tuple[Edit, ...]


@functools.lru_cache(512)
def old_idioms(text: str) -> tuple[OldIdiom, ...]:
    """Return each dropped spelling, and each `size(A)` that stands for one dimension.

    >>> [(idiom.old, idiom.new) for idiom in old_idioms("y = ones(size(A), 1) .+ 2")]
    [('size(A) as one dimension', 'size(A, 1)'), ('.+', '+')]
    """
    found: list[OldIdiom] = []
    if _MAY_HAVE_SIZE.search(text):
        found += _sizes_as_dimensions(list(code_tokens(text)))
    if _MAY_HAVE_SPELLING.search(text):
        found += (_respelt(token, text) for token in dropped_spellings(text))
    if '"' in text and _CONTINUED.search(text):
        found += _continued_strings(text)
    return tuple(sorted(found, key=lambda idiom: idiom.line))


def modernized(text: str) -> str:
    """Return the text as today's Octave would have it, with every line where it was.

    A size as a dimension is left to `pyoctave_filled`, which must be on the path.
    """
    return rewrite(text, [edit for idiom in old_idioms(text) for edit in idiom.edits])


def _respelt(token: Token, text: str) -> OldIdiom:
    # Without the spaces, `[a .+b]` would become two elements, and `a.--b` a decrement.
    left = "" if text[token.start - 1 : token.start].isspace() else " "
    right = "" if text[token.end : token.end + 1].isspace() else " "
    edit = Edit(token, instead=left + token.symbol + right)
    return OldIdiom(token.line, token.text, token.symbol, (edit,))


def _continued_strings(text: str) -> Iterator[OldIdiom]:
    for token in code_tokens(text):
        if token.kind is Kind.STRING and (new := _CONTINUED.sub(r"\\", token.text)) != token.text:
            edits = (Edit(token, instead=new),)
            yield OldIdiom(token.line, "... to continue a string", "\\", edits)


def _sizes_as_dimensions(code: Sequence[Token]) -> Iterator[OldIdiom]:
    """`ones(size(A), 1)`, also by way of `m = size(A)`, but not `ones(size(A), "int8")`."""
    brackets = _Brackets(code)
    sizes: set[str] = set()
    classes: set[str] = set()
    for k, token in enumerate(code[:-1]):
        if token.symbol == "function":
            sizes, classes = set(), set()
        elif token.kind is not Kind.NAME or (k and code[k - 1].symbol == "."):
            continue
        elif code[k + 1].symbol == "=" and not token.depth:
            value = brackets.item_at(k + 2)
            if brackets.has_size(value, sizes):
                sizes.add(token.text)
            elif _names_a_class(code, value, classes):
                classes.add(token.text)
        elif token.text in _FILLERS and code[k + 1].symbol == "(":
            given = brackets.arguments(k + 1)
            if len(given) < 2 or _names_a_class(code, given[1], classes):
                continue
            if any(brackets.has_size(argument, sizes) for argument in given):
                edits = (
                    Edit(token, instead="pyoctave_filled"),
                    Edit(code[k + 1], after=f"@{token.text},"),
                )
                yield OldIdiom(token.line, "size(A) as one dimension", "size(A, 1)", edits)


def _names_a_class(code: Sequence[Token], item: Sequence[int], classes: set[str]) -> bool:
    return any(code[k].kind is Kind.STRING or code[k].text in {"class", *classes} for k in item[:1])


class _Brackets:
    """An item is an argument or a value: the places of its tokens, but for those in brackets."""

    def __init__(self, code: Sequence[Token]) -> None:
        self._code, self._closers, opened = code, dict[int, int](), []
        for k, token in enumerate(code):
            if token.symbol in ("(", "[", "{"):
                opened.append(k)
            elif token.symbol in (")", "]", "}") and opened:
                self._closers[opened.pop()] = k

    def item_at(self, k: int) -> list[int]:
        item = []
        while k < len(self._code) and self._code[k].symbol not in {*SEPARATORS, ")", "="}:
            item.append(k)
            k = self._closers.get(k, k) + 1
        return item

    def arguments(self, opener: int) -> list[list[int]]:
        items, k = [], opener + 1
        while k < self._closers.get(opener, 0) and (item := self.item_at(k)):
            items.append(item)
            k = self._closers.get(item[-1], item[-1]) + 2
        return items

    def has_size(self, item: Sequence[int], sizes: set[str]) -> bool:
        """Whether one of its terms is a whole size, and not an element of one."""
        texts = [*(self._code[k].text for k in item), "", ""]
        for place, text in enumerate(texts[:-2]):
            if place and texts[place - 1] == ".":
                continue
            if text in sizes and texts[place + 1] != "(":
                return True
            is_call = text == "size" and texts[place + 1] == "(" and texts[place + 2] != "("
            if is_call and len(self.arguments(item[place + 1])) == 1:
                return True
        return False
