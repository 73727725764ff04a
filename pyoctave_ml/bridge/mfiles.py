"""Reading a function's signature from its .m file, without starting Octave."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.worker.signature import Signature

_STRING = r""""(?:[^"\\\n]|\\.)*"|(?<![\w)\]}.'])'(?:[^'\n]|'')*'"""
NOISE = re.compile(rf"(?P<string>{_STRING})|(?P<continued>\.\.\..*|\\\s*$)|[%#].*", re.ASCII)
_HEADER = re.compile(r"function\b\s*(?:(\[[^\]]*\]|\w+)\s*=)?\s*[\w.]*\s*(\(.*)?")
_NAME = re.compile(r"[A-Za-z_]\w*|~")


def read_signature(path: Path) -> Signature | None:
    """Return the signature of the function in `path`, or None for a script or a classdef."""
    try:
        # Octave's syntax is ASCII, so the encoding of comments does not matter.
        text = path.read_bytes().removeprefix(codecs.BOM_UTF8).decode("latin-1")
    except OSError as error:
        raise CannotRun(f"cannot read {path}: {error.strerror}") from error
    line, statement = _first_statement(text)
    header = _HEADER.match(statement)
    if header is None:
        return None
    outputs = tuple(_NAME.findall(header[1] or ""))
    return Signature(path.stem, tuple(_parameters(header[2] or "")), outputs, path, line)


def _first_statement(text: str) -> tuple[int, str]:
    """The first line of code, joined to the lines that continue it, and its number."""
    first, parts, depth = 0, [], 0
    for number, line in outside_block_comments(text):
        continued = any(noise["continued"] for noise in NOISE.finditer(line))
        code = NOISE.sub("", line).strip()
        if not code:
            continue
        first = first or number
        parts.append(code)
        depth += code.count("(") - code.count(")")
        if not parts[0].startswith("function") or not (continued or depth > 0):
            break
    return first, " ".join(parts)


def outside_block_comments(text: str) -> Iterator[tuple[int, str]]:
    depth = 0
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if line.strip() in ("%{", "#{"):
            depth += 1
        elif depth:
            depth -= line.strip() in ("%}", "#}")
        else:
            yield number, line


def _parameters(text: str) -> Iterator[str]:
    """The names in the list that `text` starts with, leaving out default values."""
    depth, expected = 0, True
    for token in re.findall(rf"{_NAME.pattern}|\S", text):
        depth += (token in "([{") - (token in ")]}")
        if depth == 0:
            return
        if depth == 1 and token == ",":
            expected = True
        elif expected and _NAME.fullmatch(token):
            expected = False
            yield token
