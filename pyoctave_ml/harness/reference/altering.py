"""Running a copy of the reference in which chosen operations are done in another way."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from pyoctave_ml import syntax
from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.runtime.functions import FileFunction
from pyoctave_ml.runtime.launch import OCTAVE_SIDE
from pyoctave_ml.runtime.octave.layout import files_reached, write_changed
from pyoctave_ml.runtime.protocol.outcomes import Outcome
from pyoctave_ml.runtime.protocol.roles import by_shape
from pyoctave_ml.runtime.session import Call
from pyoctave_ml.syntax import tree

INDEXING, STEPPED_RANGE = "subsref", "colon"

_ENTRY = OCTAVE_SIDE / "altered" / "pyoctave_altered.m"
_SECONDS = 2
_UNARY = {"-": "uminus", "!": "not"}
_BINARY = {
    "+": "plus",
    "-": "minus",
    "*": "mtimes",
    ".*": "times",
    "/": "mrdivide",
    "./": "rdivide",
    "^": "mpower",
    ".^": "power",
}


class Site(NamedTuple):
    """One operation in the code, under the name of Octave's function for it."""

    file: Path
    node: tree.Node
    operation: str
    operands: Sequence[tree.Expression]


# A way that runtime/octave/m/altered knows, with its amount at each site that it alters.
Change = tuple[str, Mapping[Site, float]]


class Alterable:
    """A reference with the `sites` of some operations. One that is no .m file has none."""

    def __init__(self, reference: Binding, operations: Collection[str]) -> None:
        self._reference, function = reference, reference.parts[0].function
        file = function.signature.file
        self._texts: dict[Path, str] = {}
        if isinstance(function, FileFunction) and file and file.suffix == ".m":
            files = files_reached([file], function.folders)
            self._texts = {each: syntax.read_source(each) for each in files}
        self.sites = [
            site
            for each, text in self._texts.items()
            for site in _sites(each, text)
            if site.operation in operations
        ]

    def run(self, changes: Sequence[Change], cases: Sequence[Case]) -> list[list[Outcome]]:
        """Return the outcomes of the cases under each change."""
        function, calls = self._reference.parts[0].function, []
        assert isinstance(function, FileFunction)
        for way, amounts in changes:
            row = np.array([[amounts.get(site, 0.0) for site in self.sites]])
            for case in cases:
                arguments = (function.signature.name, way, row, *case.arguments)
                calls.append(Call(arguments, by_shape(len(arguments)), case.draws))
        with TemporaryDirectory() as folder, function.session.hurried(_SECONDS):
            for file, text in self._texts.items():
                write_changed(file, self._rewritten(file, text), Path(folder), function.folders)
            altered = replace(
                function,
                signature=replace(function.signature, name=_ENTRY.stem, file=_ENTRY),
                folders=(Path(folder).resolve(), *function.folders, _ENTRY.parent),
            )
            nout = max(len(self._reference.signature.outputs), 1)
            outcomes = iter(altered.run(calls, nout, self._reference.convention))
        return [[next(outcomes) for _ in cases] for _ in changes]

    def _rewritten(self, file: Path, text: str) -> str:
        """`a + b` becomes `pyoctave_site(1,@plus,a,b)`, and `x(k)` `pyoctave_site(2,x,k)`."""
        edits = []
        for number, site in enumerate(self.sites, 1):
            if site.file != file:
                continue
            node, handle = site.node, "" if site.operation == INDEXING else f"@{site.operation},"
            edits.append(syntax.Edit(node, before=f"pyoctave_site({number},{handle}", after=")"))
            colons = (each for each in site.operands if isinstance(each, tree.Colon))
            edits += [syntax.Edit(colon, instead='":"') for colon in colons]
            first, last = site.operands[0], site.operands[-1]
            gaps = [(a.end, b.start, ",") for a, b in pairwise(site.operands)]
            for start, end, mark in [
                (node.start, first.start, ""),
                *gaps,
                (last.end, node.end, ""),
            ]:
                if start < end:
                    gap = tree.Node(line=node.line, column=node.column, start=start, end=end)
                    breaks = " ...\n" * text.count("\n", start, end)
                    edits.append(syntax.Edit(gap, instead=mark + breaks))
        return syntax.rewrite(text, edits)


def _sites(file: Path, text: str) -> Iterator[Site]:
    try:
        nodes = list(syntax.walk(syntax.parse(text)))
    except syntax.ParseError:
        return
    targets = [node.target for node in nodes if isinstance(node, tree.Assign | tree.For)]
    assigned = {node for target in targets for node in _assigned(target)}
    variables = {node.name for node in nodes if isinstance(node, tree.Variable)}
    variables |= {node.name for node in assigned if isinstance(node, tree.Name)}
    for node in nodes:
        match node:
            case tree.Binary(left, operator, right) if operator in _BINARY:
                yield Site(file, node, _BINARY[operator], (left, right))
            case tree.Unary(operator, operand) if operator in _UNARY:
                yield Site(file, node, _UNARY[operator], (operand,))
            case tree.Postfix(operand, "'"):
                yield Site(file, node, "ctranspose", (operand,))
            case tree.Range(first, step, last) if step:
                yield Site(file, node, STEPPED_RANGE, (first, step, last))
            case tree.Index(tree.Name(name), arguments) if arguments and node not in assigned:
                if name not in variables:
                    yield Site(file, node, name, arguments)
                elif not any(isinstance(below, tree.End) for below in syntax.walk(node)):
                    yield Site(file, node, INDEXING, (node.value, *arguments))


def _assigned(target: tree.Expression) -> Iterator[tree.Expression]:
    """The variables that are written, and the indexing on the way to them."""
    yield target
    if isinstance(target, tree.Matrix):
        for item in (item for row in target.rows for item in row):
            yield from _assigned(item)
    elif isinstance(target, tree.Index | tree.CellIndex | tree.Field):
        yield from _assigned(target.value)
