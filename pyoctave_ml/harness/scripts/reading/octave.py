"""An Octave script: its steps, how it prints, and the text that is run in its place."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pyoctave_ml import syntax
from pyoctave_ml.harness.inputs.code_facts import DRAWS
from pyoctave_ml.harness.names import place_of
from pyoctave_ml.harness.scripts.reading.printed import Need, Style, phrases_in
from pyoctave_ml.harness.scripts.reading.variables import Action, Step, Variable, variables_of
from pyoctave_ml.runtime.octave.layout import files_reached
from pyoctave_ml.runtime.protocol.problems import LoadError, Problem
from pyoctave_ml.syntax import Edit, tree

_PRINTS = {"disp", "display", "fdisp", "fprintf", "printf", "puts", "fputs"}
_PLOTS = {"plot", "plot3", "semilogx", "semilogy", "loglog", "scatter", "scatter3", "bar", "barh"}
_PLOTS |= {"stem", "stem3", "stairs", "errorbar", "line", "polar", "plotyy"}
_LOADS = {"load", "run", "source", "eval"}
_SIZES = {"size", "numel", "length", "rows", "columns", "ndims", "isempty"}
_ARITHMETIC = {"+", "-", "*", "/", "\\", "^", ".*", "./", ".\\", ".^"}
_SHORTENS = {"num2str", "mat2str"}
_FORMATS = {"fprintf", "printf", "sprintf", *_SHORTENS}
# These use data, and show none of it in a way that is compared.
_EFFECTS = {"surf", "surfc", "mesh", "contour", "contourf", "image", "imagesc", "imshow", "pcolor"}
_EFFECTS |= {"hist", "histogram", "pie", "quiver", "spy", "fill", "area", "waterfall", "title"}
_EFFECTS |= {"save", "csvwrite", "dlmwrite", "imwrite"}
_LOOPS = (tree.For, tree.While, tree.DoUntil)
# Nudging is far slower than a statement, so a loop has only this many, on small variables.
_NUDGES_A_LOOP, _LARGEST_IN_A_LOOP = 300, 10_000


class _Placed(NamedTuple):
    """`loop` is the outermost one around the statement."""

    statement: tree.Statement
    loop: tree.Statement | None


class OctaveScript:
    """`runnable` is the plain text of the user's `file`, with the same lines."""

    def __init__(self, file: Path, runnable: str, folders: Sequence[Path]) -> None:
        self.file, self._text, self._folders = file, runnable, folders
        try:
            self._tree = syntax.parse(runnable)
        except syntax.ParseError as error:
            raise LoadError(f"{file.name}, {error}", Problem.SYNTAX) from None
        self.files = files_reached([file], folders)
        texts = [syntax.read_source(each) for each in self.files]
        self.calls = {name for text in texts for name in syntax.names_called(text)}
        self._strings = [_escaped(s) for text in texts for s in syntax.strings_written(text)]
        self._own_functions = {each.stem for each in self.files[1:]}
        self._own_functions |= {each.stem for each in syntax.functions_in(file)}
        self._placed = list(_statements(self._tree.body, None))
        self.variables: dict[str, Variable] = variables_of(
            [step for each in self._placed for step in self._steps(each)]
        )
        self.phrases = phrases_in(self._strings)
        self.loads = any(_callee(each.statement) in _LOADS for each in self._placed)
        self.divides = any(t.symbol == "\\" for text in texts for t in syntax.tokenize(text))
        self._styles: dict[str, Style] = {}

    def place(self, line: int) -> str:
        return "{}, line {}".format(*syntax.located(self.file, line))

    def code(self, line: int) -> str:
        return "".join(syntax.read_source(self.file).split("\n")[line - 1 : line]).strip()

    @cached_property
    def steady(self) -> list[str]:
        """The variables on which the length of a range depends."""
        ranges = (node for node in syntax.walk(self._tree) if isinstance(node, tree.Range))
        names = list({name: None for node in ranges for name in sorted(syntax.names_used(node))})
        steps = [step for each in self._placed for step in self._steps(each)]
        for name in names:
            sources = {read for step in steps if name in step.writes for read in step.reads}
            names += sorted(sources.intersection(self.variables).difference(names))
        return names

    @cached_property
    def first_draw(self) -> int:
        """The first line that may draw a random number, or that of its loop. 0 if none may."""

        def draws(files: Sequence[Path]) -> bool:
            names = (name for f in files for name in syntax.names_called(syntax.read_source(f)))
            return any(map(DRAWS.fullmatch, names))

        if not draws(self.files):
            return 0
        helpers = self.files[1:]
        plain = {f.stem for f in helpers if not draws(files_reached([f], self._folders))}
        suspects = self._own_functions - plain | _LOADS - {"load"}
        for statement, loop in self._placed:
            if any(n in suspects or DRAWS.fullmatch(n) for n in syntax.names_used(statement)):
                return (loop or statement).line
        return 1

    def style_at(self, mark: str) -> Style:
        if mark not in self._styles:
            is_known = mark.isdecimal() and len(mark) < 9 and int(mark) < len(self._placed)
            statement = self._placed[int(mark)].statement if is_known else None
            self._styles[mark] = self._style(statement) if statement else Style()
        return self._styles[mark]

    def _style(self, statement: tree.Statement) -> Style:
        style, names = Style(statement.line), syntax.names_used(statement)
        nodes = list(syntax.walk(statement))
        match statement:
            case tree.Evaluate(tree.Assign() | tree.Postfix(_, "++" | "--"), prints=True):
                return style._replace(need=Need.ECHO, pads=True)
            case tree.Evaluate(tree.Index(_, (tree.Number(2) | tree.Name("stderr"), _, *_))):
                if _callee(statement) in _PRINTS:
                    return style._replace(need=Need.ASIDE)
        strings = [node.value for node in nodes if isinstance(node, tree.String)]
        is_indirect = bool(names & self._own_functions)
        if not (is_indirect or names & _FORMATS):
            return style._replace(pads=True)
        if is_indirect or not strings:
            strings, names, nodes = self._strings, frozenset(self.calls), [*syntax.walk(self._tree)]
        digits = {5} if names & _SHORTENS else set()
        for node in nodes:
            match node:
                case tree.Index(tree.Name(name), (_, tree.Number(float(count)))):
                    digits.update([int(count)] if name in _SHORTENS and 0 < count < 20 else [])
        return style._replace(significant=frozenset(digits)).with_formats(strings)

    def runnable(self, inputs: Sequence[str], *, nudged: bool) -> str:
        """The script, with marks in what it prints, and with these variables as its inputs."""
        edits: list[Edit] = []
        after = self._taking(inputs, edits)
        for number, (statement, loop) in enumerate(self._placed):
            before, rest = "", after.get(statement, [])
            if self._may_print(statement, loop):
                before = f'builtin ("printf", "\\001{number}\\002"); '
            if nudged and (nudge := self._nudge(statement, loop)):
                rest = [*rest, nudge]
                if isinstance(statement, _LOOPS):
                    before = f"pyoctave_nudges = {_NUDGES_A_LOOP}; "
            between = ", " if getattr(statement, "prints", False) else "; "
            if before or rest:
                edits.append(Edit(statement, before=before, after=between.join(["", *rest])))
        # Of two edits with one span the first is outside, and a statement's come last here.
        return syntax.rewrite(self._text, edits[::-1])

    def name_for(self, wanted: str) -> str | None:
        """Its own spelling of a variable that it assigns, or may load."""
        names = list(self.variables)
        place = place_of(wanted, names)
        return names[place] if place is not None else wanted if self.loads else None

    def _taking(self, inputs: Sequence[str], edits: list[Edit]) -> dict[tree.Statement, list[str]]:
        """Replace the first value of each input. Where that cannot be, say what is to follow."""
        after: dict[tree.Statement, list[str]] = {}
        for number, name in enumerate(inputs, 1):
            given = f'pyoctave_notes ("input", {number})'
            waits = f'pyoctave_notes ("is waiting", {number})'
            for statement, _ in self._placed:
                match statement:
                    case tree.Evaluate(tree.Assign(tree.Name(own), "=", value)) if own == name:
                        breaks = self._text.count("\n", value.start, value.end)
                        edits.append(Edit(value, instead=" ...\n" * breaks + given))
                        break
                    case tree.Evaluate(tree.Assign(target)) if name in _targets(target):
                        after.setdefault(statement, []).append(f"{name} = {given};")
                        break
                if _callee(statement) in _LOADS:
                    taking = f'if (exist ("{name}", "var") && {waits}) {name} = {given}; end'
                    after.setdefault(statement, []).append(taking)
        return after

    def _may_print(self, statement: tree.Statement, loop: tree.Statement | None) -> bool:
        if not isinstance(statement, tree.Evaluate | tree.Command):
            return False
        is_plain = statement.prints or _callee(statement) in _PRINTS or not loop
        return is_plain or bool(syntax.names_used(statement) & self._own_functions)

    def _nudge(self, statement: tree.Statement, loop: tree.Statement | None) -> str:
        if _callee(statement) in _LOADS and not loop:
            return "pyoctave_nudge (Inf)"
        is_whole_loop = isinstance(statement, _LOOPS) and not loop
        if not (is_whole_loop or isinstance(statement, tree.Evaluate)):
            return ""
        assignments = (node for node in syntax.walk(statement) if isinstance(node, tree.Assign))
        names = dict.fromkeys(name for each in assignments for name in _targets(each.target))
        listed = "".join(f', "{name}"' for name in names)
        if not (names and loop):
            return f"pyoctave_nudge (Inf{listed})" if names else ""
        if loop in self._clearing:
            return ""
        return f"if (pyoctave_nudges-- > 0) pyoctave_nudge ({_LARGEST_IN_A_LOOP}{listed}); end"

    @cached_property
    def _clearing(self) -> set[tree.Statement | None]:
        """The loops that may lose any variable."""
        clears = ("clear", "clearvars", *_LOADS)
        return {loop for statement, loop in self._placed if _callee(statement) in clears}

    def _steps(self, placed: _Placed) -> Iterator[Step]:
        statement = placed.statement
        outermost = placed.loop or (statement if isinstance(statement, _LOOPS) else None)

        def step(action: Action, read: Sequence[tree.Node], writes: Sequence[str] = ()) -> Step:
            nodes = [node for each in read for node in syntax.walk(each)]
            names = frozenset(node.name for node in nodes if isinstance(node, tree.Name))
            indexes = (node for node in nodes if isinstance(node, tree.Index | tree.CellIndex))
            subscripts = {n for i in indexes for a in i.arguments for n in syntax.names_used(a)}
            if action is Action.ASSIGN and names.intersection(writes):
                action = Action.UPDATE
            return Step(
                statement.line,
                action,
                tuple(writes),
                names,
                frozenset(name for each in read for name in _flowing(each, bool(writes))),
                frozenset(subscripts),
                outermost.line if outermost else 0,
                action is Action.ASSIGN and not outermost and names <= {"pi", "true", "false"},
            )

        match statement:
            case tree.Evaluate(tree.Assign(tree.Name(name)) as assign) if _counts(assign, name):
                yield step(Action.COUNT, [], [name])
            case tree.Evaluate(
                tree.Postfix(tree.Name(name), "++" | "--")
                | tree.Unary("++" | "--", tree.Name(name))
            ):
                yield step(Action.COUNT, [], [name])
            case tree.Evaluate(tree.Assign(target, operator, value)):
                is_whole = operator == "=" and isinstance(target, tree.Name | tree.Matrix)
                read = [value] if is_whole else [target, value]
                yield step(Action.ASSIGN, read, _targets(target))
                if isinstance(value, tree.Index) and _name(value.value) in _PLOTS:
                    yield step(Action.PLOT, [value])
            case tree.Evaluate(value):
                callee = _callee(statement)
                is_shown = callee in _PRINTS or (statement.prints and callee not in _EFFECTS)
                is_drawn = callee in _PLOTS or callee in self._own_functions
                action = Action.PRINT if is_shown else Action.OTHER
                yield step(Action.PLOT if is_drawn else action, [value])
            case tree.For(target, values):
                yield step(Action.ITERATE, [values], _targets(target))
            case tree.Try(_, tree.Name(name)):
                yield step(Action.ITERATE, [], [name])
            case tree.While(test) | tree.DoUntil(_, test) | tree.Switch(test):
                yield step(Action.TEST, [test])
            case tree.If(branches):
                yield step(Action.TEST, [branch.test for branch in branches])


