"""The statements that hold no others: assignments, calls and declarations."""

import fnmatch
from collections.abc import Sequence

from pyoctave_ml.syntax import children, tree, walk
from pyoctave_ml.translate import operators
from pyoctave_ml.translate.assigning import Assigner, root_of
from pyoctave_ml.translate.code import (
    Code,
    Effect,
    Outputs,
    Result,
    Untranslatable,
    held_to,
    listed,
    number,
    plus,
    text_of,
)
from pyoctave_ml.translate.conversions import empty
from pyoctave_ml.translate.expressions import Expressions, first_of
from pyoctave_ml.translate.kinds import EMPTY, Kind


class Actions:
    def __init__(self, expressions: Expressions) -> None:
        self.expressions, self.assigner = expressions, Assigner(expressions)
        self.scope, self.variables = expressions.scope, expressions.variables

    def lines(self, node: tree.Statement) -> list[str]:
        match node:
            case tree.Command(tree.Name(name), words):
                given = [text_of(word.value) for word in words]
                return self._effect(
                    node, self.expressions.call(name, given, 0, frozenset()), "ans", node.prints
                )
            case tree.Evaluate(tree.Assign(target, symbol, value), prints):
                lines = self._assignment(node, target, symbol[:-1], value)
                return lines + (self._shown(target) if prints else [])
            case tree.Evaluate(
                tree.Postfix(target, "++" | "--" as symbol)
                | tree.Unary("++" | "--" as symbol, target)
            ):
                return self._updated(target, symbol[0], number(1))
            case tree.Evaluate(value, prints):
                is_variable = isinstance(value, tree.Name) and self.expressions.is_variable(
                    value.name
                )
                label = root_of(value) if is_variable else "ans"
                return self._effect(node, self.expressions.result(value, 0), label, prints)
            case tree.Declaration():
                return self.scope.declaration(node, self.expressions)
            case tree.ArgumentsBlock() if not any("." in each.name for each in node.validations):
                return []
        raise Untranslatable("this statement")

    def _effect(self, node: tree.Node, result: Result, label: str, prints: bool) -> list[str]:
        if not isinstance(result, Effect):
            value = first_of(result)
            return (
                self._printed(label, value)
                if prints
                else [str(result.text if isinstance(result, Outputs) else value)]
            )
        names = self.variables.names
        given = [
            f"{names[n]} = {self.assigner.held(n, node, v)}" for n, v in result.assigns.items()
        ]
        return [*result.lines, *given, *self._cleared(node, result.clears)]

    def _cleared(self, node: tree.Node, patterns: Sequence[str]) -> list[str]:
        """A variable that then grows from nothing starts again as `[]`."""
        variables, lines = self.variables, []
        for name in sorted(
            {n for each in patterns for n in fnmatch.filter(variables.reaching, each)}
        ):
            if name in variables.names.homes:
                continue
            if name not in _written_into(self.scope.block):
                variables.reaching = {k: v for k, v in variables.reaching.items() if k != name}
                continue
            blank = self.assigner.held(name, node, empty(EMPTY))
            if variables.wanted(name, node) != EMPTY:
                lines.append(f"{variables.names[name]} = {blank}")
        return lines

    def _printed(self, label: str, value: Code) -> list[str]:
        shown = self.expressions.call("display", [value, text_of(label)], 0, frozenset())
        assert isinstance(shown, Effect)
        return list(shown.lines)

    def _shown(self, target: tree.Expression) -> list[str]:
        targets = target.rows[0] if isinstance(target, tree.Matrix) else [target]
        names = filter(None, map(root_of, targets))
        return [line for name in names for line in self._printed(name, self.variables.use(name))]

    def _assignment(
        self, node: tree.Node, target: tree.Expression, symbol: str, value: tree.Expression
    ) -> list[str]:
        expressions = self.expressions
        self.scope.arguments.assigned |= {self.variables.names[n] for n in assigned_in(node)}
        if isinstance(value, tree.Assign) and not isinstance(
            value.target, tree.Matrix
        ):  # a = b = 0
            inner = self._assignment(node, value.target, value.operator[:-1], value.value)
            return inner + self._assignment(node, target, symbol, value.target)
        if symbol:
            return self._updated(target, symbol, expressions.value(value))
        if isinstance(target, tree.Matrix):
            (targets,) = target.rows
            if len(targets) > 1:
                return self._several(node, targets, expressions.result(value, len(targets)))
            (target,) = targets
        if isinstance(target, tree.Ignored):
            return [str(expressions.value(value))]
        if isinstance(target, tree.Name) and isinstance(value, tree.Lambda):
            return self._named_handle(target, value)
        is_nothing = isinstance(value, tree.Matrix) and not any(value.rows)
        is_nothing |= isinstance(value, tree.String) and not value.value
        is_deletion = isinstance(target, tree.Index) and is_nothing
        return self.assigner.lines(target, None if is_deletion else expressions.value(value))

    def _named_handle(self, target: tree.Name, node: tree.Lambda) -> list[str]:
        self.variables.facts.replaced |= self.variables.current(target.name)
        parameters, body, kind = self.expressions.handle_parts(node)
        self.variables.define(target.name, target, kind)
        return [f"def {self.variables.names[target.name]}({parameters}):", f"    return {body}"]

    def _updated(self, target: tree.Expression, symbol: str, value: Code) -> list[str]:
        """An array gets a new value, since `+=` would write into what it may share."""
        before = self.expressions.value(target)
        after = operators.binary(before, symbol, value)
        lines = self.assigner.lines(target, after)
        is_simple = (
            before.kind.is_scalar
            and after.kind.is_scalar
            and symbol in "+-*/"
            and not after.kind.dtype
        )
        held, given = (plus(each, -before.offset) for each in (before, after))
        if (
            is_simple
            and (symbol in "+-" or not before.offset)
            and lines == [f"{held} = {given}"]
            and before.kind.is_number
            and value.kind.is_number
        ):
            return [f"{held} {symbol}= {value}"]
        return lines

    def _several(
        self, node: tree.Node, targets: Sequence[tree.Expression], result: Result
    ) -> list[str]:
        """Outputs go straight into variables that can hold them as they are."""
        if isinstance(result, Code) and result.is_spread:
            result = Outputs(
                f"{result.atom}[:{len(targets)}]", (result.kind,) * len(targets), result.shares
            )
        kinds = (
            result.kinds
            if isinstance(result, Outputs)
            else result
            if isinstance(result, tuple)
            else ()
        )
        if len(kinds) < len(targets):
            raise Untranslatable("more outputs than the function gives")
        if isinstance(result, tuple):
            pairs = [
                (t, v)
                for t, v in zip(targets, result, strict=False)
                if not isinstance(t, tree.Ignored)
            ]
            if len(pairs) == 1 or all(isinstance(t, tree.Name) for t, _ in pairs):
                lines = [
                    x for t, v in pairs for x in self.assigner.lines(t, self._as_seen(node, t, v))
                ]
                if len(pairs) == 1 or len(lines) < 2:
                    return lines
                left, _, right = zip(*(line.partition(" = ") for line in lines), strict=True)
                return [f"{listed(left)} = {listed(right)}"]
            result = Outputs(
                listed(result[: len(targets)]), tuple(v.kind for v in result[: len(targets)])
            )
        assert isinstance(result, Outputs)
        names, after = list[str](), list[str]()
        for place, (target, kind) in enumerate(zip(targets, result.kinds, strict=False)):
            if self._is_unwanted(target, kind):
                names.append("_")
                continue
            name = (
                self.variables.names[target.name]
                if isinstance(target, tree.Name)
                else f"_output{place + 1}"
            )
            value = self._as_seen(node, target, Code(name, kind, shares=result.shares))
            lines = self.assigner.lines(target, value)
            if not after and len(lines) == 1 and lines[0].endswith(f"] = {name}"):
                name, lines = lines[0].removesuffix(f" = {name}"), []
            names.append(name)
            after += lines
        names += ["_"] * (len(result.kinds) - len(targets))
        return [f"{listed(names)} = {result.text}", *after]

    def _is_unwanted(self, target: tree.Expression, kind: Kind) -> bool:
        """An output that nothing reads needs no name, unless a blank may be filled in with it."""
        if not isinstance(target, tree.Name) or self.scope.keeps_every_name:
            return isinstance(target, tree.Ignored)
        if is_unread := (target.name, target) not in self.variables.facts.read:
            self.variables.define(target.name, target, kind)
        return is_unread

    def _as_seen(self, node: tree.Node, target: tree.Expression, value: Code) -> Code:
        return (
            held_to(value, self.scope.seen_after(node, target.name))
            if isinstance(target, tree.Name)
            else value
        )


