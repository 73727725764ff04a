"""One function or script: its parameters, its passes, and what it returns."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pyoctave_ml import syntax
from pyoctave_ml.syntax import tree, walk
from pyoctave_ml.translate.actions import assigned_in
from pyoctave_ml.translate.arguments import Arguments
from pyoctave_ml.translate.code import Code, Result, called, listed
from pyoctave_ml.translate.conversions import as_kind, copied, empty, shaped
from pyoctave_ml.translate.describing import description
from pyoctave_ml.translate.expressions import Expressions
from pyoctave_ml.translate.kinds import EMPTY, UNKNOWN, Kind, Of, Shape, joined
from pyoctave_ml.translate.layout import Layout, comment_lines, docstring
from pyoctave_ml.translate.names import Names, function_name
from pyoctave_ml.translate.observations import site_of
from pyoctave_ml.translate.statements import Statements
from pyoctave_ml.translate.usage import (
    as_nested,
    may_be_a_vector,
    mostly_subscripts,
    needs_two_axes,
)
from pyoctave_ml.translate.variables import PARAMETER, Facts, Variables

if TYPE_CHECKING:
    from pyoctave_ml.translate.program import Module, Program

MAX_PASSES = 30


@dataclass(frozen=True)
class Translation:
    """`gaps` has, by line, what could not be translated. An output that `shares` may be a view of
    an argument. `imports` are the other files' functions that it calls."""

    lines: Sequence[str]
    outputs: tuple[Kind, ...] = ()
    shares: bool = False
    gaps: dict[int, str] = field(default_factory=dict)
    imports: frozenset[str] = frozenset()
    body: Sequence[str] = ()
    variables: Mapping[str, Kind] = field(default_factory=dict)  # Those that a script ends with.


def _as_given(result: Result, arguments: Sequence[Code], seen: frozenset[Kind]) -> Result:
    """A function that is written for matrices gives one for a vector too. Undo that."""
    shown = joined(seen)
    if not (isinstance(result, Code) and result.shape is Shape.MATRIX and shown):
        return result
    is_narrow = shown.shape.is_vector or shown.is_scalar
    is_alike = [each.shape for each in arguments] == [shown.shape]
    return shaped(result, shown.shape) if is_narrow and is_alike else result