def has_work(file: Path) -> bool:
    """Whether a file does more than define functions, as one that starts with `1;` may not."""
    try:
        body = syntax.parse(syntax.read_source(file)).body
    except syntax.ParseError:
        return True
    own = (each.statement for each in _statements(body, None))
    return any(
        not isinstance(each.value, tree.Number) for each in own if isinstance(each, tree.Evaluate)
    )


def inlined(caller: str, driver: str) -> str:
    """A script that ends by calling a driver, with the driver's body in place of that call.

    The body keeps its lines. One with nested functions can only be called.
    """
    with contextlib.suppress(syntax.ParseError):
        match syntax.parse(driver).body:
            case (tree.Function(body=body),) if body and not _has_functions(body):
                start = caller[: syntax.parse(caller).body[-1].start]
                end = body[-1].end
                ending = "" if getattr(body[-1], "prints", False) else ";"
                return start + "\n" * (body[0].line - 1) + driver[body[0].start : end] + ending
    return caller


def _has_functions(block: tree.Block) -> bool:
    return any(isinstance(statement, tree.Function) for statement in block)


def _statements(block: tree.Block, loop: tree.Statement | None) -> Iterator[_Placed]:
    for statement in block:
        if not isinstance(statement, tree.Function):
            yield _Placed(statement, loop)
            parts = syntax.children(statement)
            parts = [
                p
                for each in parts
                for p in (each.body if isinstance(each, tree.Branch) else [each])
            ]
            inner = tuple(part for part in parts if isinstance(part, tree.Statement))
            is_loop = isinstance(statement, _LOOPS)
            yield from _statements(inner, loop or (statement if is_loop else None))


