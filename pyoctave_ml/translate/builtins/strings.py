"""Functions of text."""

import re
from collections.abc import Callable, Sequence
from functools import reduce

from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.builtins.templates import is_a_row, raw, without_escapes, word
from pyoctave_ml.translate.code import Code, Level, Outputs, Result, called, infix, listed, text_of
from pyoctave_ml.translate.conversions import count
from pyoctave_ml.translate.helpers.patterns import python_pattern, python_replacement
from pyoctave_ml.translate.kinds import COUNT, FLAG, NUMBER, TEXT, Kind, Of, Shape

TEXTS = Kind(Shape.ROW, Of.CELL, items=TEXT)
_ROWS = TEXT.shaped(Shape.MATRIX)
_PLACES = Kind(Shape.ROW, Of.WHOLE, may_be_empty=True)
_LETTER_TESTS = {
    "isspace": "str.isspace",
    "isalpha": "str.isalpha",
    "isletter": "str.isalpha",
    "isdigit": "str.isdigit",
    "isalnum": "str.isalnum",
    "isupper": "str.isupper",
    "islower": "str.islower",
}
_PARTS = ("start", "end", "tokenExtents", "match", "tokens", "names", "split")
_OPTIONS = ("once", "ignorecase", "lineanchors", "dotexceptnewline", "emptymatch")


def _each(call: Call, x: Code, change: Callable[[Code], Code]) -> Code:
    """Change a text, or each of a cell's."""
    if x.of is Of.CELL and x.shape is not Shape.MATRIX:
        new = change(Code("_text", TEXT))
        return Code(
            f"[{new} for _text in {x.at(Level.OR)}]", Kind(x.shape, Of.CELL, items=new.kind)
        )
    if not (is_a_row(x) or x.of is Of.UNKNOWN):
        raise call.unsupported()
    return change(x)


def _is_surely_text(code: Code) -> bool:
    return is_a_row(code) and not code.may_be_empty and all(k.of is Of.TEXT for k in code.seen)


@rule("strcmp strcmpi strncmp strncmpi")
def strcmp(call: Call, a: Code, b: Code, length: Code | None = None) -> Code:
    any_case = call.name.endswith("i")
    if bool(length) != ("n" in call.name) or Shape.MATRIX in (a.shape, b.shape):
        raise call.unsupported()
    if _is_surely_text(a) and _is_surely_text(b):
        a, b = (Code(f"{each.atom}[:{count(length)}]") if length else each for each in (a, b))
        a, b = (_lowered(each) if any_case else each for each in (a, b))
        return infix(a, "==", b, FLAG)
    cells = [each.shape for each in (a, b) if each.of is Of.CELL]
    shape = reduce(Shape.__or__, cells, Shape.SCALAR)
    rest = [*([count(length)] if length else []), *["any_case=True"] * any_case]
    result = called("oc.strcmp", Kind(shape, Of.LOGICAL), a, b, *rest)
    return Code(f"{result}[0]", FLAG) if cells and shape is Shape.SCALAR else result


def _lowered(x: Code) -> Code:
    return text_of(word(x).lower()) if word(x) else Code(f"{x.atom}.lower()", x.kind)


@rule("lower tolower upper toupper")
def case(call: Call, x: Code) -> Code:
    if x.of <= Of.COMPLEX:
        return x
    method = call.name.removeprefix("to")
    return _each(call, x, lambda text: Code(f"{text.atom}.{method}()", text.kind))


@rule("strtrim deblank")
def trimmed(call: Call, x: Code) -> Code:
    method = "strip" if call.name == "strtrim" else "rstrip"
    return _each(call, x, lambda text: Code(f"{text.atom}.{method}()", TEXT))


@rule("strcat")
def strcat(call: Call, *parts: Code) -> Code:
    """Texts lose their final blanks, but for those in a cell."""
    cells = [part for part in parts if part.of is Of.CELL]
    if len(cells) > 1 or not parts or not all(is_a_row(p) or p.of is Of.CELL for p in parts):
        raise call.unsupported()

    def joined(item: Code) -> Code:
        pieces = (item if p.of is Of.CELL else _unpadded(p) for p in parts)
        return reduce(lambda left, right: infix(left, "+", right, TEXT), pieces)

    return _each(call, (cells or parts)[0], joined)


