"""Octave's statements as Python's."""

import fnmatch
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from pyoctave_ml.syntax import tree, walk
from pyoctave_ml.translate import operators
from pyoctave_ml.translate.assigning import Assigner, root_of
from pyoctave_ml.translate.code import (
    Code,
    Effect,
    Level,
    Outputs,
    Result,
    Untranslatable,
    called,
    held_to,
    infix,
    listed,
    number,
    text_of,
)
from pyoctave_ml.translate.conversions import dense, empty, truth
from pyoctave_ml.translate.expressions import Expressions, first_of
from pyoctave_ml.translate.kinds import COUNT, EMPTY, FLAG, UNKNOWN, Kind, Of, Shape, joined
from pyoctave_ml.translate.layout import Layout, as_comment
from pyoctave_ml.translate.variables import UNSET, Reaching, merged

_ORIGINAL = "Octave: "


@dataclass
class _Loop:
    breaks: list[Reaching | None] = field(default_factory=list)
    continues: list[Reaching | None] = field(default_factory=list)


class Statements:
    """One pass over a body. `leave` gives the lines that return from it."""

    def __init__(
        self, expressions: Expressions, layout: Layout, leave: Callable[[], list[str]]
    ) -> None:
        self.expressions, self.layout, self.leave = expressions, layout, leave
        self.scope, self.variables = expressions.scope, expressions.variables
        self.assigner = Assigner(expressions)
        self.is_reached = True
        self.gaps: dict[int, str] = {}  # By line, what could not be translated.
        self._loops: list[_Loop] = []
        self._started: set[str] = set()

    @property
    def state(self) -> Reaching | None:
        return self.variables.reaching if self.is_reached else None

    def resume(self, *states: Reaching | None) -> None:
        state = merged(states)
        self.is_reached = state is not None
        self.variables.reaching = self.variables.reaching if state is None else state

    def body(self, block: tree.Block) -> None:
        """A variable that grows from nothing starts before the statement that first assigns it."""
        for statement in block:
            for name in sorted(self.variables.facts.started - self._started):
                if not isinstance(statement, tree.Function) and name in assigned_in(statement):
                    self._started.add(name)
                    start = empty(self.variables.facts.kinds[name, UNSET])
                    self.layout.reach(statement.start)
                    self.layout.add(f"{self.variables.names[name]} = {start}")
            self._statement(statement)

    def _block(self, header: str, node: tree.Node, end: int, block: tree.Block, until: int) -> None:
        """`end` is where the header ends in the source, and `until` where the block does."""
        self.layout.statement(node.start, end, header.split("\n"))
        with self.layout.indented():
            for statement in block:
                self._statement(statement)
            self.layout.reach(self._before_keyword(until))

    def _before_keyword(self, position: int) -> int:
        return self.layout.text.rfind("\n", 0, position) + 1

    def _statement(self, node: tree.Statement) -> None:
        match node:
            case tree.If():
                self._choice(node, lambda test: self._condition(test))
            case tree.Switch():
                self._choice(
                    node,
                    lambda label: self._tried(label, lambda: self._matches(node.subject, label)),
                )
            case tree.For():
                self._for(node)
            case tree.While() | tree.DoUntil():
                self._while(node)
            case tree.Try() | tree.UnwindProtect():
                self._try(node)
            case tree.Function():
                return
            case _:
                self.layout.statement(node.start, node.end, self._simple(node))
        if not isinstance(node, tree.Evaluate | tree.Command | tree.Jump):
            self.layout.statement(node.end, node.end, [])

    def _gap(self, node: tree.Node, why: Untranslatable) -> tuple[list[str], Code]:
        """The original as comments, and a call that raises."""
        self.gaps.setdefault(node.line, str(why))
        source = self.layout.text[node.start : node.end].splitlines()
        comments = [as_comment(_ORIGINAL + line.strip()) for line in source]
        return comments, called("oc.untranslated", UNKNOWN, text_of(str(why)))

    def _tried(self, node: tree.Node, translate: Callable[[], Code]) -> Code:
        try:
            return translate()
        except Untranslatable as why:
            comments, code = self._gap(node, why)
            self.layout.reach(self._before_keyword(node.start))
            self.layout.add(*comments)
            return code

    def _simple(self, node: tree.Statement) -> list[str]:
        try:
            return self._lines(node)
        except Untranslatable as why:
            comments, code = self._gap(node, why)
            names = sorted(assigned_in(node))
            for name in names:  # What follows may use them.
                self.variables.define(
                    name, node, held_to(code, self.scope.seen_after(node, name)).kind
                )
            return [
                *comments,
                " = ".join([*(self.variables.names[name] for name in names), str(code)]),
            ]

    def _lines(self, node: tree.Statement) -> list[str]:
        match node:
            case tree.Jump("return"):
                lines, self.is_reached = self.leave(), False
                return lines
            case tree.Jump(keyword) if self._loops:
                loop = self._loops[-1]
                (loop.breaks if keyword == "break" else loop.continues).append(self.state)
                self.is_reached = False
                return [keyword]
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
        if result.lines and result.lines[-1].startswith("raise "):
            self.is_reached = False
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
        is_deletion = (
            isinstance(target, tree.Index)
            and isinstance(value, tree.Matrix)
            and not any(value.rows)
        )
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
        if (
            is_simple
            and lines == [f"{before} = {after}"]
            and before.kind.is_number
            and value.kind.is_number
        ):
            return [f"{before} {symbol}= {value}"]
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
        names, after = [], []
        for place, (target, kind) in enumerate(zip(targets, result.kinds, strict=False)):
            if self._is_unwanted(target, kind):
                names.append("_")
                continue
            name = (
                self.variables.names[target.name]
                if isinstance(target, tree.Name)
                else f"_output{place + 1}"
            )
            names.append(name)
            value = self._as_seen(node, target, Code(name, kind, shares=result.shares))
            after += self.assigner.lines(target, value)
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

    def _condition(self, node: tree.Expression) -> Code:
        return self._tried(node, lambda: truth(self.expressions.value(node)))

    def _matches(self, subject: tree.Expression, label: tree.Expression) -> Code:
        value, labels = self.expressions.value(subject), self.expressions.value(label)
        if labels.of is Of.CELL:
            return infix(
                value,
                "in",
                Code(f"({listed(labels.elements)},)") if labels.elements else labels,
                FLAG,
            )
        if Of.TEXT in (value.of, labels.of):
            return infix(value, "==", labels, FLAG)
        return truth(operators.binary(value, "==", labels))

    def _choice(self, node: tree.If | tree.Switch, test: Callable[[tree.Expression], Code]) -> None:
        before, after = self.state, []
        starts = [
            *(branch.start for branch in node.branches[1:]),
            node.otherwise[0].start if node.otherwise else node.end,
        ]
        for place, (branch, until) in enumerate(zip(node.branches, starts, strict=False)):
            self.resume(before)
            is_last = branch is node.branches[-1] and bool(node.otherwise)
            until = self._else_at(branch, until) if is_last else until
            header = f"{'elif' if place else 'if'} {test(branch.test)}:"
            self._block(header, branch if place else node, branch.test.end, branch.body, until)
            after.append(self.state)
        self.resume(before)
        if node.otherwise and not node.branches:
            self.body(node.otherwise)
        elif node.otherwise:
            self.layout.skip_to(self._else_at(node.branches[-1], node.otherwise[0].start))
            self.layout.add("else:")
            with self.layout.indented():
                for statement in node.otherwise:
                    self._statement(statement)
                self.layout.reach(self._before_keyword(node.end))
        self.resume(*after, self.state)

    def _else_at(self, branch: tree.Branch, first: int) -> int:
        """Just past the keyword between the last branch and what is done otherwise."""
        start = branch.body[-1].end if branch.body else branch.test.end
        at = start
        for line in self.layout.text[start:first].splitlines(keepends=True):
            if line.strip(" \t;,").startswith(("else", "otherwise")):
                return at + len(line) - len(line.lstrip()) + len("else")
            at += len(line)
        return first

    def _loop(self, node: tree.Node, write: Callable[[], None]) -> None:
        """What reached the loop's end in the last pass also reaches its start."""
        known = self.variables.facts.at_loops
        self.resume(self.state, known.get(node) if self.is_reached else None)
        at_start = self.state
        self._loops.append(loop := _Loop())
        write()
        self._loops.pop()
        if (again := merged([known.get(node), self.state, *loop.continues])) is not None:
            known[node] = again
        self.resume(at_start, self.state, *loop.continues, *loop.breaks)

    def _while(self, node: tree.While | tree.DoUntil) -> None:
        def write() -> None:
            if isinstance(node, tree.While):
                test = self._condition(node.test)
                header = "while True:" if str(test) == "1 != 0" else f"while {test}:"
                self._block(header, node, node.test.end, node.body, node.end)
                return
            self._block("while True:", node, node.start + len("do"), node.body, node.test.start)
            self.resume(self.state, *self._loops[-1].continues)
            with self.layout.indented():
                test = self._tried(node.test, lambda: self._until(node))
                self.layout.statement(node.test.start, node.test.end, [f"if {test}:", "    break"])

        self._loop(node, write)

    def _until(self, node: tree.DoUntil) -> Code:
        if self._loops[-1].continues:
            raise Untranslatable("continue inside do ... until")
        return truth(self.expressions.value(node.test))

    def _for(self, node: tree.For) -> None:
        name, variables = root_of(node.target), self.variables
        values = self._tried(node.values, lambda: dense(self.expressions.value(node.values)))
        is_counted = values.span is not None and values.of is Of.WHOLE
        shift = int(
            is_counted
            and _is_a_subscript(name, node)
            and (name, node) not in variables.facts.unshifted
        )

        def write() -> None:
            if values.span and is_counted:
                source, kind = (
                    f"range({listed(operators.range_arguments(values.span, shift))})",
                    COUNT,
                )
            else:
                source, kind = _columns(values)
            each = Code(variables.names[name], kind, shares=values.shares)
            held = self.assigner.held(name, node, held_to(each, self.scope.seen_after(node, name)))
            if shift:
                variables.shifted.add((name, node))
            header = f"for {each} in {source}:" + (
                f"\n    {each} = {held}" if str(held) != str(each) else ""
            )
            self._block(header, node, node.values.end, node.body, node.end)

        self._loop(node, write)

    def _try(self, node: tree.Try | tree.UnwindProtect) -> None:
        second = node.handler if isinstance(node, tree.Try) else node.cleanup
        before, middle = self.state, second[0].start if second else node.end
        self._block(
            "try:",
            node,
            node.start + len("try"),
            node.body,
            node.body[-1].end if node.body else node.start,
        )
        after, header = self.state, "finally:"
        self.resume(before, after)
        if isinstance(node, tree.Try):
            header = "except Exception:"
            if node.error:
                self.variables.define(node.error.name, node, Kind(Shape.SCALAR, Of.ERROR))
                header = f"except Exception as {self.variables.names[node.error.name]}:"
        self.layout.add(header)
        self.layout.skip_to(self._before_keyword(middle) - 1)
        with self.layout.indented():
            for statement in second:
                self._statement(statement)
        self.resume(self.state, after if isinstance(node, tree.Try) else None)


