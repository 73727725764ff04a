"""Telling which suite's function a name means, where suites use one name in several ways."""

from collections.abc import Sequence

import numpy as np

from pyoctave_ml.harness.calling.binding import Binding, Candidate, Part
from pyoctave_ml.harness.calling.conventions import other_vectors
from pyoctave_ml.harness.contracts import Catalogue, Suite
from pyoctave_ml.harness.discovery.mappings import Mapped
from pyoctave_ml.harness.inputs.rng import Rng, ValueEdge
from pyoctave_ml.harness.names import place_of, plain
from pyoctave_ml.harness.reasons import Undecided
from pyoctave_ml.runtime.functions import Function
from pyoctave_ml.runtime.protocol.outcomes import Outcome
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.signature import Signature


def recognise(catalogue: Catalogue, name: str, candidate: Candidate) -> Suite | None:
    """Pick by the arguments that a function can take, then by the size of what it returns.

    One that behaves like no variant is wrong under each, and meets the one that it looks most like.
    """
    function, mapped = candidate[0]
    own = function.signature
    alike = [
        suite for suite in catalogue.having(name) if _takes(own, mapped, suite.signature(name))
    ]
    if len(alike) > 1:
        alike = [suite for suite in alike if _behaves(function, mapped, suite, name)] or [
            max(alike, key=lambda suite: _likeness(own, suite.signature(name)))
        ]
    if len(alike) > 1:
        choices = " or ".join(f"--suite {suite.name}" for suite in alike)
        raise Undecided(f"cannot tell which {name} this is: pass {choices}")
    return alike[0] if alike else None


def _takes(own: Signature, mapped: Mapped, builtin: Signature) -> bool:
    if mapped.arguments is not None:
        return all(place_of(name, builtin.inputs) is not None for name in mapped.arguments)
    extra = len(own.inputs) - len(builtin.inputs)
    if "varargin" in own.inputs or "varargin" in builtin.inputs or not extra:
        return True
    return extra > 0 and own.language == "Python"  # The rest may have defaults.


def _likeness(own: Signature, builtin: Signature) -> tuple[int, bool]:
    shared = sum(plain(a) == plain(b) for a, b in zip(own.inputs, builtin.inputs, strict=False))
    return shared, len(own.inputs) == len(builtin.inputs)


def _behaves(function: Function, mapped: Mapped, suite: Suite, name: str) -> bool:
    rng, signature = Rng(0), suite.signature(name)
    cases = [suite.contracts_of(name)[0].specs[0].draw(rng, ValueEdge.ORDINARY) for _ in range(4)]
    expected = _sizes(Binding((Part(suite.port(name)),), signature).run(cases))
    binding = Binding((Part.of(function, mapped, signature),), signature).with_outputs(1)
    try:
        return any(_sizes(way.run(cases)) == expected for way in (binding, other_vectors(binding)))
    except LoadError:
        return False


def _sizes(outcomes: Sequence[Outcome]) -> list[int]:
    return [np.size(outcome.outputs[0]) if outcome.outputs else -1 for outcome in outcomes]