def _unpadded(x: Code) -> Code:
    if isinstance(x.constant, str):
        return text_of(x.constant.rstrip(" "))
    return x if x.base.startswith(("str(", "oc.num2str(")) else Code(f'{x.atom}.rstrip(" ")', TEXT)


@rule("strrep")
def strrep(call: Call, x: Code, old: Code, new: Code) -> Code:
    if not (is_a_row(old) and is_a_row(new)):
        raise call.unsupported()
    part = word(old)
    if part and not any(part.startswith(part[k:]) for k in range(1, len(part))):
        return _each(call, x, lambda text: called(f"{text.atom}.replace", TEXT, old, new))
    return _each(call, x, lambda text: called("oc.strrep", TEXT, text, old, new))


@rule("strfind")
def strfind(call: Call, x: Code, part: Code) -> Code:
    return _each(call, x, lambda text: called("oc.strfind", _PLACES, text, part))


@rule("startsWith endsWith")
def starts_with(call: Call, x: Code, part: Code) -> Code:
    if not is_a_row(x):
        raise call.unsupported()
    choices = f"tuple({part})" if part.of is Of.CELL else part
    return called(f"{x.atom}.{call.name.lower()}", FLAG, choices)


@rule("strtok")
def strtok(call: Call, x: Code, *delimiters: Code) -> Outputs:
    if len(delimiters) > 1 or not all(map(is_a_row, call.arguments)):
        raise call.unsupported()
    return Outputs(f"oc.strtok({listed(call.arguments)})", (TEXT, TEXT))


@rule("strsplit")
def strsplit(call: Call, x: Code, *others: Code) -> Code:
    given = [without_escapes(each) if word(each) else each for each in others[: len(others) % 2]]
    pairs = others[len(given) :]
    if call.outputs > 1 or [word(e).lower() for e in pairs[::2]] not in (
        [],
        ["collapsedelimiters"],
    ):
        raise call.unsupported()
    return called("oc.strsplit", TEXTS, x, *given, *(f"collapse={each}" for each in pairs[1:]))


@rule("strjoin")
def strjoin(call: Call, items: Code, between: Code | None = None) -> Code:
    if between and not is_a_row(between):
        raise call.unsupported()
    return called(f"{without_escapes(between or text_of(' ')).atom}.join", TEXT, items)


def _options(call: Call, options: Sequence[Code], allowed: Sequence[str]) -> list[str]:
    words = [word(each).lower() for each in options] + ["ignorecase"] * call.name.endswith("i")
    if not set(words) <= set(allowed):
        raise call.unsupported()
    return words


def _plain_pattern(pattern: str) -> re.Pattern[str] | None:
    """A pattern for `re.sub`, if that finds what Octave does: it cannot match empty text."""
    pattern = python_pattern(pattern)
    try:
        least, _ = re._parser.parse(pattern).getwidth()
    except re.error:
        return None
    return re.compile(pattern) if least else None


def _literal(code: Code) -> object:
    return raw(word(code)) if word(code) else code


@rule("regexprep")
def regexprep(call: Call, x: Code, pattern: Code, new: Code, *options: Code) -> Code:
    words, plain = _options(call, options, _OPTIONS), _plain_pattern(word(pattern))
    if not plain or words or not isinstance(new.constant, str):
        rest = [_literal(pattern), _literal(new), *map(repr, words)]
        return _each(call, x, lambda text: called("oc.regexprep", TEXT, text, *rest))
    given = raw(plain.pattern), raw(python_replacement(new.constant, plain.groups))
    flags = ["flags=re.DOTALL"] * ("." in re.sub(r"\\.", "", plain.pattern))
    return _each(call, x, lambda text: called("re.sub", TEXT, *given, text, *flags))


@rule("regexp regexpi")
def regexp(call: Call, x: Code, pattern: Code, *options: Code) -> Result:
    words = _options(call, options, _OPTIONS + _PARTS)
    wanted = list(dict.fromkeys([*(w for w in words if w in _PARTS), *_PARTS]))[: call.outputs or 1]
    flags = [repr(each) for each in words if each in _OPTIONS]
    kinds = {"start": _PLACES, "end": _PLACES, "match": TEXTS, "split": TEXTS}
    kinds["tokens"] = Kind(Shape.ROW, Of.CELL, items=TEXTS)
    if "once" in words:
        place = Kind(COUNT.shape, COUNT.of, may_be_empty=True)
        kinds |= {"start": place, "end": place, "match": TEXT, "tokens": TEXTS.shaped(Shape.COLUMN)}
    if not set(wanted) <= set(kinds) or not is_a_row(pattern):
        raise call.unsupported()

    def found(part: str) -> Code:
        rest = _literal(pattern), repr(part), *flags
        return _each(call, x, lambda text: called("oc.regexp", kinds[part], text, *rest))

    return tuple(map(found, wanted))


