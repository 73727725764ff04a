"""Why a text gives no tree."""

import unicodedata
from dataclasses import dataclass
from enum import Enum, auto

from pyoctave_ml.errors import CannotRun


class Refusal(Enum):
    SYNTAX = auto()
    CLASSDEF = auto()
    TOO_DEEP = auto()
    TOO_LARGE = auto()


@dataclass(eq=False)
class ParseError(CannotRun):
    """`character` is the one at that line and column, and is empty at the end of the text."""

    reason: Refusal
    problem: str
    line: int
    column: int
    character: str

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.problem}"


def described(character: str) -> str:
    """Name a character that may be invisible, or look like another."""
    if "\udc80" <= character <= "\udcff":
        return f"byte 0x{ord(character) - 0xDC00:02X}"
    if character.isascii() and character.isprintable():
        return repr(character)
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    return f"{character!r} ({name})"
