"""Assignments: to a name, to part of an array, a cell or a struct, with growth and deletion."""

from collections.abc import Sequence
from dataclasses import replace

from pyoctave_ml.syntax import tree
from pyoctave_ml.translate import indexing
from pyoctave_ml.translate.code import Code, Untranslatable, called, listed, plus, text_of
from pyoctave_ml.translate.conversions import (
    as_kind,
    copied,
    count,
    dense,
    element_count,
    empty,
    flat,
    length_along,
    numeric,
    scalar,
    shaped,
)
from pyoctave_ml.translate.expressions import Expressions, is_end_plus_one
from pyoctave_ml.translate.indexing import COLON, is_single
from pyoctave_ml.translate.kinds import COUNT, EMPTY, FLAG, STRUCT, UNKNOWN, Kind, Of, Shape
from pyoctave_ml.translate.operators import with_class
from pyoctave_ml.translate.variables import UNSET

_KEPT = (Of.UNKNOWN, Of.LOGICAL)  # Octave makes a logical of a number that is put among them.
_Part = tree.Index | tree.CellIndex | tree.Field


def root_of(target: tree.Node) -> str:
    while isinstance(target, _Part):
        target = target.value
    return target.name if isinstance(target, tree.Name) else ""


def _is_deep(path: Sequence[_Part]) -> bool:
    """Whether it writes into something that a cell or a struct holds."""
    return len(path) > 1


class Assigner:
    def __init__(self, expressions: Expressions) -> None:
        self.expressions, self.variables = expressions, expressions.variables

    def lines(self, target: tree.Expression, value: Code | None) -> list[str]:
        """With no value, the elements are deleted."""
        if isinstance(target, tree.Name) and value:
            if self.variables.shifts(target.name, target, may=self._is_index(target.name, value)):
                value = plus(value, -1)
            python, held = self.variables.names[target.name], self.held(target.name, target, value)
            return [] if str(held) == python else [f"{python} = {held}"]
        if not (name := root_of(target)):
            raise Untranslatable("this target of an assignment")
        variables = self.variables
        if (name, UNSET) in variables.reaching.get(
            name, {(name, UNSET)}
        ) and not variables.is_shared(name):
            variables.facts.started.add(name)
            variables.facts.kinds.setdefault((name, UNSET), EMPTY)
        variables.facts.unshifted |= variables.current(name)
        path: list[_Part] = []
        while isinstance(target, _Part):
            path, target = [target, *path], target.value
        base = variables.use(name, variables.wanted(name, path[-1]))
        written = variables.facts.written
        is_written = bool(value and not written.isdisjoint(value.shares)) or _is_deep(path)
        writer = _Writer(
            self.expressions, path[-1], copies=is_written or name in variables.facts.dug_into
        )
        if _is_deep(path):
            variables.facts.dug_into.add(name)
        kind = writer.into(base, path, value)
        arguments = self.expressions.scope.arguments
        if name in arguments.named[arguments.required :] and variables.is_as_passed(name):
            writer.lines[:0] = [f"if {base} is None:", f"    {base} = {empty(kind)}"]
        if writer.is_in_place:
            variables.write_into(name)
        variables.use(name, kind)  # What was there must be held as the result is.
        variables.define(name, path[-1], kind)
        return writer.lines

    def _is_index(self, name: str, value: Code) -> bool:
        """Whether it reads better counting from 0, as the result of `find` does."""
        is_from_one = value.offset > 0 or value.base == self.variables.names[name]
        is_from_one |= isinstance(value.constant, float) and value.constant >= 1
        is_plain = value.of is Of.WHOLE and not value.is_spread
        return is_from_one and is_plain and name in self.expressions.scope.indices

    def held(self, name: str, place: tree.Node, value: Code) -> Code:
        """Define a variable, and give the value as that must hold it."""
        variables = self.variables
        if value.is_spread:
            value = value.view(f"{value.atom}[0]", value.kind)
        given = as_kind(value, variables.define(name, place, value.kind))
        if not given.kind.is_mutable or given.offset:
            return given
        if variables.needs_a_copy(name, place, given):
            # An argument that is written into was made floats on entry.
            return copied(replace(given, shares=given.shares - variables.facts.written))
        variables.shares[name, place] = given.shares
        return given