@rule("str2double")
def str2double(call: Call, x: Code) -> Code:
    if x.shape is Shape.MATRIX:
        raise call.unsupported()
    if x.of is Of.CELL and x.kind.is_scalar:
        return called("oc.str2double", NUMBER, f"{x.atom}[0]")
    return called("oc.str2double", NUMBER.shaped(x.shape) if x.of is Of.CELL else NUMBER, x)


@rule("isstring")
def isstring(call: Call, x: Code) -> Code:
    """Octave has no such class."""
    return Code("False", FLAG)


@rule("char", spread=True)
def char(call: Call, x: Code, *others: Code) -> Code:
    if (others or x.is_spread) and all(map(is_a_row, call.arguments)):
        return called("oc.char_matrix", _ROWS, f"[{listed(call.arguments)}]")
    if others or x.is_spread or (x.of is Of.CELL and x.shape is Shape.MATRIX):
        raise call.unsupported()
    if x.of is Of.CELL:
        is_one = x.kind.is_scalar or x.was_only(Shape.SCALAR)
        return Code(f"{x.atom}[0]", TEXT) if is_one else called("oc.char_matrix", _ROWS, x)
    if x.of is Of.TEXT:
        return x
    if isinstance(x.constant, float) and 0 <= x.constant < 128:
        return text_of(chr(int(x.constant)))
    if x.shape in (Shape.MATRIX, Shape.COLUMN):
        return Code(f"[oc.text(_row) for _row in {x.at(Level.OR)}]", _ROWS)
    if x.kind.is_scalar and not x.may_be_empty:
        return called("chr", TEXT.shaped(Shape.SCALAR), count(x))
    return called("oc.text", TEXT, x)


@rule("cellstr")
def cellstr(call: Call, x: Code) -> Code:
    if x.of is Of.CELL:
        return x
    if x.of is not Of.TEXT:
        raise call.unsupported()
    if x.shape is Shape.MATRIX:
        return Code(f'[_row.rstrip(" ") for _row in {x.atom}]', TEXTS.shaped(Shape.COLUMN))
    return Code(f"[{_unpadded(x)}]", TEXTS.shaped(Shape.SCALAR))


@rule("iscellstr")
def iscellstr(call: Call, x: Code) -> Code:
    if x.of not in (Of.CELL, Of.UNKNOWN):
        return Code("False", FLAG)
    if x.shape is Shape.MATRIX:
        raise call.unsupported()
    every = Code(f"all(isinstance(_item, str) for _item in {x.at(Level.OR)})", FLAG)
    return every if x.of is Of.CELL else infix(Code(f"isinstance({x}, list)"), "and", every, FLAG)


@rule(" ".join(_LETTER_TESTS))
def letter_test(call: Call, x: Code) -> Code:
    test = _LETTER_TESTS[call.name]
    if x.of is Of.TEXT and x.kind.is_scalar:
        return Code(f"{x.atom}.{test.removeprefix('str.')}()", FLAG)
    if x.shape is Shape.MATRIX or x.of is Of.CELL:
        raise call.unsupported()
    return called("oc.letters_that", Kind(x.shape, Of.LOGICAL), test, x)


@rule("blanks")
def blanks(call: Call, length: Code) -> Code:
    return infix(text_of(" "), "*", count(length), TEXT)


@rule("newline")
def newline(call: Call) -> Code:
    return text_of("\n")


@rule("dec2bin dec2hex")
def in_base(call: Call, x: Code, width: Code | None = None) -> Code:
    if not x.kind.is_scalar:
        raise call.unsupported()
    digits = f"np.base_repr({count(x)}, {2 if call.name == 'dec2bin' else 16})"
    return Code(f"{digits}.zfill({count(width)})" if width else digits, TEXT)


@rule("bin2dec hex2dec")
def from_base(call: Call, x: Code) -> Code:
    if not is_a_row(x):
        raise call.unsupported()
    return called("int", COUNT, x, 2 if call.name == "bin2dec" else 16)
