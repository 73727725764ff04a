"""The conventions of a whole Python program, where the assignment has set none.

The course says how its Octave counts and unrolls. With no template, nothing says how Python should.
A lone function that counts from 0 has most likely slipped. One that the student's own code calls
that way has not.
"""

import ast
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.code import python_body
from pyoctave_ml.grading.marks import Mark, Status
from pyoctave_ml.grading.staging import StagedSubmission
from pyoctave_ml.harness import Mapped, parse_mapping, plain

_ADDS_ONES = {"ones", "oneslike", "insert", "addconstant", "adddummyfeature", "polynomialfeatures"}
_MAP, _ZERO_BASED, _ROW_MAJOR = "--map", "--zero-based", "--row-major"

# For each function, the value of each option under which it agrees.
Conventions = dict[str, list[tuple[str, str]]]


def own_conventions(work: StagedSubmission, marks: Mapping[str, Mark]) -> Conventions:
    """Those that the rest of the submission bears out."""
    assignment = work.assignment
    if not (assignment.allows_own_conventions and any(m.accepted_with for m in marks.values())):
        return {}
    files = (f for f in sorted(work.library.root.rglob("*")) if f.suffix in (".py", ".ipynb"))
    mentions = [_names_read(python_body(file)) for file in files]
    counts_from_one = any(
        mark.status is Status.RIGHT and any(check.labels for check in assignment.checks_of(name))
        for name, mark in marks.items()
    )
    found: Conventions = {}
    for name, mark in marks.items():
        options = [(words[0], words[1]) for words in map(shlex.split, mark.accepted_with)]
        parts = [p for key, text in options if key == _MAP for p in parse_mapping(text)[1]]
        first = (parts or [Mapped(name)])[0]
        callers = [names for names in mentions if plain(first.name) in names]
        if first.with_ones:
            callers = [names for names in callers if names & _ADDS_ONES]
        is_python = all(each.parts[0].language == "Python" for each in work.all_answers(name))
        is_mixed = counts_from_one and _ZERO_BASED in dict(options)
        if options and callers and is_python and not is_mixed:
            found[name] = options
    return found


def declaring(assignment: Assignment, conventions: Conventions) -> Assignment:
    """As if the teacher had given those options."""

    def values(option: str, names: Sequence[str] = tuple(conventions)) -> list[str]:
        return [text for name in names for key, text in conventions[name] if key == option]

    mappings = {n: [*assignment.mappings.get(n, ()), *values(_MAP, [n])] for n in conventions}
    options = {
        "zero_based": [*assignment.options["zero_based"], *values(_ZERO_BASED)],
        "row_major": [*assignment.options["row_major"], *values(_ROW_MAJOR)],
    }
    return replace(
        assignment, options=assignment.options | options, mappings=assignment.mappings | mappings
    )


def remarked(mark: Mark, options: Sequence[tuple[str, str]]) -> Mark:
    ways = {_ZERO_BASED: "counts {} from 0", _ROW_MAJOR: "unrolls {} by rows"}
    said = [
        ways[key].format(text.partition("=")[0].rpartition(".")[2])
        for key, text in options
        if key in ways
    ]
    clause = f"It {' and '.join(said)}, unlike the Octave. " if said else ""
    note = f"{clause}It was judged by its own program's conventions, as the assignment sets none."
    return replace(mark, notes=[*mark.notes, note])


def _names_read(body: Sequence[ast.stmt]) -> set[str]:
    nodes = (node for statement in body for node in ast.walk(statement))
    return {
        plain(node.id if isinstance(node, ast.Name) else node.attr)
        for node in nodes
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)
    }
