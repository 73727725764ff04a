"""Specs that a function's code suggests, for when nothing shows how it is called."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.inputs.code_facts import CodeFacts
from pyoctave_ml.harness.inputs.language import parse_spec
from pyoctave_ml.harness.inputs.rng import Rng, ValueEdge
from pyoctave_ml.runtime.protocol.outcomes import SINGULAR, CallStatus, Outcome
from pyoctave_ml.runtime.protocol.values import is_numeric, leaves
from pyoctave_ml.syntax.uses import Usage, Use

_MOST_PROPOSALS, _DRAWS, _LONGEST_FIXED = 300, 8, 100
_VECTORS = ("n x 1", "m x 1", "1 x n", "3 x 1")
_MATRICES = ("m x n", "n x n", "n x k", "k x n", "3 x 3")
_BOUNDS = ("", " > 0", " in (0, 1)")


def answered_spec(facts: CodeFacts, probe: Callable[[Sequence[Case]], list[Outcome]]) -> str:
    """The likeliest proposal that the reference answers with real, finite numbers, or ""."""
    for text in islice(_proposals(facts), _MOST_PROPOSALS):
        try:
            spec, rng = parse_spec(text), Rng(0)
        except CannotRun:  # The code has a mode or a size that no spec can say.
            continue
        cases = [spec.draw(rng, ValueEdge.ORDINARY) for _ in range(_DRAWS)]
        outcomes = probe(cases)
        if any(each.status in (CallStatus.TIMED_OUT, CallStatus.NOT_RUN) for each in outcomes):
            break
        # It may refuse some, as when a low is above a high.
        answers = [each for each in outcomes if each.status is CallStatus.RETURNED]
        if len(answers) >= _DRAWS / 2 and all(map(_is_sound, answers)):
            return text
    return ""


def _is_sound(outcome: Outcome) -> bool:
    arrays = [leaf for output in outcome.outputs for leaf in leaves(output) if is_numeric(leaf)]
    is_real = all(np.isrealobj(array) and np.isfinite(array).all() for array in arrays)
    return bool(outcome.outputs) and is_real and outcome.flag != SINGULAR


def _proposals(facts: CodeFacts) -> Iterator[str]:
    names = [name for name in facts.signature.inputs if name != "varargin"]
    choices = [_BOUNDS, *(_forms(name, facts) for name in names)]
    if not (names and all(choices)) or "~" in names:
        return
    letters = {size: _unused(size, names) for size in "mnk"}
    for rank in range(sum(len(each) - 1 for each in choices) + 1):
        for bounds, *forms in _of_rank(choices, rank):
            items, sizes = [], set()
            for name, form in zip(names, forms, strict=True):
                words = [form] if "{" in form else re.split(r"\b", form)
                sizes |= letters.keys() & words
                text = "".join(letters.get(word, word) for word in words)
                items.append(f"{name}: {text}{'' if 'in ' in form or '=' in form else bounds}")
            # One row or one column would be a guess upon a guess.
            yield ", ".join([*items, *(f"{letters[size]} in 2..12" for size in sorted(sizes))])


def _unused(letter: str, names: Sequence[str]) -> str:
    return _unused(f"{letter}{letter[0]}", names) if letter in names else letter


def _of_rank(choices: Sequence[Sequence[str]], rank: int) -> Iterator[tuple[str, ...]]:
    """One of each list, with places that add up to the rank."""
    if not choices:
        yield ()
        return
    most = sum(len(each) - 1 for each in choices[1:])
    for place in range(max(rank - most, 0), min(rank + 1, len(choices[0]))):
        for rest in _of_rank(choices[1:], rank - place):
            yield choices[0][place], *rest


def _forms(name: str, facts: CodeFacts) -> Sequence[str]:
    """The likeliest first. An argument is a scalar unless the code shows otherwise, since a port
    need not take more than the function was written for."""
    usage = facts.usage(name)
    uses, modes = usage.uses, [each for each in usage.literals if isinstance(each, str)]
    if modes:
        return [f"in {{{', '.join(map(repr, dict.fromkeys(modes)))}}}"]
    if (choices := facts.choices(name)) is not None:
        options = {*choices, *((1, 2) if Use.DIMENSION in uses else ())}
        options |= {max(options, default=0) + 1} if len(options) < 2 else set()
        return [f"in {{{', '.join(f'{option:g}' for option in sorted(options))}}}"]
    if uses & {Use.VECTOR, Use.MATRIX}:
        shapes = _shapes(usage)
        is_index = Use.SUBSCRIPT in uses and Use.COMPUTED not in uses
        return [f"{shape} in 1..n" for shape in shapes] if is_index else shapes
    if Use.CALLED in uses:
        return ()
    if uses & {Use.SIZE, Use.SUBSCRIPT}:
        return ("in 1..6", "in 1..n", "= n", "= m")
    if Use.SCALAR in uses:
        return ("real", "in 1..6")
    if usage.multiplies:
        # In `sum (A * x)` neither is known to be an array, so both are. In `a * x(:)` x alone is.
        is_alone = any(facts.has_use(other, Use.VECTOR, Use.MATRIX) for other in usage.multiplies)
        if Use.REDUCED in uses and not is_alone:
            return (*_MATRICES[:2], "real")
    elif Use.REDUCED in uses or any(
        name in facts.usage(other).multiplies and facts.has_use(other, Use.MATRIX)
        for other in facts.signature.inputs
    ):
        return (*_VECTORS[:2], "real", *_VECTORS[2:])
    return ("real", "in 1..6", *_VECTORS[:2], _MATRICES[0])


def _shapes(usage: Usage) -> Sequence[str]:
    """An axis that is only ever read at fixed places is as long as the last of them."""
    axes = max(map(len, usage.subscripts), default=0)
    fixed = []
    for lengths in zip(*(each for each in usage.subscripts if len(each) == axes), strict=True):
        last = 0 if None in lengths else max(filter(None, lengths), default=0)
        fixed.append(str(last) if 1 < last <= _LONGEST_FIXED else "")
    if axes > 1:
        return [
            " x ".join(map(lambda a, b: a or b, fixed, free)) for free in ("mnkk", "nnkk", "knmm")
        ]
    if Use.MATRIX in usage.uses:
        return _MATRICES
    vectors = (f"{fixed[0]} x 1", f"1 x {fixed[0]}") if any(fixed) else _VECTORS
    return (*_MATRICES[:2], *vectors) if usage.multiplies else (*vectors, *_MATRICES[:2])
