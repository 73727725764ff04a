"""Cells and structs, and calling a handle on each element."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from pyoctave_ml.translate import indexing
from pyoctave_ml.translate.builtins.strings import TEXTS
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.builtins.templates import word
from pyoctave_ml.translate.code import Code, Level, Result, called, held_to, infix, listed
from pyoctave_ml.translate.conversions import count, length_along
from pyoctave_ml.translate.kinds import (
    COUNT,
    EMPTY,
    FLAG,
    STRUCT,
    TEXT,
    UNKNOWN,
    Kind,
    Of,
    Shape,
    joined,
)

_DTYPES = {Of.LOGICAL: "bool", Of.WHOLE: "int", Of.DOUBLE: "float"}


def _sharing(text: str, kind: Kind, parts: Sequence[Code]) -> Code:
    return Code(text, kind, shares=frozenset().union(*(part.shares for part in parts)))


@rule("cell")
def cell(call: Call, *sizes: Code) -> Code:
    if len(sizes) == 1 and (like := sizes[0].size_of):
        sizes = length_along(like, 0), length_along(like, 1)
    elif len(sizes) == 1:
        sizes = sizes[0].elements or sizes * 2
    if not sizes or any(each.constant == 0 for each in sizes):
        return Code("[]", Kind(Shape.EMPTY, Of.CELL))
    if len(sizes) > 2 or not all(each.kind.is_scalar for each in sizes):
        raise call.unsupported()
    rows, columns = map(count, sizes)
    kind = Kind(Shape.MATRIX, Of.CELL, items=EMPTY)
    if columns.constant == 1 or rows.constant == 1:
        shape, length = (Shape.COLUMN, rows) if rows.constant != 1 else (Shape.ROW, columns)
        return Code(f"[np.array([]) for _ in range({length})]", kind.shaped(shape))
    return Code(f"[[np.array([]) for _ in range({columns})] for _ in range({rows})]", kind)


@rule("struct")
def struct(call: Call, *arguments: Code) -> Code:
    """A cell among the values makes a struct array."""
    names, values = arguments[::2], list(arguments[1::2])
    if len(arguments) == 1 and arguments[0].shape is Shape.EMPTY:
        return Code("[]", STRUCT.shaped(Shape.EMPTY))
    if len(names) != len(values):
        raise call.unsupported()
    lists = []
    for place, value in enumerate(values):
        if value.of is Of.CELL and value.elements and len(value.elements) == 1:
            values[place] = value.elements[0]
        elif value.of is Of.CELL:
            lists.append(value)
            values[place] = Code(f"_item{len(lists)}", value.kind.items or UNKNOWN)
    pairs = list(zip(names, values, strict=True))
    kind = replace(STRUCT, fields=tuple((word(n), value.kind) for n, value in pairs if word(n)))
    text = f"{{{listed(f'{name}: {value}' for name, value in pairs)}}}"
    if not lists:
        return _sharing(text, kind, values)
    if lists[0].shape is Shape.MATRIX:
        raise call.unsupported()
    if lists[0].shape is Shape.EMPTY:
        return Code("[]", kind.shaped(Shape.EMPTY))
    items = [f"_item{place + 1}" for place in range(len(lists))]
    shape = Shape.COLUMN if lists[0].shape is Shape.COLUMN else Shape.ROW
    text = f"copy.deepcopy({text})" if any(v.kind.is_mutable for v in values) else text
    return Code(f"[{text} {_loop(items, lists)}]", kind.shaped(shape))


def _loop(names: Sequence[object], sources: Sequence[Code]) -> str:
    source = f"zip({listed(sources)})" if len(sources) > 1 else sources[0].at(Level.OR)
    return f"for {listed(names)} in {source}"


def _one(call: Call, x: Code) -> Code:
    """A struct that has all the fields."""
    if x.of not in (Of.STRUCT, Of.UNKNOWN) or x.shape is Shape.MATRIX:
        raise call.unsupported()
    if x.shape is Shape.EMPTY:
        return Code(repr(dict.fromkeys(dict(x.kind.fields))))
    return Code(f"{x.atom}[0]") if x.kind.is_list else x


@rule("fieldnames")
def fieldnames(call: Call, x: Code) -> Code:
    return called("list", TEXTS.shaped(Shape.COLUMN), _one(call, x))


@rule("numfields")
def numfields(call: Call, x: Code) -> Code:
    return called("len", COUNT, _one(call, x))


@rule("isfield")
def isfield(call: Call, x: Code, name: Code) -> Code:
    def has(one: Code) -> Code:
        if x.of not in (Of.STRUCT, Of.UNKNOWN):
            return Code("False", FLAG)
        test = infix(one, "in", _one(call, x), FLAG)
        is_sure = x.of is Of.STRUCT and not x.may_be_empty
        if is_sure or x.kind.is_list:
            return test
        return infix(Code(f"isinstance({x}, dict)"), "and", test, FLAG)

    if name.of is not Of.CELL:
        return has(name)
    each = f"{has(Code('_name'))} {_loop(['_name'], [name])}"
    return Code(f"np.array([{each}])", Kind(name.shape, Of.LOGICAL))


@rule("rmfield")
def rmfield(call: Call, x: Code, name: Code) -> Code:
    if x.kind.is_list:
        raise call.unsupported()
    gone = set(map(word, name.elements or [name]))
    kind = replace(x.kind, fields=tuple(pair for pair in x.kind.fields if pair[0] not in gone))
    test = f"_name {'not in' if name.of is Of.CELL else '!='} {name.atom}"
    return x.view(f"{{_name: _value for _name, _value in {x.atom}.items() if {test}}}", kind)


@rule("getfield")
def getfield(call: Call, x: Code, name: Code) -> Code:
    return indexing.field(x, name)


@rule("setfield")
def setfield(call: Call, x: Code, name: Code, value: Code) -> Code:
    if x.of is not Of.STRUCT or x.kind.is_list:
        raise call.unsupported()
    kind = x.kind.with_field(word(name), value.kind) if word(name) else x.kind
    return _sharing(f"{{**{x.atom}, {name}: {value}}}", kind, [x, value])


@rule("struct2cell")
def struct2cell(call: Call, x: Code) -> Code:
    if x.kind.is_list:
        raise call.unsupported()
    kind = Kind(Shape.COLUMN, Of.CELL, items=joined(kind for _, kind in x.kind.fields))
    return x.view(f"list({x.atom}.values())", kind)


@rule("deal", spread=True)
def deal(call: Call, *values: Code) -> Result:
    if len(values) == 1 and values[0].is_spread:
        return values[0]
    if not values or any(value.is_spread for value in values):
        raise call.unsupported()
    return values * max(call.outputs, 1) if len(values) == 1 else values


@rule("num2cell")
def num2cell(call: Call, x: Code) -> Code:
    kind = Kind(x.shape, Of.CELL, items=x.kind.shaped(Shape.SCALAR))
    if x.kind.is_scalar:
        return Code(f"[{x}]", kind)
    if x.kind.is_number and x.shape is Shape.MATRIX:
        return Code(f"[list(_row) for _row in {x.atom}]", kind)
    if x.of is Of.CELL or not (x.shape.is_vector or x.shape is Shape.EMPTY):
        raise call.unsupported()
    return x.view(f"list({x})", kind)


@rule("cell2mat")
def cell2mat(call: Call, x: Code) -> Code:
    items = x.kind.items or UNKNOWN
    way = Shape.COLUMN if x.shape is Shape.COLUMN else Shape.ROW
    if items.of is Of.TEXT and x.shape is not Shape.MATRIX and items.shape is not Shape.MATRIX:
        is_joined = way is Shape.ROW
        return (
            called('"".join', TEXT, x)
            if is_joined
            else called("list", TEXT.shaped(Shape.MATRIX), x)
        )
    if not items.is_number or items.shape in (Shape.UNKNOWN, Shape.ARRAY):
        raise call.unsupported()
    kind = replace(items, of=Of.DOUBLE if items.of is Of.WHOLE else items.of, may_be_empty=False)
    floats = ".astype(float)" * (kind.of is Of.DOUBLE and not kind.dtype)
    if x.shape is not Shape.MATRIX and items.shape in (Shape.SCALAR, way):
        return Code(f"np.hstack({x}){floats}", kind.shaped(way))
    rows = x if x.shape is Shape.MATRIX else f"[{x}]"
    rows = f"[[_item] for _item in {x.atom}]" if x.shape is Shape.COLUMN else rows
    columns = ", columns=True" * (items.shape is Shape.COLUMN)
    return Code(f"oc.cell2mat({rows}{columns}){floats}", kind.shaped(Shape.MATRIX))


@rule("cellfun arrayfun")
def each(call: Call, function: Code, *arguments: Code) -> Code:
    """As a comprehension, in which the handle is called on the kind of one element."""
    names = [word(argument).lower() for argument in arguments]
    split = next((k for k, name in enumerate(names) if k and name[:2] == "un"), len(arguments))
    arrays, options = arguments[:split], arguments[split:]
    if call.outputs > 1 or not arrays or len(options) not in (0, 2) or "errorhandler" in names:
        raise call.unsupported()
    if options and str(options[1]) not in ("False", "True", "0", "1"):
        raise call.unsupported()
    shape, is_uniform = arrays[0].shape, not options or str(options[1]) in ("True", "1")
    items = [_element(call, array, place) for place, array in enumerate(arrays)]
    result = call.apply(function, items)
    names = [item.base.strip("[]") for item in items]
    if str(result) == f"{function.atom}({listed(names)})" and (own := _inlined(function)):
        names, result = own[0], Code(own[1], result.kind)
    if shape is Shape.MATRIX:
        rows = [Code(f"_row{place + 1}") for place in range(len(arrays))]
        text = f"[[{result} {_loop(names, rows)}] {_loop(rows, arrays)}]"
    else:
        is_bare = shape is Shape.SCALAR and arrays[0].of not in (Of.CELL, Of.TEXT)
        text = f"[{result} {_loop(names, [Code(f'[{a}]') for a in arrays] if is_bare else arrays)}]"
    if not is_uniform:
        return _sharing(text, Kind(shape, Of.CELL, items=result.kind), arrays)
    kind = held_to(Code(text, Kind(shape, result.of, result.kind.dtype)), call.seen).kind
    if kind.of is Of.TEXT and shape is not Shape.MATRIX:
        return called('"".join', TEXT, text)
    if not kind.is_number:
        raise call.unsupported()
    dtype = f", dtype={_DTYPES[kind.of]}" if kind.of in _DTYPES and not kind.dtype else ""
    ending = "[0]" * (shape is Shape.SCALAR) if result.kind.is_scalar else ""
    if not result.kind.is_scalar:  # Each is one number, however it is held.
        ending = ".item()" if shape is Shape.SCALAR else ".ravel()"
        ending = f".reshape(len({arrays[0]}), -1)" if shape is Shape.MATRIX else ending
    return Code(f"np.array({text}{dtype}){ending}", kind)


def _inlined(function: Code) -> tuple[list[str], str] | None:
    """The parameters and the body of a `lambda`. What it captures has not yet changed."""
    node = ast.parse(str(function), mode="eval").body
    if not isinstance(node, ast.Lambda) or node.args.vararg:
        return None
    own = node.args.args[: len(node.args.args) - len(node.args.defaults)]
    return [each.arg for each in own], ast.unparse(node.body)


def _element(call: Call, array: Code, place: int) -> Code:
    if array.shape in (Shape.ARRAY, Shape.UNKNOWN) or (
        call.name == "cellfun" and array.of is not Of.CELL
    ):
        raise call.unsupported()
    # It must not hide the variable of a comprehension that it is inside.
    name = f"_item{place + 1 if place else ''}"
    while any(name in str(argument) for argument in call.arguments):
        name += "_"
    if call.name == "cellfun":
        return Code(name, array.kind.items or UNKNOWN)
    kind = replace(array.kind, shape=Shape.SCALAR, may_be_empty=False)
    return Code(f"[{name}]" if array.of is Of.CELL else name, kind)


@rule("func2str")
def func2str(call: Call, handle: Code) -> Code:
    if isinstance(handle.constant, str):
        return Code(repr(handle.constant), TEXT)
    return called("oc.func2str", TEXT, handle)
