"""What the translator knows of a value, and so how Python holds it.

| Octave | Python |
|---|---|
| A scalar | A Python or NumPy number |
| A row or a column | A 1-D array. Only its `Kind` remembers which |
| A matrix, even if it happens to have one row | A 2-D array, or a `csr_array` if it is sparse |
| `[]` | An empty 1-D array |
| Text | A `str`; a char matrix is a list of them |
| A cell or a struct array | A list; a list of lists if it is a matrix |
| A struct | A `dict` |
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from functools import reduce


class Shape(Enum):
    EMPTY = auto()
    SCALAR = auto()
    ROW = auto()
    COLUMN = auto()
    MATRIX = auto()
    ARRAY = auto()  # Of three or more dimensions.
    UNKNOWN = auto()

    @property
    def is_vector(self) -> bool:
        return self in (Shape.ROW, Shape.COLUMN)

    @property
    def transposed(self) -> "Shape":
        return {Shape.ROW: Shape.COLUMN, Shape.COLUMN: Shape.ROW}.get(self, self)

    def __or__(self, other: "Shape") -> "Shape":
        """The least shape that holds both."""
        if {self, other} == {Shape.ROW, Shape.COLUMN}:
            return Shape.MATRIX
        return max(self, other, key=lambda shape: shape.value)


class Of(IntEnum):
    """What a value is made of. Each kind of number holds those before it."""

    LOGICAL = auto()
    WHOLE = auto()  # A double in Octave, and an integer in Python, so it can be a subscript.
    DOUBLE = auto()
    COMPLEX = auto()
    TEXT = auto()
    CELL = auto()
    STRUCT = auto()
    HANDLE = auto()
    ERROR = auto()  # What `catch` caught.
    UNKNOWN = auto()


class Oddity(Enum):
    """What Octave showed of one number, where Python would part from it."""

    ZERO = "zero"
    NEGATIVE = "negative"  # And whole, so that it may end a slice.
    NOT_FINITE = "special"


@dataclass(frozen=True)
class Kind:
    """`dtype` is NumPy's name for single or an integer class. `items` are what a cell holds or a
    handle gives. A handle's `fields` name the functions that it may end in. A value that
    `may_be_empty` was `[]` on some path, whatever its shape says."""

    shape: Shape = Shape.UNKNOWN
    of: Of = Of.UNKNOWN
    dtype: str = ""
    is_sparse: bool = False
    may_be_empty: bool = False
    items: "Kind | None" = None
    fields: tuple[tuple[str, "Kind"], ...] = ()
    oddity: Oddity | None = None  # Only of what Octave showed.
    # Of a field or an item: the narrower shapes that it also had, and so may be held as.
    came_as: frozenset[Shape] = frozenset()

    @property
    def is_scalar(self) -> bool:
        return self.shape is Shape.SCALAR

    @property
    def is_number(self) -> bool:
        """What nothing is known of is taken for numbers."""
        return self.of <= Of.COMPLEX or self.of is Of.UNKNOWN

    @property
    def is_list(self) -> bool:
        return self.of is Of.CELL or (self.of is Of.STRUCT and not self.is_scalar)

    @property
    def is_mutable(self) -> bool:
        return not (self.of in (Of.TEXT, Of.HANDLE) or (self.is_scalar and self.is_number))

    def shaped(self, shape: Shape) -> "Kind":
        return replace(self, shape=shape, is_sparse=self.is_sparse and shape is Shape.MATRIX)

    def made_of(self, of: Of) -> "Kind":
        return replace(self, of=of, dtype="" if of is Of.LOGICAL else self.dtype)

    def field(self, name: str) -> "Kind | None":
        return dict(self.fields).get(name)

    def with_field(self, name: str, kind: "Kind") -> "Kind":
        return replace(self, fields=tuple((dict(self.fields) | {name: kind}).items()))

    def __or__(self, other: "Kind") -> "Kind":
        """The least kind that holds both."""
        if self == other:
            return self
        for empty, full in ((self, other), (other, self)):
            if empty.shape is Shape.EMPTY and empty.is_number:
                return replace(full, may_be_empty=True)
        are_numbers = max(self.of, other.of) <= Of.COMPLEX
        fields = dict(self.fields)
        for name, kind in other.fields:
            fields[name] = contents([fields.get(name, kind), kind]) or kind
        are_alike = are_numbers or self.of is other.of
        # Text and a number, say, are each held in their own way.
        is_mixed = not are_alike and Of.UNKNOWN not in (self.of, other.of)
        return Kind(
            Shape.UNKNOWN
            if is_mixed and self.shape is not other.shape
            else self.shape | other.shape,
            max(self.of, other.of) if are_alike else Of.UNKNOWN,
            self.dtype if self.dtype == other.dtype else "",
            self.is_sparse and other.is_sparse,
            self.may_be_empty or other.may_be_empty or Shape.EMPTY in (self.shape, other.shape),
            contents(filter(None, (self.items, other.items))),
            tuple(fields.items()),
        )


def joined(kinds: Iterable[Kind]) -> Kind | None:
    found = list(kinds)
    return replace(reduce(Kind.__or__, found), oddity=None) if found else None


def contents(kinds: Iterable[Kind]) -> Kind | None:
    """The kind of what a cell or a field holds, if it held each of these."""
    found = list(kinds)
    shapes = frozenset(shape for kind in found for shape in (kind.shape, *kind.came_as))
    kind = joined(found)
    return kind and replace(kind, came_as=shapes - {kind.shape, Shape.EMPTY})


UNKNOWN = Kind()
EMPTY = Kind(Shape.EMPTY, Of.DOUBLE)
FLAG = Kind(Shape.SCALAR, Of.LOGICAL)
COUNT = Kind(Shape.SCALAR, Of.WHOLE)
NUMBER = Kind(Shape.SCALAR, Of.DOUBLE)
TEXT = Kind(Shape.ROW, Of.TEXT)
STRUCT = Kind(Shape.SCALAR, Of.STRUCT)
HANDLE = Kind(Shape.SCALAR, Of.HANDLE)