class Scope:
    """A function as it is translated for parameters of certain kinds, or a script."""

    def __init__(
        self,
        program: "Program",
        module: "Module",
        function: tree.Function | None,
        kinds: Sequence[Kind] = (),
        around: "Scope | None" = None,
    ) -> None:
        self.program, self.module, self.function = program, module, function
        self.kinds, self.around = kinds, around
        self.block = function.body if function else module.tree.body
        nodes = (node for statement in self.block for node in walk(statement))
        inputs = (getattr(each, "name", "") for each in (function.inputs if function else ()))
        used = {*inputs, *(node.name for node in nodes if isinstance(node, tree.Name))}
        self.names: Names = around.names if around else Names(used)
        self.arguments, self.facts = Arguments(function, self.names), Facts()
        self.nested = {f.name: f for f in self.block if isinstance(f, tree.Function) and function}
        self.imports: set[str] = around.imports if around else set()
        self.variables = Variables(self.facts, self.names)
        self._outputs: dict[str, Kind] = {}
        self._inner: dict[str, Scope] = {}
        self._shares = self._has_passed = False

    @property
    def folder(self) -> Path:
        return self.program.folder

    @property
    def keeps_every_name(self) -> bool:
        """A script's variables are its results, and a nested function's may be its parent's."""
        return bool(not self.function or self.around or syntax.computes_nothing(self.function))

    @cached_property
    def returned(self) -> set[str]:
        return {each.name for each in self.function.outputs} if self.function else set()

    @cached_property
    def indices(self) -> set[str]:
        """The variables that may count from 0. Those that others see count from 1."""
        if not self.function or self.keeps_every_name:
            return set()
        return mostly_subscripts(self.function) - self.returned

    def gives_a_tuple(self, handle: Kind) -> bool:
        if not handle.fields:
            return self.program.has_tuple_handles
        ends = [self.program.find(name, self.module) for name, _ in handle.fields]
        functions = [
            *(found[1] for found in ends if found),
            *filter(None, map(self.nested.get, dict(handle.fields))),
        ]
        return bool(handle.field("deal")) or any(len(each.outputs) > 1 for each in functions)

    def seen(self, node: tree.Node) -> frozenset[Kind]:
        return self.module.observed.at(node)

    def seen_after(self, node: tree.Node, name: str) -> frozenset[Kind]:
        return self.module.observed.after(node, name)

    def was_passed(self, parameter: str, field: Code) -> bool:
        kinds = dict(zip(self.arguments.named, self.kinds, strict=False))
        return bool(kinds.get(parameter, UNKNOWN).field(str(field.constant)))

    def may_grow(self, target: tree.Node, base: Code) -> bool:
        """What began as `[]` may, and what Octave saw grow. Where it never came, so may 1 x 1."""
        grew = self.module.observed.grew(target)
        is_small = base.shape in (Shape.EMPTY, Shape.SCALAR)
        return bool(grew) or base.kind.may_be_empty or (grew is None and is_small)

    def _owner_of(self, name: str) -> "Scope | None":
        return self if name in self.nested else self.around and self.around._owner_of(name)

    def has_function(self, name: str) -> bool:
        return bool(self._owner_of(name) or self.program.find(name, self.module))

    def reference_to(self, name: str) -> str:
        if not self._owner_of(name) and (found := self.program.find(name, self.module)):
            self.imports.update([name] if found[0] is not self.module else [])
        return self.program.python_name(name, self.module)

    def outputs_of(self, node: tree.Expression) -> int:
        """How many a handle with this body gives."""
        return self.program.outputs_of(node, self.module)

    def call(
        self, name: str, arguments: Sequence[Code], outputs: int, seen: frozenset[Kind]
    ) -> Result:
        python = self.reference_to(name)
        if owner := self._owner_of(name):
            inner = owner._inner_scope(name)
            kinds = [inner._outputs.get(each.name, UNKNOWN) for each in owner.nested[name].outputs]
            return self.program.written_call(
                python, arguments, inner.kinds, Translation((), tuple(kinds), True)
            )
        return _as_given(self.program.call(python, name, self.module, arguments), arguments, seen)

    def _inner_scope(self, name: str) -> "Scope":
        if name not in self._inner:
            function = self.nested[name]
            names = (getattr(each, "name", "") for each in function.inputs)
            kinds = [
                as_nested(kind, parameter, function)
                for kind, parameter in zip(
                    self.module.parameter_kinds(function), names, strict=True
                )
            ]
            self._inner[name] = Scope(self.program, self.module, function, kinds, self)
        return self._inner[name]

    def declaration(self, node: tree.Declaration, expressions: Expressions) -> list[str]:
        """A global is an attribute of `oc.GLOBALS`, and a persistent one of its function."""
        is_global = node.keyword == "global" or not self.function
        home = "oc.GLOBALS"
        if self.function and not is_global:
            home = function_name(self.module.name_of(self.function))
        lines, variables = [], self.variables
        for each in node.variables:
            self.names.homes[each.name] = home
            first = expressions.value(each.value) if each.value else empty(EMPTY)
            shown = self.program.kind_of_global(each.name) if is_global else None
            variables.define(each.name, each, first.kind | (shown or first.kind))
            variables.reaching |= {each.name: variables.definitions_of(each.name)}
            python = self.names[each.name]
            lines.append(f"if not hasattr({home}, {python.rpartition('.')[2]!r}):")
            lines.append(f"    {python} = {as_kind(first, variables.use(each.name).kind)}")
        return lines

    def translated(self) -> Translation:
        for _ in range(MAX_PASSES):
            before = self._state()
            translation = self._pass()
            if self._state() == before:
                break
        return translation

    def _state(self) -> object:
        inner = [scope._state() for scope in self._inner.values()]
        return (
            self.facts.state(),
            dict(self._outputs),
            self.arguments.is_counted,
            self._has_passed,
            inner,
        )

    @cached_property
    def _comments(self) -> tuple[list[tree.Comment], list[tree.Comment]]:
        return self.module.help_and_comments(self.function)

    def _pass(self) -> Translation:
        function, (helping, comments) = self.function, self._comments
        self.variables = Variables(
            self.facts, self.names, self.around.variables if self.around else None
        )
        self.arguments.assigned = frozenset()
        layout = Layout(self.module.text, comments)
        statements = Statements(Expressions(self, self.variables), layout, self._leave)
        if function is None:
            statements.body(self.block)
            layout.reach(len(self.module.text))
            left = {
                n: self.variables.use(n)
                for n in self.variables.reaching
                if self.variables.is_sure(n)
            }
            kinds = {name: code.kind for name, code in left.items() if not code.offset}
            return Translation(
                layout.lines, gaps=statements.gaps, imports=frozenset(self.imports), variables=kinds
            )
        gaps: dict[int, str] = {}
        with layout.indented():
            layout.add(*self._entering(statements))
            # They need to know this one's variables, so they wait for its second pass.
            for name, inner in self.nested.items() if self._has_passed else ():
                layout.take_comments(inner.start, inner.end)
                nested = self._inner_scope(name)._pass()
                layout.add(*nested.lines, "")
                gaps |= nested.gaps
            layout.skip_to(max([c.end for c in helping] or [-1]))
            statements.body(self.block)
            layout.reach(self.module.end_of(function))
            if statements.is_reached and function.outputs:
                layout.add(*self._leave())
        self._has_passed = True
        outputs = tuple(self._outputs.get(each.name, UNKNOWN) for each in function.outputs)
        words = [line for comment in helping for line in comment_lines(comment)]
        words[1:] = textwrap.dedent("\n".join(words[1:]).expandtabs(4)).splitlines()
        shapes = description(self.arguments.named, self.kinds) if not self.around else []
        text = (
            docstring([*words, *([""] if words and words[-1] and shapes else []), *shapes])
            if words or shapes
            else []
        )
        header = (
            f"def {function_name(self.module.name_of(function))}({self.arguments.parameters()}):"
        )
        lines = [header, *(f"    {line}".rstrip() for line in text), *layout.lines]
        return Translation(
            lines,
            outputs,
            self._shares,
            gaps | statements.gaps,
            frozenset(self.imports),
            layout.lines,
        )

    def _entering(self, statements: Statements) -> list[str]:
        """Convert and copy the parameters that need it."""
        assert self.function
        lines, variables = self.arguments.counting(), self.variables
        own = {*self.arguments.named, *(each.name for each in self.function.outputs)}
        if shared := sorted(n for n in assigned_in(self.function) - own if variables.is_shared(n)):
            lines.insert(0, f"nonlocal {listed(self.names[name] for name in shared)}")
        for place, (name, kind) in enumerate(zip(self.arguments.named, self.kinds, strict=False)):
            given = Code(self.names[name], kind)
            held = as_kind(self._widened(name, given), variables.define(name, PARAMETER, kind))
            is_new = held.base.startswith("np.array(")
            if (name, PARAMETER) in self.facts.written and held.kind.is_mutable and not is_new:
                held = copied(replace(held, shares=frozenset({(name, PARAMETER)})))
            default = self.arguments.defaults.get(name)
            if default:
                lines += [
                    f"if {given} is None:",
                    f"    {given} = {statements.expressions.value(default)}",
                ]
            if str(held) != str(given):
                guard = (
                    f" if {given} is not None else None" if place >= self.arguments.required else ""
                )
                lines.append(f"{given} = {held}{guard}")
        if self.arguments.has_rest:
            items = joined(self.kinds[len(self.arguments.named) :]) or self.arguments.varargin
            variables.define("varargin", PARAMETER, replace(items, shape=Shape.ROW, of=Of.CELL))
        for name in self._left_to_nested:
            start = statements.actions.assigner.held(name, self.function, empty(EMPTY))
            lines.append(f"{self.names[name]} = {start}")
        return lines

    def _widened(self, name: str, given: Code) -> Code:
        """A matrix may come 1-D if the code asks whether it is a vector, or its cases vary so.
        A vector may come as a number if it never came as more, or through a handle."""
        assert self.function
        shapes = {kind.shape for kind in self.seen_after(self.function, name)}
        is_dense = given.shape is Shape.MATRIX and given.kind.is_number and not given.kind.is_sparse
        is_asked = Shape.COLUMN in shapes and may_be_a_vector(name, self.function)
        is_loose = site_of(self.function, name) in self.module.observed.loose
        if is_dense and (is_asked or (is_loose and needs_two_axes(name, self.function))):
            return called("oc.matrix", given.kind, given)
        may_be_bare = Shape.SCALAR in shapes and (self.around or len(shapes) == 1)
        is_vector = given.shape.is_vector and given.kind.is_number
        return called("np.atleast_1d", given.kind, given) if may_be_bare and is_vector else given

    @cached_property
    def _left_to_nested(self) -> list[str]:
        """The variables that this function reads or returns, and only its nested ones assign."""
        assert self.function
        own = [each for each in self.block if not isinstance(each, tree.Function)]
        read = {node.name for each in own for node in walk(each) if isinstance(node, tree.Name)}
        read |= {each.name for each in self.function.outputs}
        theirs = set[str]()
        for inner in self.nested.values():
            private = {getattr(each, "name", "") for each in (*inner.inputs, *inner.outputs)}
            theirs |= assigned_in(inner) - private
        return sorted((read & theirs).difference(self.arguments.named, *map(assigned_in, own)))

    def _leave(self) -> list[str]:
        if self.function is None:
            return ["sys.exit()"]
        given = []
        for name in (each.name for each in self.function.outputs):
            if not self.variables.has(name):
                given.append("None")
                continue
            code = self.variables.use(name, self._outputs.get(name))
            self._outputs[name] = code.kind
            self._shares |= any(
                isinstance(each, tuple) and each[1] == PARAMETER for each in code.shares
            )
            given.append(f"*{code}" if name == "varargout" else str(code))
        if given == ["*varargout"]:
            return ["return varargout[0] if len(varargout) == 1 else tuple(varargout)"]
        return [f"return {listed(given)}".rstrip()]
