"""A block of statements, and the paths through it: branches, loops and jumps."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from pyoctave_ml.syntax import tree, walk
from pyoctave_ml.translate import operators
from pyoctave_ml.translate.actions import Actions, assigned_in, require_assigned_once
from pyoctave_ml.translate.assigning import root_of
from pyoctave_ml.translate.code import (
    Code,
    Level,
    Untranslatable,
    called,
    held_to,
    infix,
    listed,
    plus,
    text_of,
)
from pyoctave_ml.translate.conversions import copied, dense, empty, truth
from pyoctave_ml.translate.expressions import Expressions
from pyoctave_ml.translate.kinds import COUNT, FLAG, UNKNOWN, Kind, Of, Shape, joined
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
        self.actions = Actions(expressions)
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
                subject = self._subject(node)
                self._choice(
                    node, lambda label: self._tried(label, lambda: self._matches(subject, label))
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
            require_assigned_once(node, str(code := translate()))
            return code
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
        lines = self.actions.lines(node)
        require_assigned_once(node, "\n".join(lines))
        self.is_reached &= not (lines and lines[-1].startswith("raise "))
        return lines

    def _condition(self, node: tree.Expression) -> Code:
        return self._tried(node, lambda: truth(self.expressions.value(node)))

    def _subject(self, node: tree.Switch) -> Code:
        """A call is made once, and not for each case."""
        value = self._tried(node.subject, lambda: self.expressions.value(node.subject))
        if "(" not in str(value) or len(node.branches) == 1:
            return value
        self.layout.reach(node.start)
        self.layout.add(f"_choice = {value}")
        return Code("_choice", value.kind, seen=value.seen)

    def _matches(self, value: Code, label: tree.Expression) -> Code:
        labels = self.expressions.value(label)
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
            if header == "if True:" and len(node.branches) == 1 and not node.otherwise:
                self.layout.statement(node.start, branch.test.end, [])
                for statement in branch.body:
                    self._statement(statement)
                return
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
                self._block(f"while {test}:", node, node.test.end, node.body, node.end)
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
        if not variables.facts.written.isdisjoint(values.shares):  # Octave reads them only once.
            values = copied(values)
        is_counted = values.span is not None and values.of is Of.WHOLE
        is_a_row = values.shape in (Shape.ROW, Shape.SCALAR)
        are_indices = is_a_row and values.of is Of.WHOLE and values.offset == 1
        may_shift = are_indices or (is_counted and not _starts_below_one(values))
        may_shift &= name not in self.scope.returned and self._is_a_subscript(name, node)
        shift = int(variables.shifts(name, node, may=may_shift))

        def write() -> None:
            if values.span and is_counted:
                source, kind = (
                    f"range({listed(operators.range_arguments(values.span, shift))})",
                    COUNT,
                )
            else:
                source, kind = _columns(plus(values, -shift) if shift else values)
            each = Code(variables.names[name], kind, shares=values.shares)
            held = self.actions.assigner.held(
                name, node, held_to(each, self.scope.seen_after(node, name))
            )
            header = f"for {each} in {source}:" + (
                f"\n    {each} = {held}" if str(held) != str(each) else ""
            )
            self._block(header, node, node.values.end, node.body, node.end)

        self._loop(node, write)

    def _is_a_subscript(self, name: str, loop: tree.For) -> bool:
        """Whether a loop reads better counting from 0: its counter mostly picks elements."""
        inside = [node for statement in loop.body for node in walk(statement)]
        assigned = set[str]().union(*map(assigned_in, loop.body))
        as_subscripts = {
            id(part)
            for node in inside
            if isinstance(node, tree.Index | tree.CellIndex)
            and (root_of(node) in assigned or self.variables.holds_data(root_of(node)))
            for argument in node.arguments
            for part in walk(argument)
        }
        uses = [
            id(n) in as_subscripts for n in inside if isinstance(n, tree.Name) and n.name == name
        ]
        return name not in assigned and 2 * sum(uses) >= len(uses)

    def _try(self, node: tree.Try | tree.UnwindProtect) -> None:
        second = node.handler if isinstance(node, tree.Try) else node.cleanup
        before, middle = self.state, second[0].start if second else node.end
        was_tried = self.expressions.is_tried
        self.expressions.is_tried |= isinstance(node, tree.Try)
        self._block(
            "try:",
            node,
            node.start + len("try"),
            node.body,
            node.body[-1].end if node.body else node.start,
        )
        self.expressions.is_tried = was_tried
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


def _starts_below_one(values: Code) -> bool:
    """`for k = 0:n` counts from 0 already."""
    first, _, last = values.span or (values,) * 3
    return any(isinstance(end.constant, float) and end.constant < 1 for end in (first, last))
