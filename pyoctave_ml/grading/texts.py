"""What the text of a function shows: the names it calls, and whether it was ever filled in."""

import ast
import codecs
import re

from pyoctave_ml.bridge.mfiles import NOISE, outside_block_comments

DEFINED = re.compile(r"(?:\b|\\n)def[ \t]+(\w+)", re.ASCII)
# Octave 9 dropped these spellings.
DROPPED = {r"\.\*\*": ".^", r"\*\*": "^", r"\.\+": "+", r"\.-": "-", r"\\$": "..."}

_HEADER = re.compile(r"^[ \t]*function\b(?:[^=(\n]{0,200}=)?[ \t]*(\w+)", re.MULTILINE | re.ASCII)
_CALL = re.compile(r"\b([A-Za-z]\w*+)[ \t]*\(|@[ \t]*(\w+)", re.ASCII)
_EMPTY_GAP = re.compile(r"YOUR CODE HERE.*\n(?:[ \t]*+(?:[%#](?! ?={9}).*)?\n)*+[ \t]*[%#] ?={9}")
_ONLY_SHAPES = {
    "zeros",
    "zeros_like",
    "array",
    "size",
    "length",
    "numel",
    "len",
    "NotImplementedError",
}


def octave_code(text: str) -> str:
    """The text without its comments and strings."""
    lines = (line for _, line in outside_block_comments(text))
    return "\n".join(NOISE.sub(lambda noise: "\\" * (noise[0][0] == "\\"), line) for line in lines)


def octave_calls(text: str) -> frozenset[str]:
    code = octave_code(text)
    named = re.findall(r"""\b(?:feval|cellfun|arrayfun|fmin\w+) ?\( ?["'](\w+)""", text)
    called = {"".join(match) for match in _CALL.findall(code)}
    return frozenset(called.union(named).difference(_HEADER.findall(code)))


def octave_functions(data: bytes) -> dict[str, bytes]:
    """Each function of a file as a file of its own, on the lines where it stood."""
    lines = dict(outside_block_comments(data.removeprefix(codecs.BOM_UTF8).decode("latin-1")))
    starts = [(n, found[1]) for n, line in lines.items() if (found := _HEADER.match(line))][:200]
    ends = [number for number, _ in starts[1:]] + [max(lines, default=0) + 1]
    return {
        name: "\n".join(lines.get(n, "") * (n >= start) for n in range(1, end)).encode("latin-1")
        + b"\n"
        for (start, name), end in zip(starts, ends, strict=False)
    }


def python_calls(node: ast.AST | None) -> frozenset[str]:
    inner = list(ast.walk(node)) if node else []
    names = [each for each in inner if isinstance(each, ast.Name)]
    own = {each.id for each in names if isinstance(each.ctx, ast.Store)}
    own |= {each.arg for each in inner if isinstance(each, ast.arg)}
    own |= {each.name for each in inner if isinstance(each, ast.FunctionDef)}
    attributes = {each.attr for each in inner if isinstance(each, ast.Attribute)}
    return frozenset({each.id for each in names} - own | attributes)


def computes_nothing(text: str, language: str) -> bool:
    """Whether a function does no more than a template's setting of its outputs to zero."""
    if language == "Octave":
        code = octave_code(text).replace("(:)", "")
        calls = {name for name, _ in _CALL.findall(code)} - set(_HEADER.findall(code))
        return calls <= _ONLY_SHAPES and not re.search(r"[-+*/\\^<>']", code)
    nodes = list(ast.walk(ast.parse(text)))
    calls = {ast.unparse(n.func).rpartition(".")[2] for n in nodes if isinstance(n, ast.Call)}
    operations = (ast.BinOp, ast.UnaryOp, ast.AugAssign, ast.Compare, ast.For, ast.While)
    is_idle = calls <= _ONLY_SHAPES and not any(isinstance(n, operations) for n in nodes)
    return bool(text) and is_idle


def has_empty_gap(text: str) -> bool:
    """Whether nothing stands where the course's templates ask for code."""
    return bool(_EMPTY_GAP.search(text[:20_000]))
