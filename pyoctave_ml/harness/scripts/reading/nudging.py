"""Octave code that nudges each value that it assigns, to show how much of it is rounding."""

from collections.abc import Iterator

from pyoctave_ml import syntax
from pyoctave_ml.harness.scripts.reading.statements import (
    LOADS,
    LOOPS,
    callee_of,
    followed_by,
    statements,
    targets_of,
)
from pyoctave_ml.syntax import Edit, tree

# A nudge is far slower than a statement. So a loop has only so many, on small variables, and a
# function has them only in its first calls.
_NUDGES_A_LOOP, _LARGEST_IN_A_LOOP, _CALLS = 300, 10_000, 3
_CLEARS = {"clear", "clearvars", *LOADS}


def nudged(text: str) -> str:
    """A script or a function file, with the same lines. One that does not parse is left alone."""
    try:
        code = syntax.parse(text)
    except syntax.ParseError:
        return text
    edits = list(_nudges(code.body, "true"))
    for function in (node for node in syntax.walk(code) if isinstance(node, tree.Function)):
        own = {callee_of(statement) for statement, _ in statements(function.body)}
        first = next(iter(function.body), None)
        if first and not (own & _CLEARS or isinstance(first, tree.ArgumentsBlock | tree.Function)):
            edits.append(Edit(first, before="persistent pyoctave_calls = 0; pyoctave_calls++; "))
            edits += _nudges(function.body, f"pyoctave_calls <= {_CALLS}")
    return syntax.rewrite(text, edits)


def _nudges(block: tree.Block, condition: str) -> Iterator[Edit]:
    placed, steady = list(statements(block)), _steady(block)
    clearing = {loop for statement, loop in placed if callee_of(statement) in _CLEARS}
    for statement, loop in placed:
        is_whole_loop = isinstance(statement, LOOPS) and not loop
        is_simple = isinstance(statement, tree.Evaluate | tree.Command)
        if not (is_whole_loop or is_simple) or (loop and loop in clearing):
            continue
        names = list(dict.fromkeys(name for each, _ in _assigned(statement) for name in each))
        before = f"pyoctave_nudges = {_NUDGES_A_LOOP} * ({condition}); " if is_whole_loop else ""
        if names or callee_of(statement) in LOADS:
            test = "pyoctave_nudges-- > 0" if loop else condition
            listed = _cell(names), _cell([n for n in names or steady if n in steady])
            call = f"pyoctave_nudge ({_LARGEST_IN_A_LOOP if loop else 'Inf'}, {', '.join(listed)})"
            yield Edit(
                statement, before=before, after=followed_by(statement, f"if ({test}) {call}; end")
            )


def _assigned(code: tree.Node) -> Iterator[tuple[list[str], tree.Expression]]:
    for node in syntax.walk(code):
        if isinstance(node, tree.Assign):
            yield targets_of(node.target), node.value


def _steady(block: tree.Block) -> list[str]:
    """The names on which the length of a range depends."""
    sources: dict[str, set[str]] = {}
    for targets, value in (each for statement in block for each in _assigned(statement)):
        for target in targets:
            sources.setdefault(target, set()).update(syntax.names_used(value))
    ranges = (n for statement in block for n in syntax.walk(statement) if isinstance(n, tree.Range))
    names = sorted({name for each in ranges for name in syntax.names_used(each)})
    for name in names:
        names += sorted(sources.get(name, set()).difference(names))
    return [name for name in names if name.isidentifier()]


def _cell(names: list[str]) -> str:
    return "{" + ", ".join(f'"{name}"' for name in names) + "}"