def _is_a_step(node: tree.Node) -> bool:
    return isinstance(node, tree.Unary | tree.Postfix) and node.operator in ("++", "--")


def require_assigned_once(node: tree.Node, python: str) -> None:
    """A translation may repeat or drop a part of an expression, unless that assigns."""
    if isinstance(node, tree.Evaluate):
        node = node.value
        while isinstance(node, tree.Assign) and isinstance(node.value, tree.Assign):  # a = b = 0
            node = node.value
        inner = [each for each in walk(node) if each is not node]
    else:
        inner = list(walk(node))
    count = sum(isinstance(each, tree.Assign) or _is_a_step(each) for each in inner)
    if count and count != python.count(" := "):
        raise Untranslatable("this assignment inside an expression")


def assigned_in(node: tree.Node) -> set[str]:
    targets: list[tree.Node] = []
    for each in walk(node):
        if isinstance(each, tree.Assign | tree.For):
            targets += (
                each.target.rows[0] if isinstance(each.target, tree.Matrix) else [each.target]
            )
        elif _is_a_step(each):
            targets += children(each)
    return set(filter(None, map(root_of, targets)))


def _written_into(block: tree.Block) -> set[str]:
    nodes = (node for statement in block for node in walk(statement))
    targets = [node.target for node in nodes if isinstance(node, tree.Assign)]
    targets += [t for each in targets if isinstance(each, tree.Matrix) for t in each.rows[0]]
    return {root_of(each) for each in targets if not isinstance(each, tree.Name)}
