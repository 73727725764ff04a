"""Subscripts: from 1 and by columns in Octave, from 0 in Python."""

from collections.abc import Sequence
from dataclasses import replace

from pyoctave_ml.translate.code import (
    Code,
    Level,
    Untranslatable,
    called,
    listed,
    plus,
    without_offset,
)
from pyoctave_ml.translate.conversions import (
    count,
    dense,
    element_count,
    flat,
    length_along,
    matrix,
    numeric,
    shaped,
    whole,
)
from pyoctave_ml.translate.kinds import TEXT, UNKNOWN, Kind, Oddity, Of, Shape
from pyoctave_ml.translate.operators import direction, range_arguments

COLON = Code(":", Kind(Shape.COLUMN, Of.WHOLE))


def end_of(base: Code, place: int, subscripts: int) -> Code:
    """What `end` stands for in the subscript at that place."""
    return element_count(base) if subscripts == 1 else length_along(base, place)


def is_single(subscript: Code) -> bool:
    return subscript.kind.is_scalar and subscript.of is not Of.LOGICAL


def is_slice(subscript: Code, end: Code) -> bool:
    return subscript is COLON or _slice(subscript, end) is not None


def position(subscript: Code, end: Code) -> str:
    """One subscript as Python's: an integer, a slice, or an array."""
    if subscript is COLON:
        return ":"
    if text := _slice(subscript, end):
        return text
    if subscript.of is Of.LOGICAL:
        return str(flat(subscript))
    if subscript.shape.is_vector and any(kind.of is Of.LOGICAL for kind in subscript.seen):
        return f"oc.mask_or_places({subscript})"
    if is_single(subscript):
        is_from_end = subscript.base == end.base and subscript.offset <= 0 and end.constant is None
        return str(subscript.offset - 1) if is_from_end else str(plus(whole(subscript), -1))
    if subscript.span and subscript.of is Of.WHOLE:
        return f"np.arange({listed(range_arguments(subscript.span, 1))})"
    if subscript.elements:
        return f"[{listed(position(element, end) for element in subscript.elements)}]"
    return str(plus(whole(subscript), -1))


def _slice(subscript: Code, end: Code) -> str | None:
    if not subscript.span or subscript.span[1].of is not Of.WHOLE:
        return None
    if not (way := direction(subscript.span[1])):
        return None
    first, step, last = map(count, subscript.span)
    if way < 0:  # A start of -1, or a stop of it, would mean the last element.
        is_end = first.base == end.base and not first.offset
        if not (is_end or first.constant) or not isinstance(last.constant, float):
            return None
        stop = str(plus(last, -2)) if last.constant > 1 else ""
        return f"{'' if is_end else plus(first, -1)}:{stop}:{step}"
    start = "" if first.constant == 1 else position(first, end)
    if last.base == end.base and last.offset <= 0 and end.constant is None:
        stop = str(last.offset or "")
    elif _may_be_negative(last):
        stop = f"max({last}, 0)"
    else:
        stop = str(last)
    return f"{start}:{stop}" if step.constant == 1 else f"{start}:{stop}:{step}"


def _may_be_negative(last: Code) -> bool:
    """Then Octave's range is empty, but Python's slice would count from the end."""
    is_a_difference = last.offset < -1 or (last.level is Level.SUM and " - " in last.base)
    return is_a_difference or last.was_ever(Oddity.NEGATIVE) or last.level is Level.UNARY


def guarded(subscript: Code) -> Code:
    """One that raises wherever Octave's does, for code that catches the error."""
    is_sure = isinstance(subscript.constant, float) and subscript.constant >= 1
    if is_sure or subscript is COLON or subscript.of is Of.LOGICAL or subscript.is_spread:
        return subscript
    return called("oc.subscript", subscript.kind.made_of(Of.WHOLE), numeric(subscript))


def along_a_vector(base: Code, subscripts: Sequence[Code]) -> Sequence[Code]:
    """`x(i, 1)` of a column, and `x(:, j)` of a row, need only one subscript."""
    if len(subscripts) == 2 and base.shape.is_vector:
        along = int(base.shape is Shape.ROW)
        if subscripts[1 - along] is COLON or subscripts[1 - along].constant == 1:
            return [subscripts[along]]
    return subscripts