class _Writer:
    """Writes into a part, and gives the kind that the whole then has."""

    def __init__(self, expressions: Expressions, target: tree.Node, *, copies: bool) -> None:
        self.expressions, self.copies = expressions, copies
        self.scope, self.target = expressions.scope, target
        self.lines: list[str] = []
        self.is_in_place = True
        self.next_along: list[int] = []  # The places of the subscripts that are `end + 1`.

    def into(self, base: Code, path: Sequence[_Part], value: Code | None) -> Kind:
        step, *rest = path
        if isinstance(step, tree.Field):
            return self._field(base, self.expressions.field_name(step.name), rest, value)
        subscripts = self.expressions.subscripts(base, step.arguments)
        self.next_along = [
            place for place, each in enumerate(step.arguments) if is_end_plus_one(each)
        ]
        if value is None and not rest:
            return self._deleted(base, subscripts)
        assert value or rest
        is_cell = isinstance(step, tree.CellIndex) or Of.CELL in (
            base.of,
            value and not rest and value.of,
        )
        if is_cell or rest or Of.STRUCT in (base.of, value and value.of):
            return self._item(
                base, subscripts, step, rest, value, Of.CELL if is_cell else Of.STRUCT
            )
        assert value
        if base.of is Of.TEXT or (base.shape is Shape.EMPTY and value.of is Of.TEXT):
            return self._letters(base, subscripts, value)
        return self._elements(base, subscripts, numeric(value))

    def _stored(self, slot: Code, rest: Sequence[_Part], value: Code | None) -> Kind:
        if rest:
            return self.into(slot, rest, value)
        assert value
        kind = value.kind if slot.kind == UNKNOWN else value.kind | slot.kind
        given = as_kind(value, kind) if kind.of is not Of.UNKNOWN else value
        self.lines.append(f"{slot} = {self._own(given)}")
        return given.kind

    def _own(self, value: Code) -> Code:
        return copied(value) if self.copies and value.shares and value.kind.is_mutable else value

    def _field(self, base: Code, name: Code, rest: Sequence[_Part], value: Code | None) -> Kind:
        kind = base.kind if base.of is Of.STRUCT else STRUCT
        known = kind.field(str(name.constant))
        slot = Code(f"{base.atom}[{name}]", known or (EMPTY if rest else UNKNOWN))
        made = self.expressions.variables.slots
        is_new = slot.base not in made and not self.scope.was_passed(root_of(self.target), name)
        made.add(slot.base)
        if rest and is_new:
            self.lines.append(f"{base.atom}.setdefault({name}, {empty(slot.kind)})")
        stored = self._stored(slot, rest, value)
        return kind.with_field(name.constant, stored) if isinstance(name.constant, str) else kind

    def _item(
        self,
        base: Code,
        subscripts: Sequence[Code],
        step: _Part,
        rest: Sequence[_Part],
        value: Code | None,
        of: Of,
    ) -> Kind:
        shape = _grown_shape(base, subscripts)
        shape = Shape.ROW if shape is Shape.SCALAR else shape
        kind = replace(base.kind if base.of is of else Kind(of=of), shape=shape)
        base = replace(base, kind=kind)
        subscripts = indexing.along_a_vector(base, subscripts)
        is_item = isinstance(step, tree.CellIndex) or of is Of.STRUCT
        if not is_item and value and value.elements and all(map(is_single, subscripts)):
            value, is_item = value.elements[0], True
        elif not is_item and value and value.of is not Of.CELL:
            is_item = True
        held = (kind.items if of is Of.CELL else kind.shaped(Shape.SCALAR)) or (
            EMPTY if rest else UNKNOWN
        )
        if not (is_item and all(map(is_single, subscripts))):
            if (
                rest
                or not value
                or len(subscripts) > 1
                or not indexing.is_slice(subscripts[0], element_count(base))
            ):
                raise Untranslatable("this assignment to several items")
            self.lines.append(f"{indexing.selected(base, subscripts)} = {value}")
            return kind | value.kind.shaped(shape)
        if not rest and value and _is_next(subscripts, base):
            given = value if held == UNKNOWN else as_kind(value, held | value.kind)
            self.lines.append(f"{base.atom}.append({self._own(given)})")
            stored = given.kind
        elif rest and _is_next(subscripts, base):
            self.lines.append(f"{base.atom}.append({empty(held)})")
            stored = self._stored(Code(f"{base.atom}[-1]", held), rest, value)
        else:
            if self.next_along or self.scope.may_grow(self.target, base):
                lengths = listed(map(count, subscripts))
                self.lines.append(f"oc.lengthen({base}, {empty(held)}, {lengths})")
            as_cell = replace(base, kind=replace(kind, of=Of.CELL, items=held))
            stored = self._stored(indexing.item(as_cell, subscripts), rest, value)
        if of is Of.STRUCT:
            return stored.shaped(shape)
        return replace(kind, items=stored if held == UNKNOWN else held | stored)

    def _letters(self, base: Code, subscripts: Sequence[Code], value: Code) -> Kind:
        """A `str` cannot be written into."""
        subscripts = indexing.along_a_vector(
            replace(base, kind=base.kind.shaped(Shape.ROW)), subscripts
        )
        if len(subscripts) > 1:
            raise Untranslatable("an assignment into a char matrix")
        value = value if value.of is Of.TEXT else called("oc.text", text_of("").kind, value)
        places = (
            "slice(None)"
            if subscripts[0] is COLON
            else indexing.position(replace(subscripts[0], span=None), element_count(base))
        )
        changed = f"oc.with_letters({base}, {places}, {value})"
        self.lines.append(
            f"{base} += {value}" if _is_next(subscripts, base) else f"{base} = {changed}"
        )
        self.is_in_place = False
        return text_of("").kind

    def _elements(self, base: Code, subscripts: Sequence[Code], value: Code) -> Kind:
        if base.kind.is_scalar and [each.kind for each in subscripts] == [FLAG]:
            self.lines += [f"if {subscripts[0]}:", f"    {base} = {scalar(value)}"]
            return base.kind | scalar(value).kind
        shape = _grown_shape(base, subscripts) if self._grows(base, subscripts) else base.shape
        shape = (
            Shape.ROW if shape is Shape.SCALAR and not all(map(is_single, subscripts)) else shape
        )
        of: Of = Of.DOUBLE if value.of is Of.UNKNOWN else value.of
        of = of if base.shape is Shape.EMPTY else base.of if base.of in _KEPT else max(of, base.of)
        kind = replace(base.kind, shape=shape, of=of)
        base = replace(base, kind=kind)
        if kind.of is Of.LOGICAL and value.constant in (0, 1):
            value = Code(str(value.constant == 1), FLAG)
        if "int" in kind.dtype and value.kind.dtype != kind.dtype:
            value = with_class(value, kind.dtype)
        if shape is Shape.SCALAR:
            self.lines.append(f"{base} = {scalar(value)}")
            return kind
        if shape.is_vector and _is_next(indexing.along_a_vector(base, subscripts), base):
            self.lines.append(f"{base} = np.append({base}, {value})")
            self.is_in_place = False
            return kind
        is_a_line = len(subscripts) == 2 and len(self.next_along) == 1 and COLON in subscripts
        if is_a_line and value.shape.is_vector and not kind.may_be_empty:
            stack = "np.column_stack" if self.next_along == [1] else "np.vstack"
            self.lines.append(f"{base} = {stack}([{base}, {value}])")
            self.is_in_place = False
            return kind
        if self._grows(base, subscripts):
            subscripts = [self._settled(each, base, k) for k, each in enumerate(subscripts)]
            if COLON in subscripts and not str(value).isidentifier():  # It is measured, too.
                value = self._once("_part", value)
            extents = listed(_extents(base, subscripts, value))
            self.lines.append(f"{base} = oc.grown({base}, {extents})")
        self.lines.append(_assignment(base, subscripts, value))
        return kind

    def _settled(self, subscript: Code, base: Code, place: int) -> Code:
        """One that draws, assigns, or counts from the end is worked out before the array grows."""
        marks = (f"len({base})", f"{base.atom}.shape", f"{base.atom}.size", f"np.size({base})")
        is_unsteady = any(mark in subscript.base for mark in (*marks, "pyoctave_ml.rand", ":="))
        return self._once(f"_place{place + 1}", subscript) if is_unsteady else subscript

    def _once(self, name: str, code: Code) -> Code:
        if code.kind.is_scalar and code.constant is not None:
            return code
        self.lines.append(f"{name} = {code}")
        return Code(name, code.kind, seen=code.seen)

    def _grows(self, base: Code, subscripts: Sequence[Code]) -> bool:
        if any(each.of is Of.LOGICAL for each in subscripts):
            return False
        return bool(self.next_along) or self.scope.may_grow(self.target, base)

    def _deleted(self, base: Code, subscripts: Sequence[Code]) -> Kind:
        shorter = indexing.along_a_vector(base, subscripts)
        chosen = [place for place, each in enumerate(shorter) if each is not COLON] or [0]
        if len(chosen) > 1:
            raise Untranslatable("this deletion")
        (axis,), kind, self.is_in_place = chosen, base.kind, False
        subscript, end = shorter[axis], indexing.end_of(base, axis, len(shorter))
        place = indexing.position(subscript, end)
        place = f"np.s_[{place}]" if indexing.is_slice(subscript, end) else place
        if not base.kind.is_number:
            if len(shorter) > 1 and axis:
                raise Untranslatable("deleting a column of a cell")
            self.lines.append(f"{base} = oc.without({base}, {place})")
        elif len(shorter) > 1:
            self.lines.append(f"{base} = np.delete({dense(base)}, {place}, axis={axis})")
        else:
            self.lines.append(f"{base} = np.delete({flat(base)}, {place})")
            kind = kind if base.shape.is_vector else kind.shaped(Shape.ROW)
            if base.shape is Shape.MATRIX:
                self.lines[-1] += "[None, :]"
        return replace(kind, is_sparse=False, may_be_empty=True)


