"""Copies of a function in Octave, each with one slip, of the kinds that learners make.

A message names the kind of slip, and never the place, since the function is a teacher's solution.
"""

import re
from collections.abc import Iterator
from enum import Enum
from itertools import chain, islice, zip_longest

from pyoctave_ml import syntax
from pyoctave_ml.syntax import Edit, tree

_MOST_SLIPS, _MOST_TURNS = 80, 3000
_OPPOSITE = {"+": "-", "-": "+", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_INVERSE = {"*": "/", "/": "*", ".*": "./", "./": ".*"}
_STAGE = re.compile(r"(\D+)([1-9])")


class Slip(Enum):
    """Each has a name and a message. Where two give the same answers, the first counts."""

    ENDS_EARLY = "a range that ends early", "A loop, a range or a slice stops one step too soon."
    STARTS_LATE = "a range that starts late", "A loop, a range or a slice misses its first step."
    ENDS_LATE = "a range that ends late", "A loop, a range or a slice goes one step too far."
    STARTS_EARLY = "a range that starts early", "A loop, a range or a slice starts a step too soon."
    COUNT = "off by one", "A subscript or a count is one too large, or one too small."
    SWAPPED = "a row for a column", "The two subscripts of a matrix are the wrong way round."
    SIGN = "a flipped sign", "One term is added where it should be subtracted, or the reverse."
    COMPARISON = "a flipped comparison", "One comparison is the wrong way round."
    NO_ABS = "no absolute value", "A number keeps its sign where only its size should count."
    STAGE = "an earlier stage", "One step uses an earlier value, where it should use the latest."
    NO_DIVISOR = "a missing divisor", "One term is not divided as it should be."
    NO_FACTOR = "a missing factor", "One term lacks a factor."
    INVERSE = "a product for a quotient", "One step multiplies and should divide, or the reverse."
    NO_TERM = "a missing term", "One term of a sum is left out."


def slipped(text: str) -> Iterator[tuple[Slip, str]]:
    """The file with each slip. If they are too many, every kind has its share."""
    try:
        nodes = list(syntax.walk(syntax.parse(text)))
    except syntax.ParseError:
        return
    assigned = (each for n in nodes if isinstance(n, tree.Assign) for each in syntax.walk(n.target))
    given = (each for n in nodes if isinstance(n, tree.Function) for each in n.inputs)
    variables = {getattr(each, "name", "") for each in chain(assigned, given)}
    targets = {id(node.target) for node in nodes if isinstance(node, tree.Assign | tree.For)}
    found = [
        (slip, Edit(node, instead=f"({new})"))
        for node in nodes
        if isinstance(node, tree.Expression) and id(node) not in targets
        if "\n" not in text[node.start : node.end]
        for slip, new in _rewritings(node, text, variables)
    ]
    by_kind = ([each for each in found if each[0] is slip] for slip in Slip)
    chosen = islice(filter(None, chain(*zip_longest(*by_kind))), _MOST_SLIPS)
    limits = [edit for node in nodes for edit in _limit_of(node)]
    for slip, edit in sorted(chosen, key=lambda each: list(Slip).index(each[0])):
        yield slip, syntax.rewrite(text, [*limits, edit])


def _limit_of(node: tree.Node) -> Iterator[Edit]:
    """A slip may keep a loop from ending."""
    if isinstance(node, tree.While | tree.DoUntil) and node.body:
        turns = f"pyoctave_turns_{node.start}"
        yield Edit(node, before=f"{turns} = 0; ")
        yield Edit(node.body[0], before=f" if (++{turns} > {_MOST_TURNS}) error ('endless'); end; ")


def _rewritings(
    node: tree.Expression, text: str, variables: set[str]
) -> Iterator[tuple[Slip, str]]:
    """What may stand in a node's place. One that is no valid code only raises."""

    def of(part: tree.Node) -> str:
        return f"({text[part.start : part.end]})" if not isinstance(part, tree.Colon) else ":"

    match node:
        case tree.Range(first, step, last):
            by = of(step) if step else "1"
            yield Slip.ENDS_EARLY, f"{of(first)}:{by}:{of(last)}-{by}"
            yield Slip.ENDS_LATE, f"{of(first)}:{by}:{of(last)}+{by}"
            yield Slip.STARTS_LATE, f"{of(first)}+{by}:{by}:{of(last)}"
            yield Slip.STARTS_EARLY, f"{of(first)}-{by}:{by}:{of(last)}"
        case tree.Binary(left, "+" | "-", tree.Number(1)):
            yield Slip.COUNT, of(left)
        case tree.Binary(left, "+" | "-" as operator, right):
            yield Slip.SIGN, f"{of(left)}{_OPPOSITE[operator]}{of(right)}"
            yield from ((Slip.NO_TERM, of(side)) for side in (left, right))
        case tree.Binary(left, operator, right) if operator in _OPPOSITE:
            yield Slip.COMPARISON, f"{of(left)}{_OPPOSITE[operator]}{of(right)}"
        case tree.Binary(left, "/" | "./" as operator, right):
            yield Slip.NO_DIVISOR, of(left)
            yield Slip.INVERSE, f"{of(left)}{_INVERSE[operator]}{of(right)}"
            if isinstance(right, tree.Name):
                yield from ((Slip.COUNT, f"{of(left)}./({right.name}{by}1)") for by in "+-")
        case tree.Binary(left, "*" | ".*" as operator, right):
            yield from ((Slip.NO_FACTOR, of(side)) for side in (right, left))
            yield Slip.INVERSE, f"{of(left)}{_INVERSE[operator]}{of(right)}"
        case tree.Unary("-", operand):
            yield Slip.SIGN, of(operand)
        case tree.Index(tree.Name("abs"), (operand,)):
            yield Slip.NO_ABS, of(operand)
        case tree.Index(tree.Name(name), (row, column)) if name in variables:
            yield Slip.SWAPPED, f"{name}({of(column)},{of(row)})"
        case tree.Index(tree.Name(name), (tree.Name(place),)) if name in variables:
            yield from ((Slip.COUNT, f"{name}({place}{by}1)") for by in "+-")
        case tree.Name(name) if stage := _STAGE.fullmatch(name):
            if (earlier := f"{stage[1]}{int(stage[2]) - 1}") in variables:
                yield Slip.STAGE, earlier
