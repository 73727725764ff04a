"""Telling which built-in function a name means: the course uses some names in several ways."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyoctave_ml.bridge.session import Unloadable
from pyoctave_ml.harness.binding import Binding, Mapped, Part
from pyoctave_ml.harness.contracts import SUITES, Suite
from pyoctave_ml.harness.functions import Function, LiveFunction
from pyoctave_ml.harness.inputs.dice import Dice, Flavour
from pyoctave_ml.harness.names import place_of, plain
from pyoctave_ml.harness.oracle import Undecided
from pyoctave_ml.worker.calls import Convention
from pyoctave_ml.worker.outcomes import Outcome
from pyoctave_ml.worker.signature import Signature

Candidate = Sequence[tuple[Function, Mapped]]


def suites_with(name: str) -> list[Suite]:
    """The first suite of each distinct contract of this name."""
    found: dict[int, Suite] = {}
    for suite in SUITES.values():
        for contract in suite.contracts_of(name)[:1]:
            found.setdefault(id(contract), suite)
    return list(found.values())


def recognise(name: str, candidate: Candidate) -> Suite | None:
    """Pick by the arguments that a function can take, then by the size of what it returns.

    One that behaves like no variant is wrong under each, and meets the one that it looks most like.
    """
    alike = [suite for suite in suites_with(name) if _takes(*candidate[0], suite.signature(name))]
    if len(alike) > 1:
        alike = [suite for suite in alike if _behaves(*candidate[0], suite, name)] or [
            max(alike, key=lambda suite: _likeness(candidate[0][0], suite.signature(name)))
        ]
    if len(alike) > 1:
        choices = " or ".join(f"--suite {suite.name}" for suite in alike)
        raise Undecided(f"cannot tell which {name} this is: pass {choices}")
    return alike[0] if alike else None


def _takes(function: Function, mapped: Mapped, builtin: Signature) -> bool:
    if mapped.arguments is not None:
        return all(place_of(name, builtin.inputs) is not None for name in mapped.arguments)
    own, count = function.signature.inputs, len(builtin.inputs)
    if "varargin" in own or "varargin" in builtin.inputs or len(own) == count:
        return True
    return len(own) > count and function.language == "Python"  # The rest may have defaults.


def _likeness(function: Function, builtin: Signature) -> tuple[int, bool]:
    own = function.signature.inputs
    shared = sum(plain(a) == plain(b) for a, b in zip(own, builtin.inputs, strict=False))
    return shared, len(own) == len(builtin.inputs)


def _behaves(function: Function, mapped: Mapped, suite: Suite, name: str) -> bool:
    dice, signature = Dice(0), suite.signature(name)
    signature = replace(signature, outputs=signature.outputs[:1])
    cases = [suite.contracts_of(name)[0].specs[0].draw(dice, Flavour.ORDINARY) for _ in range(4)]
    port = Binding((Part(LiveFunction.of(suite.port(name), name, 60)),), signature)
    parts, expected = (Part.of(function, mapped, signature),), _sizes(port.run(cases))
    try:
        return any(
            _sizes(Binding(parts, signature, Convention(vectors)).run(cases)) == expected
            for vectors in (("1d", "column") if function.language == "Python" else ("1d",))
        )
    except Unloadable:
        return False


def _sizes(outcomes: Sequence[Outcome]) -> list[int]:
    return [np.size(outcome.outputs[0]) if outcome.outputs else -1 for outcome in outcomes]