def _name(node: tree.Node) -> str:
    return node.name if isinstance(node, tree.Name) else ""


def _callee(statement: tree.Statement) -> str:
    """The function that a statement calls for its effect."""
    match statement:
        case tree.Command(function) | tree.Evaluate(tree.Index(function) | function):
            return _name(function)
    return ""


def _targets(target: tree.Expression) -> list[str]:
    if isinstance(target, tree.Matrix):
        return [name for row in target.rows for each in row for name in _targets(each)]
    while isinstance(target, tree.Index | tree.CellIndex | tree.Field):
        target = target.value
    return [target.name] if isinstance(target, tree.Name) else []


def _counts(assign: tree.Assign, name: str) -> bool:
    match assign:
        case tree.Assign(_, "+=" | "-=", tree.Number(1)):
            return True
        case tree.Assign(_, "=", tree.Binary(tree.Name(own), "+" | "-", tree.Number(1))):
            return own == name
    return False


def _flowing(node: tree.Node, is_assigned: bool) -> Iterator[str]:
    """A variable that is printed or plotted just as it is does not flow: it is what is shown."""
    pending = [node]
    if not is_assigned:
        parts = node.arguments if isinstance(node, tree.Index) else [node]
        pending = [part for part in parts if not isinstance(part, tree.Name)]
    while pending:
        match each := pending.pop():
            case tree.Name(name):
                yield name
            case tree.Index(tree.Name(name)) if name in _SIZES:
                pass
            case tree.Binary(_, operator) if operator not in _ARITHMETIC:
                pass
            case _:
                pending += syntax.children(each)


def _escaped(text: str) -> str:
    """As printf reads a format."""
    return re.sub(r"\\[nt]|%%", lambda m: {"\\n": "\n", "\\t": "\t", "%%": "%"}[m[0]], text)
