"""An Octave script: its steps, how it prints, and the text that is run in its place."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from pyoctave_ml import syntax
from pyoctave_ml.harness.inputs.code_facts import DRAWS
from pyoctave_ml.harness.names import place_of
from pyoctave_ml.harness.scripts.reading.printed import Need, Style, phrases_in
from pyoctave_ml.harness.scripts.reading.statements import (
    LOADS,
    LOOPS,
    Placed,
    callee_of,
    followed_by,
    name_of,
    statements,
    targets_of,
)
from pyoctave_ml.harness.scripts.reading.variables import Action, Step, Variable, variables_of
from pyoctave_ml.runtime.octave.layout import files_reached
from pyoctave_ml.runtime.protocol.problems import LoadError, Problem
from pyoctave_ml.syntax import Edit, tree

_PRINTS = {"disp", "display", "fdisp", "fprintf", "printf", "puts", "fputs"}
_PLOTS = {"plot", "plot3", "semilogx", "semilogy", "loglog", "scatter", "scatter3", "bar", "barh"}
_PLOTS |= {"stem", "stem3", "stairs", "errorbar", "line", "polar", "plotyy"}
_SIZES = {"size", "numel", "length", "rows", "columns", "ndims", "isempty"}
_ARITHMETIC = {"+", "-", "*", "/", "\\", "^", ".*", "./", ".\\", ".^"}
_SEEDINGS = {"seed", "state", "twister"}
_SHORTENS = {"num2str", "mat2str"}
_FORMATS = {"fprintf", "printf", "sprintf", *_SHORTENS}
# These use data, and show none of it in a way that is compared.
_EFFECTS = {"surf", "surfc", "mesh", "contour", "contourf", "image", "imagesc", "imshow", "pcolor"}
_EFFECTS |= {"hist", "histogram", "pie", "quiver", "spy", "fill", "area", "waterfall", "title"}
_EFFECTS |= {"save", "csvwrite", "dlmwrite", "imwrite"}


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
        self.functions = [*self.files[1:], *syntax.functions_in(file)]
        self._own_functions = {each.stem for each in self.functions}
        self._placed = list(statements(self._tree.body))
        self.variables: dict[str, Variable] = variables_of(
            [step for each in self._placed for step in self._steps(each)]
        )
        self.phrases = phrases_in(self._strings)
        self.loads = any(callee_of(each.statement) in LOADS for each in self._placed)
        self.divides = any(t.symbol == "\\" for text in texts for t in syntax.tokenize(text))
        self.seeds = "rng" in self.calls or not _SEEDINGS.isdisjoint(self._strings)
        self._styles: dict[str, Style] = {}

    def place(self, line: int) -> str:
        return "{}, line {}".format(*syntax.located(self.file, line))

    def code(self, line: int) -> str:
        return "".join(syntax.read_source(self.file).split("\n")[line - 1 : line]).strip()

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
        suspects = self._own_functions - plain | LOADS - {"load"}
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
                if callee_of(statement) in _PRINTS:
                    return style._replace(need=Need.ASIDE)
        strings = [node.value for node in nodes if isinstance(node, tree.String)]
        is_indirect = bool(names & self._own_functions)
        if not (is_indirect or names & _FORMATS):
            return style._replace(pads=True)
        if is_indirect or not strings:
            strings, names, nodes = self._strings, frozenset(self.calls), [*syntax.walk(self._tree)]
        if is_indirect and names & {"disp", "display"}:  # They fill up four decimals, as in 0.0341.
            style = style._replace(fixed=frozenset({4}))
        digits = {5} if names & _SHORTENS else set()
        for node in nodes:
            match node:
                case tree.Index(tree.Name(name), (_, tree.Number(float(count)))):
                    digits.update([int(count)] if name in _SHORTENS and 0 < count < 20 else [])
        return style._replace(significant=frozenset(digits)).with_formats(strings)

    def runnable(self, inputs: Sequence[str]) -> str:
        """The script, with marks in what it prints, and with these variables as its inputs."""
        edits: list[Edit] = []
        after = self._taking(inputs, edits)
        for number, (statement, loop) in enumerate(self._placed):
            before, rest = "", after.get(statement, [])
            if self._may_print(statement, loop):
                before = f'builtin ("printf", "\\001{number}\\002"); '
            if before or rest:
                after_it = followed_by(statement, " ".join(rest)) if rest else ""
                edits.append(Edit(statement, before=before, after=after_it))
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
                    case tree.Evaluate(tree.Assign(target)) if name in targets_of(target):
                        after.setdefault(statement, []).append(f"{name} = {given};")
                        break
                if callee_of(statement) in LOADS:
                    taking = f'if (exist ("{name}", "var") && {waits}) {name} = {given}; end'
                    after.setdefault(statement, []).append(taking)
        return after

    def _may_print(self, statement: tree.Statement, loop: tree.Statement | None) -> bool:
        if not isinstance(statement, tree.Evaluate | tree.Command):
            return False
        is_plain = statement.prints or callee_of(statement) in _PRINTS or not loop
        return is_plain or bool(syntax.names_used(statement) & self._own_functions)

    def _steps(self, placed: Placed) -> Iterator[Step]:
        statement = placed.statement
        outermost = placed.loop or (statement if isinstance(statement, LOOPS) else None)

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
                yield step(Action.ASSIGN, read, targets_of(target))
                if isinstance(value, tree.Index) and name_of(value.value) in _PLOTS:
                    yield step(Action.PLOT, [value])
            case tree.Evaluate(value):
                callee = callee_of(statement)
                is_shown = callee in _PRINTS or (statement.prints and callee not in _EFFECTS)
                is_drawn = callee in _PLOTS or callee in self._own_functions
                action = Action.PRINT if is_shown else Action.OTHER
                yield step(Action.PLOT if is_drawn else action, [value])
            case tree.For(target, values):
                yield step(Action.ITERATE, [values], targets_of(target))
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
    own = (each.statement for each in statements(body))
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