def _columns(values: Code) -> tuple[str, Kind]:
    """A loop takes the columns of a value, in turn."""
    kind = replace(values.kind, may_be_empty=False)
    if values.of is Of.CELL:
        return f"([_item] for _item in {values})", kind.shaped(Shape.SCALAR)
    if values.shape is Shape.ROW and values.elements:
        return f"[{listed(values.elements)}]", joined(each.kind for each in values.elements) or kind
    if values.shape is Shape.MATRIX:
        return f"{values.atom}.T", kind.shaped(Shape.COLUMN)
    if values.shape in (Shape.COLUMN, Shape.SCALAR) and values.of is not Of.TEXT:
        return f"[{values}]", kind
    return values.at(Level.OR), kind.shaped(Shape.SCALAR)


def assigned_in(node: tree.Node) -> set[str]:
    targets: list[tree.Expression] = []
    for each in walk(node):
        if isinstance(each, tree.Assign | tree.For):
            targets += (
                each.target.rows[0] if isinstance(each.target, tree.Matrix) else [each.target]
            )
    return set(filter(None, map(root_of, targets)))


def _written_into(block: tree.Block) -> set[str]:
    nodes = (node for statement in block for node in walk(statement))
    targets = [node.target for node in nodes if isinstance(node, tree.Assign)]
    targets += [t for each in targets if isinstance(each, tree.Matrix) for t in each.rows[0]]
    return {root_of(each) for each in targets if not isinstance(each, tree.Name)}


def _is_a_subscript(name: str, loop: tree.For) -> bool:
    """Whether a loop reads better counting from 0: its counter is mostly used to pick elements."""
    inside = [node for statement in loop.body for node in walk(statement)]
    if any(name in assigned_in(statement) for statement in loop.body):
        return False
    as_subscripts = {
        id(part)
        for node in inside
        if isinstance(node, tree.Index | tree.CellIndex)
        and isinstance(node.value, tree.Name | tree.Field | tree.CellIndex)
        for argument in node.arguments
        for part in walk(argument)
    }
    uses = [
        id(node) in as_subscripts
        for node in inside
        if isinstance(node, tree.Name) and node.name == name
    ]
    return 2 * sum(uses) >= len(uses)