def selected(base: Code, subscripts: Sequence[Code]) -> Code:
    """`base(subscripts)`. For an array of numbers, the text can also be assigned to."""
    if not subscripts:
        return base
    if any(subscript.is_spread for subscript in subscripts):
        raise Untranslatable("a list of subscripts from a cell")
    if not base.kind.is_number:
        return _of_sequence(base, subscripts)
    if base.offset:
        return plus(selected(without_offset(base), subscripts), base.offset)
    shorter = along_a_vector(base, subscripts)
    if len(shorter) == 1:
        part = _linear(dense(base), shorter[0])
        is_whole_row = len(subscripts) == 2 and shorter[0] is COLON
        return replace(part, kind=base.kind) if is_whole_row else part
    if base.kind.is_scalar and all(each is COLON or is_single(each) for each in subscripts):
        return base
    return _by_axes(base, subscripts)


def _linear(base: Code, subscript: Code) -> Code:
    end, kind = element_count(base), replace(base.kind, may_be_empty=False)
    if base.kind.is_scalar and is_single(subscript):
        return base
    if subscript is COLON:
        return replace(flat(base), kind=kind.shaped(Shape.COLUMN), elements=None)
    shape = subscript.shape
    if subscript.of is Of.LOGICAL:
        shape = Shape.ROW if shape is Shape.ROW else Shape.COLUMN
    if base.shape in (Shape.MATRIX, Shape.ARRAY):
        if subscript.of is Of.LOGICAL and subscript.shape is base.shape:
            return Code(f"{base.atom}.T[{dense(subscript).atom}.T]", kind.shaped(shape))
        return Code(f"{base.atom}.T.flat[{position(subscript, end)}]", kind.shaped(shape))
    if base.shape is Shape.UNKNOWN:
        shape = shape if shape is Shape.SCALAR else Shape.UNKNOWN
    elif base.shape.is_vector and (shape.is_vector or shape is Shape.EMPTY):
        shape = base.shape
    holder = flat(base) if base.kind.is_scalar else base
    text = f"{holder.atom}[{position(subscript, end)}]"
    return (
        base.view(text, kind.shaped(shape))
        if is_slice(subscript, end)
        else Code(text, kind.shaped(shape), is_numpy=base.shape.is_vector)
    )


def _by_axes(base: Code, subscripts: Sequence[Code]) -> Code:
    ends = [length_along(base, place) for place in range(len(subscripts))]
    if base.shape is Shape.ARRAY and len(subscripts) == 2:
        base = base.view(
            f'{base.atom}.reshape(len({base}), -1, order="F")', base.kind.shaped(Shape.MATRIX)
        )
    base = shaped(base, Shape.ARRAY) if len(subscripts) > 2 else base
    base = base if base.shape is Shape.UNKNOWN else matrix(base)
    subscripts = [s if is_single(s) or s is COLON else flat(s) for s in map(numeric, subscripts)]
    wide = tuple(place for place, each in enumerate(subscripts) if not is_single(each))
    shape = {(): Shape.SCALAR, (0,): Shape.COLUMN, (1,): Shape.ROW, (0, 1): Shape.MATRIX}.get(
        wide, Shape.ARRAY
    )
    texts = [position(each, end) for each, end in zip(subscripts, ends, strict=True)]
    arrays = [place for place in wide if not is_slice(subscripts[place], ends[place])]
    if arrays and len(subscripts) > 2 and shape is not Shape.ARRAY:
        page = base.view(f"{base.atom}[:, :, {listed(texts[2:])}]", base.kind.shaped(Shape.MATRIX))
        return _by_axes(page, subscripts[:2])
    if len(arrays) > 1 or (arrays and len(wide) < len(subscripts) > 2):
        lists = [
            text
            if place in arrays
            else f"np.arange({end})[{text}]"
            if place in wide
            else f"[{text}]"
            for place, (text, end) in enumerate(zip(texts, ends, strict=True))
        ]
        texts = [f"np.ix_({listed(lists)})"]
    elif shape is Shape.ARRAY:  # Each axis stays, up to the last that is wide.
        for place in set(range(wide[-1])) - set(wide):
            texts[place] = f"None, {texts[place]}"
    text, kind = (
        f"{base.atom}[{listed(texts)}]",
        replace(base.kind, may_be_empty=False).shaped(shape),
    )
    if base.kind.is_sparse and shape.is_vector:
        return Code(f"{text}.toarray().ravel()", kind)
    return Code(text, kind) if arrays else base.view(text, kind)


