"""Code for another Python than the grader's: an older is rewritten, and a newer is recognised."""

import contextlib
import io
import re
import subprocess
import sys
import tokenize
from collections.abc import Iterator, Sequence
from pathlib import Path
from tokenize import TokenInfo

from pyoctave_ml.grading.isolation.runtimes import runtime
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.python.loader.reading import read, text_of

_NEWEST, _SECONDS = 14, 20
# Text that has none of these is spared the tokenizer.
_MAY_BE_OLD = re.compile(
    r"\bprint\b(?![ \t]*\()"
    r"|\b(?:xrange|raw_input|unicode|basestring|long|iter(?:items|keys|values))\b"
    r"|<>|\d[lL]\b|\b(?:except|raise)\b[^\n:(]*,"
)
_NAMES = {
    "xrange": "range",
    "raw_input": "input",
    "unicode": "str",
    "basestring": "str",
    "long": "int",
}
_METHODS = {"iteritems": "items", "iterkeys": "keys", "itervalues": "values"}
# Each new name is in every version since 2019, so it suits the environment of `--python` too.
_IN_NUMPY = {
    **dict.fromkeys(("float", "float_"), "float64"),
    **dict.fromkeys(("complex", "complex_"), "complex128"),
    **dict.fromkeys(("Inf", "Infinity", "infty"), "inf"),
    **dict.fromkeys(("NaN", "NAN"), "nan"),
    "int": "int_",
    "mat": "asmatrix",
    "product": "prod",
    "row_stack": "vstack",
}
_MAY_BE_RENAMED = re.compile(rf"\b(?:np|numpy)\.(?:{'|'.join(_IN_NUMPY)})\b|\.as_matrix\b")
_LAYOUT = (tokenize.INDENT, tokenize.DEDENT, tokenize.NL, tokenize.COMMENT)

# What to put in place of the text between two places, each a line and a column.
_Edit = tuple[tuple[int, int], tuple[int, int], str]


def as_python_3(text: str) -> str:
    """Rewrite the commonest of Python 2's own words, on the lines where they stand. Only what
    could not run in Python 3 is changed, so `/` divides as it does there."""
    tokens = _tokens(text) if _MAY_BE_OLD.search(text) else []
    if not tokens:
        return text
    edits = [*_words(tokens), *(edit for each in _statements(tokens) for edit in _forms(each))]
    if not edits:
        return text
    # Python 2 let tabs and spaces mix.
    return re.sub(r"(?m)^[ \t]+", lambda found: found[0].expandtabs(), _edited(text, edits))


def with_todays_names(text: str, *, has_rotations: bool) -> str:
    """Rewrite the names that NumPy and pandas have dropped for others of just the same meaning.

    SciPy's rotations have an `as_matrix` of their own.
    """
    tokens = _tokens(text) if _MAY_BE_RENAMED.search(text) else []
    edits: list[_Edit] = []
    for owner, dot, name in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_bare = name.line[name.end[1] :].startswith("()")
        if dot.string != "." or owner.end[0] != name.start[0]:
            continue
        if owner.string in ("np", "numpy") and name.string in _IN_NUMPY:
            edits.append((name.start, name.end, _IN_NUMPY[name.string]))
        elif name.string == "as_matrix" and is_bare and not has_rotations:
            edits.append((name.start, name.end, "to_numpy"))
    return _edited(text, edits)


def _tokens(text: str) -> list[TokenInfo]:
    try:
        tokens = list(tokenize.generate_tokens(io.StringIO(text, newline="").readline))
    except (tokenize.TokenError, SyntaxError):
        return []
    return [token for token in tokens if token.type not in _LAYOUT]


def _edited(text: str, edits: Sequence[_Edit]) -> str:
    lines = io.StringIO(text, newline="").readlines()
    for (line, start), (_, stop), new in sorted(edits, reverse=True):
        lines[line - 1] = lines[line - 1][:start] + new + lines[line - 1][stop:]
    return "".join(lines)


def _words(tokens: Sequence[TokenInfo]) -> Iterator[_Edit]:
    triples = list(zip([tokens[0], *tokens], tokens, tokens[1:], strict=False))
    # A name is the file's own if it is ever anything but called.
    own = {
        t.string for before, t, after in triples if after.string != "(" or before.string == "def"
    }
    for before, token, after in triples:
        word, is_joined = token.string, token.end == after.start
        is_bare = after.line[after.end[1] :].lstrip().startswith(")")  # Unlike six.iteritems(d).
        renamed = _NAMES if before.string != "." else _METHODS if is_bare else {}
        if word in renamed and word not in own:
            yield token.start, token.end, renamed[word]
        elif word == "<>" or (word + after.string == "<>" and is_joined):
            yield token.start, token.end if word == "<>" else after.end, "!="
        elif token.type == tokenize.NUMBER and after.string in ("l", "L") and is_joined:
            yield after.start, after.end, ""


def _statements(tokens: Sequence[TokenInfo]) -> Iterator[list[tuple[TokenInfo, int]]]:
    """Each with the depth of its tokens in brackets. A colon ends the head of a block."""
    statement: list[tuple[TokenInfo, int]] = []
    depth = 0
    for token in tokens:
        depth += (token.string in ("(", "[", "{")) - (token.string in (")", "]", "}"))
        is_end = token.type in (tokenize.NEWLINE, tokenize.ENDMARKER)
        if not (is_end or (token.string in (";", ":") and not depth)):
            statement.append((token, depth))
        elif statement:
            yield statement
            statement = []


def _forms(statement: Sequence[tuple[TokenInfo, int]]) -> Iterator[_Edit]:
    (first, _), (last, _) = statement[0], statement[-1]
    commas = [token for token, depth in statement if token.string == "," and not depth]
    second = statement[1][0] if statement[1:] else first
    is_operand = second.type != tokenize.OP or second.string in ("{", "-")
    if first.string == "print" and second is not first and (is_operand or second.string == "["):
        yield first.end, first.end, "("
        yield last.end, last.end, ")"
    elif first.string == "raise" and len(commas) == 1:
        yield commas[0].start, commas[0].end, "("
        yield last.end, last.end, ")"
    elif first.string == "except" and len(commas) == 1 and last.string[:1].islower():
        yield commas[0].start, commas[0].end, " as "


def version_needed(file: Path, python: str | None) -> str:
    """The oldest Python that can read a file, if that is newer than the one that ran it.

    Ruff's parser knows the syntax of every version, and runs nothing.
    """
    texts = [text_of(file)] if file.suffix == ".py" else []
    if file.suffix == ".ipynb":
        with contextlib.suppress(LoadError):
            texts = [cell.text for cell in read(file) if cell.error and "def " in cell.text]
    own = runtime("Python", python).minor_version
    for text in texts:
        if not _parses(text, own) and _parses(text, _NEWEST):
            return next(f"3.{k}" for k in range(own + 1, _NEWEST + 1) if _parses(text, k))
    return ""


def _parses(text: str, minor: int) -> bool:
    options = ["--isolated", "--no-cache", "--select=E902", f"--target-version=py3{minor}"]
    command = [sys.executable, "-P", "-m", "ruff", "check", "--quiet", *options, "-"]
    code = text.encode(errors="replace")
    return not subprocess.run(command, input=code, capture_output=True, timeout=_SECONDS).returncode
