"""Octave's templates as f-strings, where an f-string says the same."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace

from pyoctave_ml.translate.code import Code, Level, Untranslatable, called, text_of
from pyoctave_ml.translate.helpers.printing import template_parts, unescaped
from pyoctave_ml.translate.kinds import TEXT, Oddity, Of, Shape

Parts = Sequence[tuple[str, str, str]]


def word(code: Code | None) -> str:
    """The text that is written out in the source, if it is."""
    is_written = code and code.of is Of.TEXT and isinstance(code.constant, str)
    return str(code.constant) if code and is_written else ""


def is_a_row(code: Code) -> bool:
    """Whether it is always one `str`."""
    return code.of is Of.TEXT and code.shape is not Shape.MATRIX


def raw(text: str) -> str:
    """A string's literal, which is raw if that spares it backslashes."""
    if "\\" in text and text.isprintable() and '"' not in text and not text.endswith("\\"):
        return f'r"{text}"'
    return repr(text)


def without_escapes(code: Code) -> Code:
    """Text as a function that reads escapes in single quotes takes it."""
    if isinstance(code.constant, str):
        return code if code.is_verbatim else text_of(unescaped(code.constant))
    return called("oc.unescaped", TEXT, code)


def as_template(code: Code) -> Code:
    """For a helper, which reads the escapes that are left."""
    if not isinstance(code.constant, str):
        return code
    return text_of(word(without_escapes(code)).replace("\\", "\\\\"))


def parts_of(template: Code) -> Parts | None:
    """None if it is not written out."""
    if not isinstance(template.constant, str):
        return None
    try:
        return template_parts(word(as_template(template)))
    except ValueError:
        raise Untranslatable("a template with a % that starts no conversion") from None


def formatted(template: Code, values: Sequence[Code]) -> Code:
    """`sprintf (template, values...)`."""
    parts = parts_of(template)
    plain = parts and f_string(parts, values)
    return plain or called("oc.sprintf", TEXT, as_template(template), *values)


def f_string(parts: Parts, values: Sequence[Code]) -> Code | None:
    """It needs one value for each conversion. Python spells Inf and NaN without capitals."""
    values = [each for value in values for each in _one_by_one(value)]
    if len(parts) != len(values) + 1:
        return None
    if not values:
        return text_of(parts[0][0])
    pieces = []
    for (words, layout, letter), value in zip(parts, values, strict=False):
        if not (field := _field(layout, letter, value)):
            return None
        pieces += [_literal(words), field]
    return Code(f'f"{"".join(pieces)}{_literal(parts[-1][0])}"', TEXT)


def _one_by_one(value: Code) -> Sequence[Code]:
    is_written_out = value.kind.is_number and value.shape.is_vector and not value.size_of
    return value.elements if is_written_out and value.elements else [value]


def _literal(words: str) -> str:
    special = {'"': '\\"', "{": "{{", "}": "}}", "'": "'"}
    return "".join(special.get(letter) or repr(letter)[1:-1] for letter in words)


def _is_one_real(value: Code) -> bool:
    return value.kind.is_scalar and value.of <= Of.DOUBLE and not value.may_be_empty


def _is_natural(value: Code) -> bool:
    """Python would count a minus sign among the digits."""
    return value.of is Of.WHOLE and not value.was_ever(Oddity.NEGATIVE)


def _field(layout: str, letter: str, value: Code) -> str | None:
    found = re.fullmatch(r"(-?)([+ ]?0?)([1-9]\d*)?(\.\d+)?", layout)
    if not found or value.is_spread:
        return None
    left, flags, width, precision = found.groups("")
    if is_a_row(value) and (letter == "s" or (letter == "c" and value.kind.is_scalar)):
        spec = f"{'' if not width else '<' if left else '>'}{width}{precision}"
    elif not _is_one_real(value) or (left and "0" in flags):
        return None
    elif letter in "feEgG":
        spec = f"{'<' * len(left)}{flags}{width}{precision}{letter}"
    elif letter in "di" and not precision and (ending := whole_format(value)) is not None:
        spec = f"{'<' * len(left)}{flags}{width}{ending}"
    elif letter in "di" and layout == precision and _is_natural(value):
        spec = f"0{precision[1:]}d"
    else:
        return None
    # Python 3.11 allows none of these inside a field.
    text = ast.unparse(ast.parse(replace(value, is_spread=False).at(Level.OR)))
    text = text if value.level >= Level.OR else f"({text})"
    if set(text) & set('"\\#{}'):
        return None
    return f"{{{text}{':' * bool(spec)}{spec}}}"


def whole_format(value: Code) -> str | None:
    """The format that shows a scalar without a point, if it is known to be whole."""
    if value.of is Of.WHOLE or "int" in value.kind.dtype:
        return ""
    if value.of is Of.LOGICAL:
        return "d"
    is_whole = bool(value.seen) and all(kind.of <= Of.WHOLE for kind in value.seen)
    return ".15g" if is_whole else None  # Any fraction that comes later is still shown.
