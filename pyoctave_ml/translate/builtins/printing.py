"""Printing, numbers as text, and errors."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.builtins.templates import (
    Parts,
    as_template,
    f_string,
    formatted,
    is_a_row,
    parts_of,
    word,
)
from pyoctave_ml.translate.code import Code, Effect, Level, called, listed, text_of
from pyoctave_ml.translate.conversions import count, flat, matrix, narrowed, numeric, truth
from pyoctave_ml.translate.kinds import COUNT, TEXT, Kind, Of, Shape

_STREAMS = {"stdout": 1.0, "stderr": 2.0}
_IDENTIFIER = re.compile(r"[^\s%:]+(:[^\s%:]+)+")


def _print(*arguments: object) -> str:
    return f"print({listed(each for each in arguments if each)})"


def _to(stream: Code | None) -> str:
    """The keyword that makes `print` write there."""
    if stream is None or stream.constant == 1:
        return ""
    return "file=sys.stderr" if stream.constant == 2 else f"file=oc.stream({stream})"


@rule("stdout stderr")
def standard_stream(call: Call) -> Code:
    return Code(f"{_STREAMS[call.name]:.0f}", COUNT, constant=_STREAMS[call.name])


@rule("display", sparse=True)
def display(call: Call, value: Code, label: Code | None = None) -> Effect:
    """The core gives a label, for a result that has no semicolon."""
    name = word(label) or (str(value) if str(value).isidentifier() else "")
    if not name:
        return _shown(value)
    between = 'sep="\\n"' * (value.shape in (Shape.MATRIX, Shape.ARRAY))
    return Effect((_print(text_of(f"{name} ="), value, between),))


def _shown(value: Code, stream: Code | None = None) -> Effect:
    if value.of is Of.TEXT and value.shape is Shape.MATRIX:
        return Effect((_print(f"*{value.atom}", 'sep="\\n"', _to(stream)),))
    return Effect((_print(value, _to(stream)),))


@rule("disp", sparse=True)
def disp(call: Call, value: Code) -> Effect:
    return _shown(value)


@rule("fdisp")
def fdisp(call: Call, stream: Code, value: Code) -> Effect:
    return _shown(value, stream)


@rule("puts fputs")
def puts(call: Call, first: Code, second: Code | None = None) -> Effect:
    return Effect((_print(second or first, 'end=""', _to(second and first)),))


def _printed(parts: Parts, values: Sequence[Code], to: str) -> str | None:
    *conversions, (ending, _, _) = parts
    text = f_string([*conversions, (ending.removesuffix("\n"), "", "")], values)
    if text is None:
        return None
    return _print(text.constant != "" and text, 'end=""' * (not ending.endswith("\n")), to)


@rule("printf fprintf", spread=True)
def printf(call: Call, template: Code, *values: Code) -> Effect:
    stream = None
    if call.name == "fprintf" and template.kind.is_number and values:
        stream, template, values = template, values[0], values[1:]
    to, parts = _to(stream), parts_of(template)
    if parts and (line := _printed(parts, values, to)):
        return Effect((line,))
    if parts and len(values) == 1 and _is_worth_a_loop(values[0]):
        each = Code("_value", replace(values[0].kind, shape=Shape.SCALAR, may_be_empty=False))
        if line := _printed(parts, [each], to):
            return Effect((f"for {each} in {flat(values[0])}:", f"    {line}"))
    if to:
        return Effect((_print(formatted(template, values), 'end=""', to),))
    return Effect((f"oc.printf({listed([as_template(template), *values])})",))


def _is_worth_a_loop(value: Code) -> bool:
    is_array = value.kind.is_number and value.shape not in (Shape.SCALAR, Shape.UNKNOWN)
    return is_array and not (value.may_be_empty or value.is_spread)


@rule("sprintf", spread=True)
def sprintf(call: Call, template: Code, *values: Code) -> Code:
    return formatted(template, values)


def _as_rows(x: Code) -> tuple[Code, Kind]:
    """A helper takes a 1-D array for a row."""
    x = narrowed(x)
    is_tall = x.shape in (Shape.COLUMN, Shape.MATRIX)
    return matrix(x) if is_tall else x, TEXT.shaped(Shape.MATRIX) if is_tall else TEXT


@rule("num2str")
def num2str(call: Call, x: Code, style: Code | None = None) -> Code:
    if x.of is Of.TEXT:
        return x
    is_one = x.kind.is_scalar and not x.may_be_empty
    if is_one and x.of is Of.WHOLE and not style:
        return called("str", TEXT, x)
    digits = style.constant if style and isinstance(style.constant, float) else 0
    if digits >= 1 and (plain := f_string([("", f".{digits:.0f}", "g"), ("", "", "")], [x])):
        return plain
    x, kind = _as_rows(x)
    return called("oc.num2str", kind, x, *([as_template(style)] if style else []))


@rule("int2str")
def int2str(call: Call, x: Code) -> Code:
    return num2str(call, x if x.of <= Of.WHOLE else call.apply(text_of("round"), [x]))


@rule("mat2str")
def mat2str(call: Call, x: Code, *digits: Code) -> Code:
    if not x.kind.is_number or len(digits) > 1 or any(map(word, digits)):
        raise call.unsupported()
    return called("oc.mat2str", TEXT, _as_rows(x)[0], *map(count, digits))


def _message(arguments: Sequence[Code]) -> tuple[Code | None, Code]:
    """The identifier, if there is one, and the message."""
    has_name = len(arguments) > 1 and bool(_IDENTIFIER.fullmatch(word(arguments[0])))
    template, *values = arguments[has_name:]
    if len(arguments) == 1:  # Alone, it is no template.
        return None, text_of(word(template).removesuffix("\n")) if word(template) else template
    if isinstance(template.constant, str):
        template = text_of(word(as_template(template)).removesuffix("\n"))
    return arguments[0] if has_name else None, formatted(template, values)


def _error(arguments: Sequence[Code]) -> str:
    identifier, message = _message(arguments)
    return f"oc.identified({identifier}, {message})" if identifier else f"ValueError({message})"


@rule("error", spread=True)
def error(call: Call, first: Code, *others: Code) -> Effect:
    if first.of is Of.STRUCT and not others:
        identifier = f'{first.atom}.get("identifier", "")'
        return Effect((f'raise oc.identified({identifier}, {first.atom}["message"])',))
    if first.of not in (Of.TEXT, Of.UNKNOWN):
        raise call.unsupported()
    line = f"raise {_error(call.arguments)}"
    if first.constant == "":
        return Effect()
    if str(first).isidentifier() and not others:  # An empty message is no error.
        return Effect((f"if len({first}):", f"    {line}"))
    if first.level is Level.CONDITIONAL and not others:
        return Effect((f"if _message := {first}:", "    raise ValueError(_message)"))
    return Effect((line,))


@rule("rethrow")
def rethrow(call: Call, caught: Code) -> Effect:
    return error(call, caught) if caught.of is Of.STRUCT else Effect((f"raise {caught}",))


@rule("print_usage")
def print_usage(call: Call) -> Effect:
    return Effect(('raise TypeError("Invalid call")',))


@rule("nargchk")
def nargchk(call: Call, least: Code, most: Code, given: Code) -> Code:
    many = f'"too many input arguments" if {given.atom} > {most.atom} else ""'
    text = f'"not enough input arguments" if {given.atom} < {least.atom} else {many}'
    return Code(text, TEXT, Level.CONDITIONAL)


@rule("warning", spread=True)
def warning(call: Call, first: Code, *others: Code) -> Effect:
    if word(first) in ("on", "off"):
        return Effect()
    if not is_a_row(first) or word(first) in ("error", "query"):
        raise call.unsupported()
    return Effect((f"warnings.warn({_message(call.arguments)[1]})",))


@rule("assert")
def assert_(call: Call, first: Code, *others: Code) -> Effect:
    if not others:
        return Effect((f"assert {truth(first)}",))
    if others[0].of is Of.TEXT and first.of is not Of.TEXT:
        return Effect((f"assert {truth(first)}, {_message(others)[1]}",))
    if is_a_row(first) and len(others) == 1:
        return Effect((f"assert {first.at(Level.BIT_OR)} == {others[0].at(Level.BIT_OR)}",))
    if len(others) > 2 or not first.kind.is_number:
        raise call.unsupported()
    pair = listed([first, numeric(others[0])])
    if len(others) == 1:
        return Effect((f"np.testing.assert_array_equal({pair})",))
    if not isinstance(tolerance := others[1].constant, float):
        raise call.unsupported()
    limits = f"rtol={-tolerance}" if tolerance < 0 else f"rtol=0, atol={others[1]}"
    return Effect((f"np.testing.assert_allclose({pair}, {limits})",))
