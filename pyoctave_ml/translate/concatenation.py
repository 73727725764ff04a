"""Square brackets and braces."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from pyoctave_ml.translate.code import Code, Untranslatable, called, infix, listed, text_of
from pyoctave_ml.translate.conversions import dense, floating, matrix
from pyoctave_ml.translate.kinds import EMPTY, TEXT, Kind, Of, Shape, joined
from pyoctave_ml.translate.operators import with_class


def brackets(rows: Sequence[Sequence[Code]]) -> Code:
    rows = [row for row in rows if row]
    if not rows:
        return Code("np.array([])", EMPTY, elements=())
    parts = [part for row in rows for part in row]
    is_grid = len(rows) > 1 and len({len(row) for row in rows}) == 1 < len(rows[0])
    if is_grid and all(map(_is_element, parts)):
        kind = _kind(parts, Shape.MATRIX)
        lines = (f"[{listed(row)}]" for row in rows)
        return Code(f"np.array([{listed(lines)}]{_dtype(parts, kind)})", kind)
    has_blocks = any(len(row) > 1 and Shape.MATRIX in (p.shape for p in row) for row in rows)
    if len(rows) > 1 and has_blocks and all(map(_is_block, parts)):
        blocks = ([matrix(p) if p.shape is Shape.COLUMN else p for p in row] for row in rows)
        lines = (f"[{listed(row)}]" for row in blocks)
        return called("np.block", _kind(parts, Shape.MATRIX), f"[{listed(lines)}]")
    return concatenated([concatenated(row, Shape.ROW) for row in rows], Shape.COLUMN)


def braces(rows: Sequence[Sequence[Code]]) -> Code:
    rows = [row for row in rows if row]
    parts = [part for row in rows for part in row]
    is_grid = len(rows) > 1 and len(parts) > len(rows)
    shape = Shape.MATRIX if is_grid else Shape.COLUMN if len(rows) > 1 else Shape.ROW
    kind = Kind(shape if parts else Shape.EMPTY, Of.CELL, items=joined(p.kind for p in parts))
    text = listed(f"[{listed(row)}]" for row in rows) if is_grid else listed(parts)
    shares = frozenset().union(*(part.shares for part in parts))
    return Code(f"[{text}]", kind, elements=tuple(parts), shares=shares)


def concatenated(parts: Sequence[Code], way: Shape) -> Code:
    """Side by side if the `way` is ROW, and one above another if it is COLUMN."""
    if len(parts) == 1 and not parts[0].is_spread:
        return parts[0]
    if any(part.of in (Of.CELL, Of.STRUCT) for part in parts):
        return _lists(parts, way)
    if any(part.of is Of.TEXT for part in parts):
        return _texts(parts, way)
    if dtype := max(part.kind.dtype for part in parts):
        plain = [replace(part, kind=replace(part.kind, dtype="")) for part in parts]
        return with_class(concatenated(plain, way), dtype)
    if all(part.kind.is_sparse for part in parts):
        stack = "hstack" if way is Shape.ROW else "vstack"
        return Code(f'scipy.sparse.{stack}([{listed(parts)}], format="csr")', parts[0].kind)
    return _arrays(list(map(dense, parts)), way)


def _is_element(part: Code) -> bool:
    is_plain = part.kind.is_number and not (part.kind.dtype or part.may_be_empty)
    return part.kind.is_scalar and is_plain


def _is_block(part: Code) -> bool:
    is_flat = part.shape in (Shape.SCALAR, Shape.ROW, Shape.COLUMN, Shape.MATRIX)
    is_odd = part.kind.dtype or part.kind.is_sparse or part.may_be_empty or part.is_spread
    return is_flat and part.of <= Of.COMPLEX and not is_odd


def _kind(parts: Sequence[Code], shape: Shape) -> Kind:
    """Whole numbers that are written out become doubles, which cannot overflow."""
    ofs = [Of.DOUBLE if p.of is Of.UNKNOWN else p.of for p in parts if p.shape is not Shape.EMPTY]
    of = max(ofs, default=Of.DOUBLE)
    is_written_out = all(part.kind.is_scalar for part in parts)
    return Kind(shape, Of.DOUBLE if of is Of.WHOLE and is_written_out else of)


def _dtype(parts: Sequence[Code], kind: Kind) -> str:
    """A variable that is said to be a double may hold one of Python's integers."""
    has_a_float = any(part.of is Of.DOUBLE and part.constant is not None for part in parts)
    return ", dtype=float" if kind.of is Of.DOUBLE and not has_a_float else ""