def _of_sequence(base: Code, subscripts: Sequence[Code]) -> Code:
    """Of text, a cell or a struct array."""
    if base.of is Of.STRUCT and base.kind.is_scalar:
        return base
    if base.shape is Shape.MATRIX:
        return _of_rows(base, subscripts)
    along = base if base.shape.is_vector else replace(base, kind=base.kind.shaped(Shape.ROW))
    subscript, *others = along_a_vector(along, subscripts)
    if others:
        raise Untranslatable("two subscripts of a list")
    end, kind = element_count(along), along.kind
    place = position(subscript, end)
    if subscript is COLON:
        is_turned = len(subscripts) == 1 and base.of is not Of.TEXT
        return replace(base, kind=kind.shaped(Shape.COLUMN) if is_turned else kind)
    if is_single(subscript):
        one = f"{base.atom}[{place}]"
        return base.view(f"[{one}]" if base.of is Of.CELL else one, kind.shaped(Shape.SCALAR))
    if is_slice(subscript, end):
        return base.view(f"{base.atom}[{place}]", kind)
    places = f"np.flatnonzero({place})" if subscript.of is Of.LOGICAL else place
    each = f"{base.atom}[_k] for _k in {places}"
    return Code(f'"".join({each})', TEXT) if base.of is Of.TEXT else base.view(f"[{each}]", kind)


def _of_rows(base: Code, subscripts: Sequence[Code]) -> Code:
    if len(subscripts) != 2:
        everything = f"[_item for _column in zip(*{base.atom}) for _item in _column]"
        return selected(base.view(everything, base.kind.shaped(Shape.COLUMN)), subscripts[:1])
    down, across = subscripts
    if is_single(down):
        row = f"{base.atom}[{position(down, length_along(base, 0))}]"
        part = base.view(row, base.kind.shaped(Shape.ROW))
        return part if across is COLON else _of_sequence(part, [across])
    as_list = replace(base, kind=Kind(Shape.COLUMN, Of.CELL))
    rows, place = _of_sequence(as_list, [down]), position(across, length_along(base, 1))
    if not (is_single(across) or is_slice(across, length_along(base, 1))):
        raise Untranslatable("an array as the second subscript of a cell")
    shape = Shape.COLUMN if is_single(across) else Shape.MATRIX
    return base.view(f"[_row[{place}] for _row in {rows}]", base.kind.shaped(shape))


def item(base: Code, subscripts: Sequence[Code]) -> Code:
    """`base{subscripts}`."""
    base = replace(base, kind=base.kind.made_of(Of.CELL))
    part, kind = _of_sequence(base, subscripts), base.kind.items or UNKNOWN
    if part.kind.is_scalar:
        return base.view(part.base[1:-1], kind)
    if part.shape is Shape.MATRIX:
        part = selected(part, [COLON])
    return replace(part, kind=kind, is_spread=True, elements=None)


def field(base: Code, name: Code) -> Code:
    """`base.name`."""
    kind = base.kind.field(str(name.constant)) or UNKNOWN
    if base.of is Of.ERROR:
        if name.constant not in ("message", "identifier"):
            raise Untranslatable(f"an error's {name.constant}")
        is_message = name.constant == "message"
        return Code(f"str({base})" if is_message else f'getattr({base}, "identifier", "")', TEXT)
    if base.kind.is_list:
        return replace(base.view(f"[_each[{name}] for _each in {base}]", kind), is_spread=True)
    return base.view(f"{base.atom}[{name}]", kind)
