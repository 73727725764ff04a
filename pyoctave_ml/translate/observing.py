"""Rewriting .m files so that Octave shows the kind of each value, and reading what it showed.

A statement is written twice: watched for its first few runs in each call, and plain for the rest.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pyoctave_ml import syntax
from pyoctave_ml.syntax import tree
from pyoctave_ml.translate.actions import assigned_in
from pyoctave_ml.translate.assigning import root_of
from pyoctave_ml.translate.kinds import Kind, Oddity, Of, Shape, contents
from pyoctave_ml.translate.observations import GROWTH, Observed, Site, site_of

OBSERVER = Path(__file__).parent / "m"

_CLASSES = {
    "logical": Of.LOGICAL,
    **dict.fromkeys(("whole", "zero", "negative"), Of.WHOLE),
    "complex": Of.COMPLEX,
    "char": Of.TEXT,
    "cell": Of.CELL,
    "struct": Of.STRUCT,
    "function_handle": Of.HANDLE,
    **dict.fromkeys(("double", "special"), Of.DOUBLE),
}
_ODDITIES = {each.value: each for each in Oddity}
_PLAIN = tree.Number | tree.String | tree.Colon | tree.End | tree.Ignored | tree.Handle
# A list such as `c{:}` would be cut to its first item, and a call may give no value.
_LISTS = tree.CellIndex | tree.Field


class Observer:
    """Sites are numbered on through all the files that it is given."""

    def __init__(self) -> None:
        self._sites: list[tuple[Observed, Site]] = []
        self._statements = 0

    def watched(self, text: str, observed: Observed) -> str:
        """Lines move, so errors in the result do not name the user's lines."""
        self._text, self._observed = text, observed
        self._edits: list[tuple[int, int, str]] = []
        self._block(syntax.parse(text).body)
        return self._edited(0, len(text), self._edits)

    def read(self, log: Path) -> None:
        """Tell each file's `Observed` what the log has. A run that was killed may cut it short."""
        for line in log.read_text().splitlines() if log.exists() else ():
            try:
                number, shown = json.loads(line)
            except ValueError:
                continue
            observed, site = self._sites[number - 1]
            if site[2] == GROWTH:
                observed.growth[site] = observed.growth.get(site, False) or bool(shown)
            else:
                observed.kinds.setdefault(site, set()).add(_kind(shown))

    def _number(self, node: tree.Node, name: str = "") -> int:
        self._sites.append((self._observed, site_of(node, name)))
        return len(self._sites)

    def _edited(self, start: int, end: int, edits: Sequence[tuple[int, int, str]]) -> str:
        pieces = []
        for first, last, text in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self._text[start:first], text]
            start = last
        return "".join([*pieces, self._text[start:end]])

    def _shows(self, node: tree.Node, names: Sequence[str]) -> str:
        return "".join(f"pyoctave_seen({self._number(node, name)},{name});" for name in names)

    def _block(self, block: tree.Block) -> None:
        for statement in block:
            self._statement(statement)

    def _begin_with(self, block: tree.Block, text: str) -> None:
        starts = [s.start for s in block if not isinstance(s, tree.ArgumentsBlock | tree.Function)]
        self._edits += [(start, start, text) for start in starts[:1]]

    def _statement(self, node: tree.Statement) -> None:
        if isinstance(node, tree.Evaluate):
            self._edits.append((node.start, node.end, self._twice(node)))
            return
        first = self._next()
        for child in syntax.children(node):
            for test in (child.test,) if isinstance(child, tree.Branch) else ():
                self._edits.append((test.start, test.end, self._wrapped(test)))
                self._block(child.body)  # type: ignore[attr-defined]
        for name in ("test", "values", "subject"):
            if part := getattr(node, name, None):
                self._edits.append((part.start, part.end, self._wrapped(part)))
        for name in ("body", "otherwise", "handler", "cleanup"):
            self._block(getattr(node, name, ()))
        if isinstance(node, tree.Function):
            shown = "".join(
                f"if(nargin>={place}){self._shows(node, [each.name])}end;"
                for place, each in enumerate(node.inputs, 1)
                if isinstance(each, tree.Variable)
            )
            self._begin_with(node.body, f"pyoctave_entered({first},{self._statements});{shown}")
        elif isinstance(node, tree.For | tree.While | tree.DoUntil) and node.body:
            self._rounds(node, first)

    def _rounds(self, loop: tree.For | tree.While | tree.DoUntil, number: int) -> None:
        """Most rounds of a very long loop run its own text, at full speed."""
        start, end, shown = loop.body[0].start, loop.body[-1].end, ""
        if isinstance(loop, tree.For) and isinstance(loop.target, tree.Name):
            shown = self._shows(loop, [loop.target.name])
            shown = f"if(pyoctave_watches({self._next()})){shown}end;"
        self._begin_with(loop.body, f"if(pyoctave_round({number})){shown}")
        self._edits.append((end, end, f"\nelse\n{self._text[start:end]};\nend\n"))

    def _next(self) -> int:
        self._statements += 1
        return self._statements

    def _twice(self, node: tree.Evaluate) -> str:
        value, before, after = node.value, "", ""
        if isinstance(value, tree.Assign):
            targets = (
                value.target.rows[0] if isinstance(value.target, tree.Matrix) else [value.target]
            )
            edits = [edit for target in targets for edit in self._inside(target)]
            is_deletion = isinstance(value.value, tree.Matrix) and not any(value.value.rows)
            given = (
                self._parts(value.value)
                if len(targets) > 1 or is_deletion
                else self._wrapped(value.value)
            )
            watched = self._edited(
                node.start, node.end, [*edits, (value.value.start, value.value.end, given)]
            )
            after = self._shows(node, sorted(assigned_in(node)))
            for target in targets:
                if holder := _holder(target):
                    size = f"size({self._text[holder.start : holder.end]})"
                    number = self._number(target, GROWTH)
                    before += f"try,pyoctave_sized({number},{size},0);"
                    before += f"catch,pyoctave_sized({number},0,0);end;"
                    after += f"try,pyoctave_sized({number},{size},1);end;"
        else:
            watched = self._parts(value)
        plain = self._text[node.start : node.end]
        return f"if(pyoctave_watches({self._next()})){before}{watched};{after}else {plain};end"

    def _inside(self, node: tree.Node) -> Iterator[tuple[int, int, str]]:
        """The edits below a node that is not itself wrapped. What is indexed keeps its own text."""
        for child in syntax.children(node):
            is_base = isinstance(node, tree.Index | _LISTS) and child is node.value
            is_body = isinstance(node, tree.Lambda)
            if (
                is_base
                or isinstance(node, tree.Assign)
                or (is_body and isinstance(child, tree.Index | tree.Parenthesized))
            ):
                yield from self._inside(child)
            elif isinstance(child, tree.Expression):
                is_tail = isinstance(node, tree.Parenthesized)
                yield (
                    child.start,
                    child.end,
                    self._parts(child) if is_tail else self._wrapped(child),
                )

    def _parts(self, node: tree.Expression) -> str:
        return self._edited(node.start, node.end, list(self._inside(node)))

    def _wrapped(self, node: tree.Expression) -> str:
        if isinstance(node, tree.Parenthesized):
            return self._edited(
                node.start,
                node.end,
                [(node.value.start, node.value.end, self._wrapped(node.value))],
            )
        is_short_circuit = isinstance(node, tree.Binary) and node.operator in ("|", "&")
        is_list = isinstance(node, tree.CellIndex) and not all(
            isinstance(a, tree.Number | tree.Name | tree.End) for a in node.arguments
        )
        if (
            isinstance(node, _PLAIN | tree.Lambda | tree.Assign | tree.Field)
            or is_short_circuit
            or is_list
        ):
            return self._parts(node)
        text = self._parts(node)
        return f"pyoctave_seen({self._number(node)},{text})"


