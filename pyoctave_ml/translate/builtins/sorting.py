"""Sorting, sets, and searching."""

from dataclasses import replace

from pyoctave_ml.translate.builtins.numbers import (
    as_seen,
    computed,
    from_one,
    gave,
    numbers,
    option,
    places,
    vector,
    way_of,
)
from pyoctave_ml.translate.builtins.reductions import along
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import Code, Outputs, Result, called, infix, listed
from pyoctave_ml.translate.conversions import count, dense, flat, floating, matrix, whole
from pyoctave_ml.translate.kinds import COUNT, FLAG, TEXT, Kind, Of, Shape

_INDICES = places(Shape.COLUMN)


def _items(call: Call, x: Code) -> Code:
    """Text, or a cell of texts, which must be one row or column."""
    if x.of not in (Of.TEXT, Of.CELL) or x.shape in (Shape.MATRIX, Shape.ARRAY):
        raise call.unsupported()
    return x


def _as_given(x: Code, items: str) -> Code:
    """A list of what x holds, held as x is."""
    return (
        Code(f'"".join({items})', TEXT)
        if x.of is Of.TEXT
        else Code(items, x.kind.shaped(x.shape if x.shape.is_vector else Shape.ROW))
    )


@rule("sort")
def sort(call: Call, x: Code, *others: Code) -> Result:
    words = [option(call, each, "ascend descend") for each in others if each.of is Of.TEXT]
    dimension = next((each for each in others if each.of is not Of.TEXT), None)
    options = ["descending=True"] * ("descend" in words)
    if not x.kind.is_number:
        if dimension:
            raise call.unsupported()
        ordered = _as_given(
            x, f"sorted({listed([_items(call, x), *['reverse=True'] * len(options)])})"
        )
        order = f"oc.sort({listed([f'np.array(list({x}))', *options])})[1]"
        return ordered, Code(order, places(ordered.shape))
    if x.kind.is_scalar and call.outputs < 2:
        return x
    is_plain = call.outputs < 2 and x.of is not Of.COMPLEX
    if is_plain and not options:
        text, shape = along(call, "np.sort", x, dimension, reduces=False)
        return Code(text, x.kind.shaped(shape))
    if is_plain and x.shape.is_vector and not dimension:
        return Code(f"np.sort({x})[::-1]", x.kind)
    text, shape = along(call, "oc.sort", x, dimension, *options, reduces=False)
    return Outputs(text, (x.kind.shaped(shape), places(shape)))


@rule("sortrows")
def sortrows(call: Call, x: Code, columns: Code | None = None) -> Outputs:
    if not x.kind.is_number or x.of is Of.COMPLEX:
        raise call.unsupported()
    given = [matrix(x), *([whole(numbers(call, columns))] if columns else [])]
    return Outputs(f"oc.sortrows({listed(given)})", (x.kind.shaped(Shape.MATRIX), _INDICES))


@rule("issorted")
def issorted(call: Call, x: Code) -> Code:
    return called("oc.issorted", FLAG, vector(call, x))


@rule("unique")
def unique(call: Call, x: Code, *words: Code) -> Result:
    options = [option(call, word, "rows stable first last sorted") for word in words]
    flags = [f"{word}=True" for word in options if word in ("stable", "last")]
    if not x.kind.is_number:
        values = _as_given(x, f"sorted(set({_items(call, x)}))")
        if options:
            raise call.unsupported()
        parts = (Code(f"oc.unique(np.array(list({x})))[{place}]", _INDICES) for place in (1, 2))
        return values, *parts
    if x.of is Of.COMPLEX:
        raise call.unsupported()
    is_by_rows, way = "rows" in options, way_of(x)
    kind = x.kind.shaped(Shape.MATRIX if is_by_rows else way)
    if call.outputs > 1 or flags:
        given = listed([matrix(x) if is_by_rows else flat(x), *flags])
        return Outputs(f"oc.unique({given})", (kind, _INDICES, _INDICES))
    if is_by_rows:
        return called("np.unique", kind, matrix(x), "axis=0")
    has_no_nan = x.of <= Of.WHOLE or "int" in x.kind.dtype
    return called("np.unique", kind, x, *["equal_nan=False"] * (not has_no_nan))


