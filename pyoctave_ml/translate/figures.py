"""Leaving out the calls that keep Octave's `hold`, wherever their effect is already known.

In Octave a plot replaces the last unless `hold` is on, and in Matplotlib it never does. So the
rules write `oc.new_plot()` before each plot. Most scripts say enough to do without it.
"""

import ast
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from pyoctave_ml import syntax
from pyoctave_ml.translate.builtins import RULES, plots
from pyoctave_ml.translate.names import function_name

_RESETS = ("plt.figure()", "plt.clf()", "plt.close('all')")
_MOVES = ("plt.figure", "plt.close", "plt.sca", "plt.axes", "oc.hold", "oc.subplot")
_LASTING = ("colorbar", "3d", "plot3", "oc.surf", "oc.mesh")
_MARKS = ("figure", "close", "clf", "cla", "hold", "subplot", "axes")


class _State(NamedTuple):
    """None is what is not known. `subplots` are all the axes of the figure."""

    is_held: bool | None = None
    is_blank: bool = False
    subplots: frozenset[tuple[str, ...]] | None = None

    def __or__(self, other: "_State") -> "_State":
        mine, theirs = self.subplots, other.subplots
        return _State(
            self.is_held if self.is_held == other.is_held else None,
            self.is_blank and other.is_blank,
            None if mine is None or theirs is None else mine | theirs,
        )


_NEW = _State(False, True, frozenset())


def drawing_functions(texts: Mapping[str, str]) -> set[str]:
    """Of the files by name, those that may change a figure."""
    calls = {name: syntax.names_called(text) for name, text in texts.items()}
    found = {*_MARKS, *(name for name, each in RULES.items() if each.__module__ == plots.__name__)}
    while more := {name for name in calls.keys() - found if calls[name] & found}:
        found |= more
    return set(map(function_name, found & calls.keys()))


def without_needless_holds(code: str, drawing: Set[str]) -> str:
    """`drawing` names the functions of other files that may change a figure."""
    if "oc.new_plot()" not in code and not any(move in code for move in _MOVES):
        return code
    module = ast.parse(code)
    functions = [node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)]
    own = {each.name for each in functions if "plt." in ast.unparse(each) or _calls(each) & drawing}
    own |= {each.name for each in functions if "oc.new_plot" in _calls(each)}
    # `plt.cla()` would leave a colour bar, or a third axis.
    flow = _Flow({*drawing, *own}, can_clear=not any(w in code for w in _LASTING))
    for function in functions:
        flow.block(function.body, _State())
    flow.block(module.body, _NEW)
    if not (_calls(module) & {*flow.drawing, "oc.ishold"} or own or flow.asks_of_hold(module)):
        flow.drop_holds(module)
    lines: list[str | None] = list(code.split("\n"))
    for node, new in flow.changes.items():
        line = code.split("\n")[node.lineno - 1]
        changed = line.replace(_callee(node), new, 1) if new else ""
        comment = line.encode()[node.end_col_offset :].decode().strip()
        lines[node.lineno - 1] = changed or (" " * node.col_offset + comment if comment else None)
    return "\n".join(line for line in lines if line is not None)


def _callee(node: ast.AST) -> str:
    call = node.value if isinstance(node, ast.Expr) else node
    return ast.unparse(call.func) if isinstance(call, ast.Call) else ""


def _calls(node: ast.AST) -> set[str]:
    return {_callee(each) for each in ast.walk(node) if isinstance(each, ast.Call)}


class _Flow:
    """`changes` has a statement's new callee, or nothing if it is to go."""

    def __init__(self, drawing: Set[str], *, can_clear: bool) -> None:
        self.drawing, self._can_clear = drawing, can_clear
        self.changes: dict[ast.stmt, str] = {}

    def block(self, block: Sequence[ast.stmt], state: _State) -> _State:
        for node in block:
            state = self._statement(node, state, is_alone=len(block) == 1)
        return state

    def _statement(self, node: ast.stmt, state: _State, *, is_alone: bool) -> _State:
        if isinstance(node, ast.FunctionDef):
            return state
        if isinstance(node, ast.If):
            state = _State() if _calls(node.test) & self.drawing else state
            return self.block(node.body, state) | self.block(node.orelse, state)
        if isinstance(node, ast.For | ast.While):
            while True:  # Any statement may be the last of a round, by `break` or `continue`.
                after = inner = state
                for each in node.body:
                    inner = self.block([each], inner)
                    after |= inner | (_State() if _jumps_and_moves(each) else inner)
                if after == state:
                    return state
                state = after
        calls = _calls(node)
        self.changes.pop(node, None)
        known = None if calls & self.drawing else self._call(node, state, is_alone=is_alone)
        if known:
            return known
        if calls & {*self.drawing, *_MOVES, "oc.new_plot"}:
            return _State()
        if any(name.startswith("plt.") for name in calls):  # It may make axes of its own.
            return state._replace(subplots=state.subplots or None)
        return state

    def _call(self, node: ast.stmt, state: _State, *, is_alone: bool) -> _State | None:
        text, subplots = ast.unparse(node), state.subplots
        if text in _RESETS:
            if "close" in text and state is _NEW and not (self.changes or is_alone):
                self.changes[node] = ""
            return _NEW._replace()
        if text in ("oc.hold(True)", "oc.hold(False)"):
            return _State("True" in text, state.is_blank, subplots or None)
        if text == "plt.cla()":
            return state._replace(is_blank=True, subplots=subplots or None)
        if text == "oc.new_plot()":
            if state.is_held or state.is_blank:
                self.changes[node] = ""
            elif state.is_held is False and self._can_clear:
                self.changes[node] = "plt.cla"
            return _State(state.is_held, False, subplots or None)
        if _callee(node) == "oc.subplot":
            grid = tuple(map(ast.unparse, node.value.args))  # type: ignore[attr-defined]
            if subplots is None or any(each[:2] != grid[:2] for each in subplots):
                return _State()
            if not grid[2].startswith("np."):
                self.changes[node] = "plt.subplot"
            is_new = grid not in subplots and all(each[2].isdigit() for each in (grid, *subplots))
            return _State(False if is_new else None, is_new, subplots | {grid})
        return None

    def asks_of_hold(self, module: ast.Module) -> bool:
        left = sum(_callee(n) == "oc.new_plot" for n in ast.walk(module) if isinstance(n, ast.Call))
        return left > sum(_callee(node) == "oc.new_plot" for node in self.changes)

    def drop_holds(self, module: ast.Module) -> None:
        """A block keeps one statement."""
        for holder in ast.walk(module):
            for block in (getattr(holder, part, None) for part in ("body", "orelse", "finalbody")):
                if isinstance(block, list):
                    holds = [node for node in block if _callee(node) == "oc.hold"]
                    self.changes |= dict.fromkeys(holds[len(holds) == len(block) :], "")


def _jumps_and_moves(node: ast.stmt) -> bool:
    jumps = any(isinstance(each, ast.Break | ast.Continue) for each in ast.walk(node))
    return jumps and not _calls(node).isdisjoint((*_MOVES, "plt.clf", "oc.new_plot"))
