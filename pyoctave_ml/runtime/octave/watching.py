"""Rewriting .m files so that they note which lines run and how each comparison falls."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pyoctave_ml import syntax
from pyoctave_ml.runtime.protocol.traces import Block
from pyoctave_ml.syntax import Edit, tree

_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=", "~=")
_ONLY_TELL = frozenset(
    "error warning print_usage rethrow throw assert disp display printf fprintf puts fflush "  # noqa: SIM905
    "pause keyboard figure plot hold drawnow title xlabel ylabel legend".split()
)


class Rewriter:
    """Blocks and comparisons are numbered from 1, on through all the files that it is given."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.comparisons = 0
        self.compared: list[tuple[str, str, str]] = []  # Each one's two sides, and its place.

    def watched(self, file: Path) -> str:
        """Raises `ParseError` if the file cannot be read."""
        text = syntax.read_source(file)
        edits: list[Edit] = []
        for node in syntax.walk(syntax.parse(text)):
            for body in _bodies(node):
                edits += self._marks(file, body)
            for left, right in _compared(node):
                self.comparisons += 1
                name, line = syntax.located(file, left.line)
                first, second = (" ".join(text[s.start : s.end].split()) for s in (left, right))
                self.compared.append((first, second, f"line {line} of {name}"))
                edits.append(Edit(left, before=f"pyoctave_left({self.comparisons},", after=")"))
                edits.append(Edit(right, before=f"pyoctave_right({self.comparisons},", after=")"))
        # A mark goes before whatever else starts at its statement.
        return syntax.rewrite(text, sorted(edits, key=lambda edit: bool(edit.after)))

    def _marks(self, file: Path, body: tree.Block) -> Iterator[Edit]:
        """A block ends with a statement that has blocks of its own, since that may leave early."""
        run: list[tree.Statement] = []
        statements = [s for s in body if not isinstance(s, tree.Function | tree.ArgumentsBlock)]
        for statement in statements:
            run.append(statement)
            if (
                any(_bodies(statement))
                or isinstance(statement, tree.If | tree.Switch)
                or statement is statements[-1]
            ):
                name, first = syntax.located(file, run[0].line)
                lines = (line - run[0].line + first for line in _lines_that_count(run))
                self.blocks.append(Block(name, tuple(lines)))
                yield Edit(run[0], before=f" pyoctave_ran({len(self.blocks)}); ")
                run = []


def _bodies(node: tree.Node) -> list[tree.Block]:
    if isinstance(node, tree.File):
        return []
    names = ("body", "otherwise", "handler", "cleanup")
    return [body for name in names if isinstance(body := getattr(node, name, None), tuple)]


def _compared(node: tree.Node) -> list[tuple[tree.Expression, tree.Expression]]:
    pairs: Sequence[tuple[tree.Expression, tree.Expression]] = []
    match node:
        case tree.Binary(left, operator, right) if operator in _COMPARISONS:
            pairs = [(left, right)]
        case tree.Index(tree.Name("min" | "max"), (left, right)):
            pairs = [(left, right)]
        case tree.Switch(subject, branches):
            labels = (n for branch in branches for n in _labels(branch.test))
            pairs = [(subject, label) for label in labels]
    unfit = tree.String | tree.Colon | tree.CellIndex
    return [pair for pair in pairs if not any(isinstance(side, unfit) for side in pair)]


def _labels(test: tree.Expression) -> list[tree.Expression]:
    return [item for row in test.rows for item in row] if isinstance(test, tree.Cell) else [test]


def _lines_that_count(run: Sequence[tree.Statement]) -> tuple[int, ...]:
    counted = [statement for statement in run if not _only_tells(statement)]
    if len(counted) < len(run) and all(isinstance(each, tree.Jump) for each in counted):
        return ()  # It complains and leaves.
    return tuple(dict.fromkeys(statement.line for statement in counted))


def _only_tells(statement: tree.Statement) -> bool:
    match statement:
        case tree.Evaluate(tree.Index(tree.Name(name)) | tree.Name(name)) | tree.Command(
            tree.Name(name)
        ):
            return name in _ONLY_TELL
    return False