@rule("union intersect setdiff setxor")
def of_two_sets(call: Call, a: Code, b: Code, word: Code | None = None) -> Result:
    is_by_rows = bool(word and option(call, word, "rows"))
    if not (a.kind.is_number and b.kind.is_number):
        return _of_two_lists(call, a, b)
    if Of.COMPLEX in (a.of, b.of):
        raise call.unsupported()
    sides = [a] if call.name == "setdiff" else [x for x in (a, b) if x.shape is not Shape.EMPTY]
    way = Shape.ROW if all(way_of(x) is Shape.ROW for x in sides) else Shape.COLUMN
    kind = replace(computed(way, *sides, least=Of.LOGICAL), dtype=max(a.kind.dtype, b.kind.dtype))
    if call.name != "setdiff":
        kind = kind.made_of(max(kind.of, computed(way, a, b, least=Of.LOGICAL).of))
    if not is_by_rows and call.outputs < 2:
        return called(
            f"np.{call.name}1d",
            kind,
            floating(a) if kind.of is Of.DOUBLE and b.kind.is_scalar and not kind.dtype else a,
            b,
        )
    if call.name not in ("intersect", "setdiff"):
        raise call.unsupported()
    held, kind = (matrix, kind.shaped(Shape.MATRIX)) if is_by_rows else (flat, kind)
    indices = (_INDICES,) * (1 + (call.name == "intersect"))
    return Outputs(
        f"oc.{call.name}({held(a)}, {held(b)})",
        (kind.made_of(computed(way, a, least=Of.LOGICAL).of), *indices),
    )


def _of_two_lists(call: Call, a: Code, b: Code) -> Code:
    like = a if a.of is Of.CELL else b
    sets = (
        f"{{{x}}}" if x.of is Of.TEXT and like.of is Of.CELL else f"set({_items(call, x)})"
        for x in (a, b)
    )
    symbol = {"union": " | ", "intersect": " & ", "setdiff": " - ", "setxor": " ^ "}[call.name]
    return _as_given(like, f"sorted({symbol.join(sets)})")


@rule("ismember")
def ismember(call: Call, x: Code, members: Code, word: Code | None = None) -> Result:
    if members.of is Of.CELL or x.of is Of.CELL:
        texts = _items(call, members) if members.of is Of.CELL else Code(f"[{members}]")
        if x.of is Of.TEXT and call.outputs < 2:
            return infix(_items(call, x), "in", texts, FLAG)
        shape = Shape.SCALAR if x.of is Of.TEXT else x.shape if x.shape.is_vector else Shape.ROW
        given = f"{_items(call, x)}, {texts}"
    elif word and option(call, word, "rows"):
        shape, given = Shape.COLUMN, f"{matrix(x)}, {matrix(members)}, rows=True"
    else:
        x, members = numbers(call, x), numbers(call, members)
        if call.outputs < 2 and x.kind.is_scalar and not x.may_be_empty and members.shape.is_vector:
            return infix(x, "in", members, FLAG)
        if call.outputs < 2:
            return called("np.isin", Kind(x.shape, Of.LOGICAL), x, members)
        shape, given = x.shape, f"{x}, {flat(members)}"
    return Outputs(f"oc.ismember({given})", (Kind(shape, Of.LOGICAL), places(shape)))


@rule("find", sparse=True)
def find(call: Call, x: Code, limit: Code | None = None, word: Code | None = None) -> Result:
    x = as_seen(numbers(call, x))
    way, part = way_of(x), ""
    if limit:
        is_last = word and option(call, word, "first last") == "last"
        part = (
            f"[-{count(limit).atom.strip('()') if limit.constant else count(limit).atom}:]"
            if is_last
            else f"[:{count(limit)}]"
        )
        if limit.constant == 1 and call.seen and not gave(call, Shape.EMPTY):
            way, part = Shape.SCALAR, "[-1]" if is_last else "[0]"
    if call.outputs > 1:
        text = f"oc.find({listed([matrix(x), *([f'np.s_{part}'] if part else [])])})"
        return Outputs(text, (places(way), places(way), x.kind.shaped(way)))
    x = dense(x)
    by_columns = {
        Shape.MATRIX: f"{x.atom}.T",
        Shape.ARRAY: f"{x.atom}.T",
        Shape.UNKNOWN: f"np.transpose({x})",
    }
    found = f"np.flatnonzero({by_columns.get(x.shape, x)})"
    if part == "[:1]":  # Most often it is used as one number.
        return Code(f"oc.first_if_any({found})", replace(COUNT, may_be_empty=True), offset=1)
    return from_one(found + part, way)


@rule("nonzeros", sparse=True)
def nonzeros(call: Call, x: Code) -> Code:
    x = numbers(call, x)
    return Code(f"oc.find({matrix(x)})[2]", x.kind.shaped(Shape.COLUMN))


@rule("lookup")
def lookup(call: Call, table: Code, x: Code) -> Code:
    return called("oc.lookup", places(x.shape), vector(call, table), numbers(call, x))


@rule("histc")
def histc(call: Call, x: Code, edges: Code) -> Outputs:
    x = as_seen(numbers(call, x))
    if not (x.shape.is_vector or x.kind.is_scalar):
        raise call.unsupported()
    kinds = (computed(way_of(x)), COUNT.shaped(way_of(x)))
    return Outputs(f"oc.histc({flat(x)}, {vector(call, edges)})", kinds)


@rule("perms")
def perms(call: Call, x: Code) -> Code:
    x = vector(call, x)
    return called("oc.perms", x.kind.shaped(Shape.MATRIX), x)