def _is_next(subscripts: Sequence[Code], base: Code) -> bool:
    """Whether it is `x(end + 1)`."""
    first, *others = subscripts
    return not others and first.offset == 1 and first.base in (f"len({base})", f"np.size({base})")


def _grown_shape(base: Code, subscripts: Sequence[Code]) -> Shape:
    wide = {place for place, each in enumerate(subscripts) if each.constant != 1}
    if len(subscripts) == 1:
        return (
            Shape.ROW
            if wide and base.shape in (Shape.EMPTY, Shape.SCALAR)
            else base.shape | Shape.SCALAR
        )
    if len(subscripts) > 2:
        return Shape.ARRAY
    along = {(): Shape.SCALAR, (0,): Shape.COLUMN, (1,): Shape.ROW}.get(
        tuple(sorted(wide)), Shape.MATRIX
    )
    if base.shape.is_vector and subscripts[int(base.shape is Shape.COLUMN)] is COLON:
        return base.shape if base.was_only(base.shape, Shape.SCALAR) else Shape.MATRIX
    return along | base.shape if base.shape is not Shape.UNKNOWN else Shape.MATRIX


def _extents(base: Code, subscripts: Sequence[Code], value: Code) -> list[Code]:
    """How long each axis must be. A colon takes its length from the value."""
    subscripts = indexing.along_a_vector(base, subscripts)
    colons = [place for place, each in enumerate(subscripts) if each is COLON]
    extents = []
    for place, each in enumerate(subscripts):
        if each is COLON:
            is_only = len(colons) == 1 and value.shape is not Shape.MATRIX
            is_in_step = value.shape is Shape.ARRAY or len(subscripts) == 2
            axis = place if is_in_step else colons.index(place)
            extents.append(element_count(value) if is_only else length_along(value, axis))
        elif is_single(each):
            extents.append(count(each))
        elif each.span and each.span[1].constant == 1:
            extents.append(count(each.span[2]))
        else:
            extents.append(Code(f"int(np.max({each}, initial=0))", COUNT))
    return extents