def _holder(target: tree.Expression) -> tree.Expression | None:
    """What the target's last subscripts index."""
    while isinstance(target, tree.Field):
        target = target.value
    return (
        target.value
        if isinstance(target, tree.Index | tree.CellIndex) and root_of(target)
        else None
    )


def _kind(shown: list[Any]) -> Kind:
    """m/pyoctave_seen.m gives the layout."""
    name, shape, is_sparse, items, fields = shown
    is_exact = name == "single" or "int" in name
    of = _CLASSES.get(name, Of.DOUBLE if is_exact else Of.UNKNOWN)
    dtype = ("float32" if name == "single" else name) if is_exact else ""
    kind = Kind(Shape[shape], of, dtype, bool(is_sparse))
    if kind.shape is Shape.EMPTY and of is Of.TEXT:
        kind = kind.shaped(Shape.ROW)
    held = contents(_held(_kind(item)) for item in items)
    named = tuple(
        (field, contents(_held(_kind(v)) for v in values) or Kind())
        for field, values in fields.items()
    )
    return Kind(
        Shape.MATRIX if is_sparse else kind.shape,
        of,
        dtype,
        bool(is_sparse),
        False,
        held,
        named,
        _ODDITIES.get(name),
    )


def _held(kind: Kind) -> Kind:
    """A whole value says nothing of how Python holds it."""
    return kind.made_of(Of.DOUBLE) if kind.of is Of.WHOLE else kind
