"""A folder of .m files as Python modules. This is where functions find and call each other."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from pyoctave_ml import syntax
from pyoctave_ml.syntax import tree
from pyoctave_ml.translate.code import Code, Effect, Outputs, Result, Untranslatable, called, listed
from pyoctave_ml.translate.conversions import as_kind, scalar
from pyoctave_ml.translate.figures import drawing_functions, without_needless_holds
from pyoctave_ml.translate.functions import Scope, Translation
from pyoctave_ml.translate.kinds import COUNT, UNKNOWN, Kind, Of, Shape, joined
from pyoctave_ml.translate.names import IMPORTS, Names, function_name
from pyoctave_ml.translate.observations import Observed
from pyoctave_ml.translate.usage import as_used

_TO_WHOLE = (
    "int(",
    "(int)",
    "=int",
    "math.floor(",
    "math.ceil(",
    "oc.colon(",
    "fractional_",
    "emath.",
)


@dataclass(eq=False)
class Module:
    """One file. `name` is how Octave calls it, and `python` how Python imports it."""

    name: str
    python: str
    text: str
    observed: Observed = field(default_factory=Observed)

    @cached_property
    def tree(self) -> tree.File:
        return syntax.parse(self.text)

    @cached_property
    def functions(self) -> list[syntax.tree.Function]:
        return [node for node in self.tree.body if isinstance(node, tree.Function)]

    @cached_property
    def names(self) -> set[str]:
        return {node.name for node in syntax.walk(self.tree) if isinstance(node, tree.Name)}

    @property
    def package(self) -> str:
        return self.python.rpartition(".")[0]

    @property
    def is_script(self) -> bool:
        return not (self.tree.body and isinstance(self.tree.body[0], tree.Function))

    def name_of(self, function: syntax.tree.Function) -> str:
        """Octave knows a file's first function by the name of the file."""
        return self.name if not self.is_script and function is self.functions[0] else function.name

    def end_of(self, function: syntax.tree.Function) -> int:
        """With no `end`, it has the comments up to the next function."""
        is_closed = self.text[: function.end].endswith(("end", "endfunction")) and (
            not function.body or function.body[-1].end < function.end
        )
        later = [each.start for each in self.functions if each.start > function.start]
        if is_closed:
            return (
                function.end
                if later or self.is_script or function not in self.functions
                else len(self.text)
            )
        return min(later, default=len(self.text))

    def help_and_comments(
        self, function: syntax.tree.Function | None
    ) -> tuple[list[syntax.tree.Comment], list[syntax.tree.Comment]]:
        """A function's help is the first run of comments after its first line, or before it."""
        comments = self.tree.comments
        if function is None:
            spans = [(each.start, self.end_of(each)) for each in self.functions]
            return [], [c for c in comments if not any(a <= c.start < b for a, b in spans)]
        earlier = [self.end_of(each) for each in self.functions if each.start < function.start]
        is_own_file = not self.is_script and function in self.functions
        start = max(earlier, default=0) if is_own_file else function.start
        own = [
            c
            for c in comments
            if start <= c.start < self.end_of(function) and not c.text.startswith("%!")
        ]
        first = function.body[0].start if function.body else function.end
        leading = [c for c in own if function.start < c.start < first] or [
            c for c in own if c.start < function.start
        ]
        run = leading[:1]
        for comment in leading[1:]:
            if self.text[run[-1].end : comment.start].count("\n") > 1:
                break
            run.append(comment)
        return run, [comment for comment in own if comment not in run]

    def parameter_kinds(self, function: syntax.tree.Function) -> tuple[Kind, ...]:
        names = (getattr(each, "name", "") for each in function.inputs)
        return tuple(
            as_used(_as_parameter(self.observed.after(function, name)), name, function)
            for name in names
        )


def _as_parameter(seen: frozenset[Kind]) -> Kind:
    """A caller cannot say whether a vector is a row, and may give whole numbers as floats."""
    kind = joined(sorted(seen, key=repr)) or UNKNOWN
    if kind.shape is Shape.MATRIX and all(each.shape is not Shape.MATRIX for each in seen):
        kind = kind.shaped(Shape.COLUMN)
    return kind.made_of(Of.DOUBLE) if kind.of is Of.WHOLE and not kind.is_scalar else kind


