"""An Octave expression as a Python one."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pyoctave_ml.syntax import tree, walk
from pyoctave_ml.translate import indexing, operators
from pyoctave_ml.translate.builtins import RULES, Call
from pyoctave_ml.translate.builtins.table import KEEP_SPARSE, KEEP_SPREAD
from pyoctave_ml.translate.code import (
    Code,
    Level,
    Outputs,
    Result,
    Untranslatable,
    called,
    held_to,
    listed,
    number,
    text_of,
)
from pyoctave_ml.translate.concatenation import braces, brackets
from pyoctave_ml.translate.conversions import as_kind, copied, dense, taken_out
from pyoctave_ml.translate.kinds import HANDLE, NUMBER, UNKNOWN, Kind, Of
from pyoctave_ml.translate.variables import Variables

if TYPE_CHECKING:
    from pyoctave_ml.translate.functions import Scope

_NOTHING: frozenset[Kind] = frozenset()


def first_of(result: Result) -> Code:
    match result:
        case Code():
            return result
        case (first, *_):
            return first
        case Outputs(text, kinds, shares):
            return Code(f"{text}[0]", kinds[0], shares=shares)
    raise Untranslatable("a call that gives no value, used as one")


def as_one(result: Result) -> Code:
    """Several outputs as a tuple."""
    if isinstance(result, Outputs):
        return Code(result.text, result.kinds[0])
    if isinstance(result, tuple) and len(result) > 1:
        return Code(f"({listed(result)})", result[0].kind)
    return first_of(result)


def is_end_plus_one(subscript: tree.Expression) -> bool:
    match subscript:
        case tree.Binary(tree.End(), "+", tree.Number(1)):
            return True
    return False


class Expressions:
    def __init__(self, scope: "Scope", variables: Variables) -> None:
        self.scope, self.variables = scope, variables
        self.is_tried = False  # Whether an error here would be caught.
        self._ends: list[Code] = []
        self._bound: dict[str, Code] = {}  # The parameters of the handles that this is inside.

    def value(self, node: tree.Expression) -> Code:
        return held_to(first_of(self.result(node, 1)), self.scope.seen(node))

    def is_variable(self, name: str) -> bool:
        return name in self._bound or self.variables.has(name)

    def result(self, node: tree.Expression, outputs: int) -> Result:
        """`outputs` is how many are taken, and is 0 for a statement."""
        value = self.value
        match node:
            case tree.Number(complex() as size):
                return Code(repr(size), NUMBER.made_of(Of.COMPLEX))
            case tree.Number(float(size), text):
                return number(size, whole=text.isdigit() or (size >= 10 and "." not in text))
            case tree.String(text, quote):
                return replace(text_of(text), is_verbatim=quote == '"')
            case tree.Colon():
                return indexing.COLON
            case tree.End() if self._ends:
                return self._ends[-1]
            case tree.Parenthesized(inner):
                return self.result(inner, outputs)
            case tree.Name(name) if self.is_variable(name):
                return self._bound.get(name) or self.variables.use(name)
            case tree.Name() | tree.Field() if name := self._function_in(node):
                return self.call(name, [], outputs, self.scope.seen(node))
            case tree.Index(head, arguments) if name := self._function_in(head):
                return self.call(name, list(map(value, arguments)), outputs, self.scope.seen(node))
            case tree.Index(head, arguments):
                return self._indexed(value(head), arguments, outputs, self.scope.seen(node))
            case tree.CellIndex(head, arguments):
                base = value(head)
                return taken_out(indexing.item(base, self.subscripts(base, arguments)))
            case tree.Field(head, name):
                return taken_out(indexing.field(value(head), self.field_name(name)))
            case tree.Assign(tree.Name(name) as target, symbol, right):
                new = value(right)
                if symbol != "=":
                    new = operators.binary(value(target), symbol[:-1], new)
                return self._assigned(name, target, new)
            case tree.Unary("++" | "--" as symbol, tree.Name(name) as target):
                new = operators.binary(value(target), symbol[0], number(1))
                return self._assigned(name, target, new)
            case tree.Postfix(tree.Name(name) as target, "++" | "--" as symbol):
                new = operators.binary(value(target), symbol[0], number(1))
                back = "-" if symbol == "++" else "+"
                return operators.binary(self._assigned(name, target, new), back, number(1))
            case tree.Unary(symbol, operand) if symbol not in ("++", "--"):
                return operators.unary(symbol, value(operand))
            case tree.Postfix(operand, "'" | ".'" as symbol):
                return operators.transposed(value(operand), conjugate=symbol == "'")
            case tree.Binary(left, symbol, right):
                given = self.scope.arguments.test(node)
                return given or operators.binary(
                    value(left), symbol, value(right), self.scope.seen(node)
                )
            case tree.Range(first, step, last):
                return operators.colon(
                    value(first), value(step) if step else number(1), value(last)
                )
            case tree.Matrix(rows):
                return brackets([list(map(value, row)) for row in rows])
            case tree.Cell(rows):
                return braces([list(map(value, row)) for row in rows])
            case tree.Handle(name):
                return self._handle(name)
            case tree.Lambda():
                parameters, body, kind = self.handle_parts(node)
                text = f"lambda {parameters}: {body}" if parameters else f"lambda: {body}"
                return Code(text, kind, Level.LAMBDA)
        raise Untranslatable("an assignment to a part, inside an expression")

    def _assigned(self, name: str, place: tree.Node, value: Code) -> Code:
        """With `:=`. The former value may remain, since `&&` need not come this far."""
        variables, former = self.variables, self.variables.current(name)
        if name in variables.names.homes or self._bound or value.is_spread:
            raise Untranslatable("this assignment inside an expression")
        variables.facts.unshifted |= {(name, place), *former}
        given = as_kind(value, variables.define(name, place, value.kind))
        if given.kind.is_mutable and given.shares:
            given = copied(given)
        variables.reaching |= {name: former | variables.current(name)}
        return Code(
            f"({variables.names[name]} := {given})", given.kind, shares=variables.current(name)
        )

    def field_name(self, name: str | tree.Expression) -> Code:
        return text_of(name) if isinstance(name, str) else self.value(name)

    def subscripts(self, base: Code, nodes: Sequence[tree.Expression]) -> list[Code]:
        found = []
        for place, node in enumerate(nodes):
            self._ends.append(indexing.end_of(base, place, len(nodes)))
            try:
                code = indexing.COLON if isinstance(node, tree.Colon) else self.value(node)
            finally:
                self._ends.pop()
            code = indexing.COLON if code.constant == ":" else code
            is_guarded = self.is_tried and not (isinstance(node, tree.End) or is_end_plus_one(node))
            found.append(indexing.guarded(code) if is_guarded else code)
        return found

    def _function_in(self, node: tree.Expression) -> str:
        """The function that this names, perhaps through its package, if it is no variable."""
        if isinstance(node, tree.Name):
            return "" if self.is_variable(node.name) else node.name
        if isinstance(node, tree.Field) and isinstance(node.name, str):
            name = f"{head}.{node.name}" if (head := self._function_in(node.value)) else ""
            return "" if head in RULES or self.scope.has_function(head) else name
        return ""

    def _indexed(
        self, base: Code, nodes: Sequence[tree.Expression], outputs: int, seen: frozenset[Kind]
    ) -> Result:
        if base.of is Of.HANDLE:
            return self.applied(base, list(map(self.value, nodes)), outputs)
        return indexing.selected(base, self.subscripts(base, nodes))

    def applied(self, handle: Code, arguments: Sequence[Code], outputs: int = 1) -> Result:
        """A handle to a function of several outputs gives them all, whatever is asked."""
        if isinstance(handle.constant, str):
            return self.call(handle.constant, arguments, outputs, _NOTHING)
        code = called(handle.atom, handle.kind.items or UNKNOWN, *arguments)
        if outputs > 1:
            return Outputs(str(code), (code.kind, *[UNKNOWN] * (outputs - 1)))
        return (
            called("oc.first", code.kind, code) if self.scope.gives_a_tuple(handle.kind) else code
        )

    def call(
        self, name: str, arguments: Sequence[Code], outputs: int, seen: frozenset[Kind]
    ) -> Result:
        if special := self.scope.arguments.call(name, arguments, self.variables):
            return special
        if self.scope.has_function(name):
            return self.scope.call(name, arguments, outputs, seen)
        if run := self.scope.program.run_of(name, self.scope.module, self.variables.names):
            return run
        if name == "feval" and arguments:
            return self.applied(arguments[0], arguments[1:], outputs)
        if name not in RULES:
            raise Untranslatable(f"{name}, which is not among the files or the built-ins known")
        arguments = arguments if name in KEEP_SPARSE else list(map(dense, arguments))
        call = Call(name, arguments, outputs, seen, self.scope.folder, self._apply, self._variable)
        try:
            inspect.signature(RULES[name]).bind(call, *arguments)
        except TypeError:
            raise call.unsupported() from None
        if name not in KEEP_SPREAD and any(argument.is_spread for argument in arguments):
            raise call.unsupported()
        return RULES[name](call, *arguments)

    def _variable(self, name: str) -> Code | None:
        return self.variables.use(name) if self.variables.has(name) else None

    def _apply(self, handle: Code, arguments: Sequence[Code]) -> Code:
        return first_of(self.applied(handle, arguments))

    def _handle(self, name: str) -> Code:
        """Its constant is the function's name, so that it can be called on known kinds."""
        if self.scope.has_function(name):
            return Code(
                self.scope.reference_to(name), HANDLE.with_field(name, UNKNOWN), constant=name
            )
        for parameters in (["x"], ["x", "y"]):
            try:
                body = first_of(self.call(name, [Code(each) for each in parameters], 1, _NOTHING))
            except Untranslatable:
                continue
            head, is_call, rest = str(body).partition("(")
            if is_call and rest == f"{listed(parameters)})":
                return Code(head, HANDLE, constant=name)
            return Code(f"lambda {listed(parameters)}: {body}", HANDLE, Level.LAMBDA, constant=name)
        raise Untranslatable(f"a handle to {name}")

    def handle_parts(self, node: tree.Lambda) -> tuple[str, Code, Kind]:
        """Its parameters, body and kind. Octave captures values: one that changes is a default."""
        names, outer = self.variables.names, self._bound
        inputs = [getattr(each, "name", f"_unused{k}") for k, each in enumerate(node.inputs)]
        mentions = [each for each in walk(node.body) if isinstance(each, tree.Name)]

        def kind_of(name: str) -> Kind:
            seen = (k for each in mentions if each.name == name for k in self.scope.seen(each))
            return (
                held_to(Code(name), frozenset(seen)).kind
                if name != "varargin"
                else self.scope.arguments.varargin
            )

        self._bound = outer | {name: Code(names[name], kind_of(name)) for name in inputs}
        ends, self._ends = self._ends, []
        try:
            inner = node.body
            while isinstance(inner, tree.Parenthesized):
                inner = inner.value
            body = as_one(self.result(inner, self.scope.outputs_of(inner)))
        finally:
            self._bound, self._ends = outer, ends
        captured = dict.fromkeys(e.name for e in mentions if e.name not in (*inputs, *outer))
        facts = self.variables.facts
        changing = [
            n for n in captured if self.variables.current(n) & (facts.replaced | facts.written)
        ]
        parameters = [f"*{name}" if name == "varargin" else names[name] for name in inputs]
        for name in changing:
            is_written = bool(self.variables.current(name) & facts.written)
            value = f"copy.deepcopy({names[name]})" if is_written else names[name]
            parameters.append(f"{names[name]}={value}")
        head = inner.value if isinstance(inner, tree.Index) else inner
        kind = HANDLE.with_field(self._function_in(head) or "formula", UNKNOWN)
        return listed(parameters), body, replace(kind, items=body.kind)