def _arrays(parts: Sequence[Code], way: Shape) -> Code:
    shapes = {part.shape for part in parts} - {Shape.EMPTY}
    if all(map(_is_element, parts)):
        kind = _kind(parts, way)
        elements = None if any(part.is_spread for part in parts) else tuple(parts)
        return Code(f"np.array([{listed(parts)}]{_dtype(parts, kind)})", kind, elements=elements)
    if shapes <= {Shape.SCALAR, way}:
        kind = _kind(parts, way)
        if any(part.is_spread for part in parts):
            return Code(f"np.hstack([{listed(parts)}])", kind)
        is_integer = all(part.of <= Of.WHOLE for part in parts)
        kind = kind.made_of(max(part.of for part in parts)) if is_integer else kind
        return Code(
            f"np.r_[{listed(parts)}]", kind if is_integer else kind.made_of(max(kind.of, Of.DOUBLE))
        )
    kind = _kind(parts, Shape.MATRIX | (joined(p.kind for p in parts) or EMPTY).shape)
    name = "hstack" if way is Shape.ROW else "vstack"
    if shapes <= {Shape.MATRIX, way.transposed} and not any(part.may_be_empty for part in parts):
        return Code(f"np.{'column_stack' if way is Shape.ROW else name}([{listed(parts)}])", kind)
    if any(part.is_spread for part in parts):
        return Code(f"np.{'column_stack' if way is Shape.ROW else name}([{listed(parts)}])", kind)
    floats = (
        floating(part) if kind.of is Of.DOUBLE and len(parts) == 1 else part for part in parts
    )
    return called(f"oc.{name}", kind, *map(matrix, floats))


def _texts(parts: Sequence[Code], way: Shape) -> Code:
    pieces: list[Code] = []
    for part in parts:
        if part.is_spread:
            part = Code(f'"".join({part.base})', TEXT) if way is Shape.ROW else part
        elif part.of is not Of.TEXT:
            part = called("oc.text", TEXT, part)
        before = pieces[-1].constant if pieces and way is Shape.ROW else None
        if isinstance(before, str) and isinstance(part.constant, str):
            pieces[-1] = text_of(before + part.constant)
        else:
            pieces.append(part)
    if way is Shape.COLUMN:
        rows = (f"*{piece.atom}" if piece.shape is Shape.MATRIX else piece for piece in pieces)
        return Code(f"[{listed(rows)}]", TEXT.shaped(Shape.MATRIX))
    if any(piece.shape is Shape.MATRIX for piece in pieces):
        raise Untranslatable("char matrices side by side")
    return reduce(lambda left, right: infix(left, "+", right, TEXT), pieces)


def _lists(parts: Sequence[Code], way: Shape) -> Code:
    parts = [part for part in parts if part.of is Of.CELL or part.shape is not Shape.EMPTY]
    shares = frozenset().union(*(part.shares for part in parts))
    lists = [part for part in parts if part.kind.is_list and not part.is_spread]
    if any(part.of is Of.CELL for part in parts):
        held = (part.kind.items if part in lists else part.kind for part in parts)
        kind = Kind(way, Of.CELL, items=joined(filter(None, held)))
    else:
        kind = (joined(part.kind for part in parts) or EMPTY).shaped(way)
    if any(
        part.shape in (Shape.MATRIX, way.transposed)
        and not part.was_only(Shape.SCALAR, Shape.EMPTY)
        for part in lists
    ):
        if way is Shape.ROW:
            raise Untranslatable("columns of cells side by side")
        rows = (part if part.shape is Shape.ROW else f"*{part.atom}" for part in lists)
        return Code(f"[{listed(rows)}]", kind.shaped(Shape.MATRIX), shares=shares)
    items = (f"*{part.atom}" if part in lists else part for part in parts)
    return Code(f"[{listed(items)}]", kind, shares=shares)