@dataclass(frozen=True)
class Source:
    """A module's Python, not yet formatted, and by line what could not be translated."""

    text: str
    gaps: Mapping[int, str]


class Program:
    """`folder` is where the code runs. A function with no module is left to the built-in rules."""

    def __init__(self, folder: Path, modules: Sequence[Module]) -> None:
        self.folder = folder
        self._by_name: dict[str, list[Module]] = {}
        for module in modules:
            self._by_name.setdefault(module.name, []).append(module)
        self._scripts: dict[Module, Translation | None] = {}
        self._modules = modules
        self._parameters: dict[tree.Function, tuple[Kind, ...]] = {}
        self._done: dict[tuple[tree.Function, tuple[Kind, ...]], Translation | None] = {}

    def find(self, name: str, caller: Module) -> tuple[Module, tree.Function] | None:
        for function in caller.functions:
            if caller.name_of(function) == name:
                return caller, function
        module = self._nearest(name, caller)
        return (module, module.functions[0]) if module and not module.is_script else None

    def _nearest(self, name: str, caller: Module) -> Module | None:
        """A private function comes first for the files beside its folder, and in it."""
        home = caller.package.removesuffix("private").rstrip(".")
        private = f"{home}.private".lstrip(".")
        found = self._by_name.get(name, [])
        return min(
            found, key=lambda m: (m.package != private, "private" in m.package), default=None
        )

    def python_name(self, name: str, caller: Module) -> str:
        """Functions of one name, in two packages, are imported under their full names."""
        last = name.rpartition(".")[2]
        rivals = {n for n in self._by_name if n.rpartition(".")[2] == last and n != name}
        is_rivalled = "." in name and any(n in caller.text or n == caller.name for n in rivals)
        return function_name(
            name.replace(".", "_") if is_rivalled and name != caller.name else name
        )

    def run_of(self, name: str, caller: Module, names: Names) -> Effect | None:
        """A script that is called runs in a module of its own, and its variables are taken over."""
        module = self._nearest(name, caller)
        if not (module and module.is_script):
            return None
        if not (script := self._script(module)):
            raise Untranslatable("a script that calls itself")
        kinds = script.variables
        assigns = {n: Code(f"_left[{names[n]!r}]", kinds[n]) for n in kinds if n in caller.names}
        run = f"runpy.run_module({module.python!r})"
        return Effect((f"_left = {run}" if assigns else run,), assigns)

    def _script(self, module: Module) -> Translation | None:
        if module not in self._scripts:
            self._scripts[module] = None
            self._scripts[module] = Scope(self, module, None).translated()
        return self._scripts[module]

    def outputs_of(self, node: tree.Expression, module: Module) -> int:
        """How many outputs a handle with this body, or to this function, gives."""
        while isinstance(node, tree.Parenthesized):
            node = node.value
        match node:
            case tree.Index(tree.Name("deal"), arguments):
                return len(arguments)
            case tree.Index(tree.Name(name)) | tree.Handle(name) if found := self.find(
                name, module
            ):
                return max(len(found[1].outputs), 1)
        return 1

    def kind_of_global(self, name: str) -> Kind | None:
        """Every file must hold it alike."""
        seen = (
            kind
            for module in self._modules
            if any(isinstance(node, tree.Declaration) for node in syntax.walk(module.tree))
            for node in syntax.walk(module.tree)
            if isinstance(node, tree.Name) and node.name == name
            for kind in module.observed.at(node)
        )
        return _as_parameter(found) if (found := frozenset(seen)) else None

    @cached_property
    def has_tuple_handles(self) -> bool:
        return any(
            self.outputs_of(node.body if isinstance(node, tree.Lambda) else node, module) > 1
            for module in self._modules
            for node in syntax.walk(module.tree)
            if isinstance(node, tree.Lambda | tree.Handle)
        )

    def _translation(
        self, module: Module, function: tree.Function, kinds: tuple[Kind, ...]
    ) -> Translation:
        key = function, kinds
        if key not in self._done:
            self._done[key] = None
            self._done[key] = Scope(self, module, function, kinds).translated()
        # In a recursion, Octave has to say what comes back.
        return self._done[key] or Translation((), (UNKNOWN,) * len(function.outputs), True)

    def _kinds(self, module: Module, function: tree.Function) -> tuple[Kind, ...]:
        """A number that was always whole is an integer only if the function has a use for that."""
        kinds = module.parameter_kinds(function)

        def conversions(tried: tuple[Kind, ...]) -> int:
            text = "".join(self._translation(module, function, tried).body)
            return sum(map(text.count, _TO_WHOLE))

        if function not in self._parameters:
            self._parameters[function] = kinds
            for place in (place for place, kind in enumerate(kinds) if kind.of is Of.WHOLE):
                real = (*kinds[:place], kinds[place].made_of(Of.DOUBLE), *kinds[place + 1 :])
                kinds = real if conversions(real) <= conversions(kinds) else kinds
            self._parameters[function] = kinds
        return self._parameters[function]

    def call(self, python: str, name: str, caller: Module, arguments: Sequence[Code]) -> Result:
        """Arguments are converted, unless the function reads the same for their own kinds."""
        found = self.find(name, caller)
        assert found
        kinds = self._kinds(*found)
        usual = self._translation(*found, kinds)
        for fit in (_as_it_is, _in_its_shape) if usual.body else ():
            own = (*map(fit, kinds, arguments), *kinds[len(arguments) :])
            if (fitted := self._translation(*found, own)).body == usual.body:
                return self.written_call(python, arguments, own, fitted)
        return self.written_call(python, arguments, kinds, usual)

    @staticmethod
    def written_call(
        python: str, arguments: Sequence[Code], kinds: Sequence[Kind], callee: Translation
    ) -> Result:
        given = [
            code if code.is_spread or place >= len(kinds) else _passed(code, kinds[place])
            for place, code in enumerate(arguments)
        ]
        text = f"{python}({listed(given)})"
        shares = (
            frozenset().union(*(code.shares for code in given)) if callee.shares else frozenset()
        )
        if len(callee.outputs) == 1:
            return Code(text, callee.outputs[0], shares=shares)
        return Outputs(text, callee.outputs, shares) if callee.outputs else Effect((text,))

    @cached_property
    def _drawing(self) -> set[str]:
        return drawing_functions(
            {module.name: module.text for module in self._modules if not module.is_script}
        )

    def source(self, module: Module) -> Source:
        parts = [self._translation(module, f, self._kinds(module, f)) for f in module.functions]
        if module.is_script and (script := self._script(module)):
            parts.append(script)
        body = "\n\n\n".join("\n".join(part.lines).strip("\n") for part in parts)
        body = without_needless_holds(body, self._drawing)
        free = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
        imports = [line for name, line in IMPORTS.items() if name in free]
        for name in sorted({name for part in parts for name in part.imports}):
            python, home = self.python_name(name, module), self._nearest(name, module)
            if python in free and home:
                alias = "" if python == function_name(name) else f" as {python}"
                imports.append(f"from {home.python} import {function_name(name)}{alias}")
        gaps = {line: what for part in parts for line, what in part.gaps.items()}
        return Source("\n".join([*imports, "", body, ""]), dict(sorted(gaps.items())))


def _passed(code: Code, parameter: Kind) -> Code:
    """A parameter may only have happened to be whole, so a fraction must not be cut off."""
    is_whole = bool(code.seen) and all(kind.of <= Of.WHOLE for kind in code.seen)
    if parameter == COUNT and code.of > Of.WHOLE and code.kind.is_number and not is_whole:
        return called("oc.int_if_whole", COUNT, scalar(code))
    return as_kind(code, parameter)


def _in_its_shape(parameter: Kind, given: Code) -> Kind:
    are_numbers = parameter.is_number and given.kind.is_number
    return replace(parameter, shape=given.shape) if are_numbers else parameter


def _as_it_is(parameter: Kind, given: Code) -> Kind:
    """Integers and logicals too, where doubles are expected."""
    is_narrower = given.of < parameter.of <= Of.COMPLEX
    return _in_its_shape(parameter.made_of(given.of) if is_narrower else parameter, given)