def _assignment(base: Code, subscripts: Sequence[Code], value: Code) -> str:
    (first, *others), is_one = subscripts, value.kind.is_scalar
    is_everywhere = first is COLON or (first.of is Of.LOGICAL and first.shape is base.shape)
    if not others and is_one and is_everywhere and base.shape is not Shape.UNKNOWN:
        return f"{base.atom}[{':' if first is COLON else dense(first)}] = {value}"
    if not others and base.shape in (Shape.MATRIX, Shape.ARRAY, Shape.UNKNOWN) and first is COLON:
        return f"{base.atom}.T.flat[:] = {flat(value)}"
    slot = indexing.selected(replace(base, kind=replace(base.kind, is_sparse=False)), subscripts)
    if base.kind.is_sparse and not others:
        raise Untranslatable("one subscript in an assignment to a sparse matrix")
    text = f"{base.atom}[:]" if slot.base == base.base else slot.base
    if is_one or slot.shape is Shape.UNKNOWN:
        return f"{text} = {value}"
    if slot.shape is Shape.MATRIX and not others:
        return f"{text} = {shaped(value, Shape.MATRIX)}"
    given = value if base.kind.is_sparse else dense(value)
    if slot.shape is Shape.ARRAY and value.shape is not Shape.ARRAY:
        return f'{text} = np.reshape({given}, {slot.atom}.shape, order="F")'
    is_broadcast = slot.shape is Shape.MATRIX and value.shape is Shape.ROW
    return f"{text} = {given if is_broadcast else shaped(given, slot.shape)}"
