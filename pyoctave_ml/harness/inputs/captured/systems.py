"""Systems of other sizes, for a solver that the script tried on one.

The script's handle fixes the number of unknowns, which is nearly always 2. So it is replaced by a
drawn function of any number, and its Jacobian or gradient by that function's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pyoctave_ml.harness.inputs.captured.flatten import Group
from pyoctave_ml.harness.inputs.code_facts import CodeFacts
from pyoctave_ml.harness.inputs.domains import Numbers
from pyoctave_ml.harness.inputs.handles.smooth import Parameter, Smooth
from pyoctave_ml.harness.inputs.sizes import ONE, Size, constant, named
from pyoctave_ml.harness.inputs.spec import Spec
from pyoctave_ml.harness.reasons import Edge
from pyoctave_ml.runtime.protocol.formulas import handle_of
from pyoctave_ml.runtime.protocol.values import Arguments, Handle, Value, handles_in, with_handles

_UNKNOWNS = "unknowns"
_MOST_UNKNOWNS = 140  # A function captures their square.
# What the handles give, in order: a scalar or a vector, and perhaps its derivative.
_RESULTS = ("s", "v", "sv", "vm")


def other_systems(spec: Spec, group: Group, facts: CodeFacts) -> Iterator[Spec]:
    """A variant of the spec for each fixed length of vector, which could be the unknowns'."""
    if not _is_a_system(handles_in(group.calls[0])):
        return
    fixed = {size.name for size in spec.sizes if size.low == size.high}
    by_length: dict[int, list[int]] = {}
    for k, leaf in enumerate(group.leaves):
        # The ends of an interval are taken by number.
        is_taken_apart = any(map(any, facts.usage(leaf.name).subscripts))
        argument = spec.arguments[k]
        is_fixed = all(length.names <= fixed for length in argument.shape)
        if leaf.is_vector and is_fixed and not (leaf.is_nested or is_taken_apart or argument.cast):
            by_length.setdefault(leaf.arrays[0].size, []).append(k)
    for places in by_length.values():
        arguments = list(spec.arguments)
        for k in places:
            shape = tuple(
                ONE if n == 1 else named(_UNKNOWNS) for n in group.leaves[k].arrays[0].shape
            )
            arguments[k] = replace(arguments[k], shape=shape, domain=Numbers(), patterns=())
        yield replace(
            spec,
            arguments=tuple(arguments),
            sizes=(Size(_UNKNOWNS, constant(2), constant(6)), *spec.sizes),
            accepts=partial(_accepts, spec, places[0]),
            assemble=partial(_assembled, group, places[0]),
            edge=Edge.SYSTEM,
        )


def _is_a_system(handles: Sequence[Handle]) -> bool:
    """Each takes one vector, after any numbers such as a time."""
    usages = [handle.usage for handle in handles]
    return (
        "".join(usage.results for usage in usages) in _RESULTS
        and len({usage.shapes for usage in usages}) == 1
        and usages[0].shapes.lstrip("s") in ("c", "r")
        and all(usage.fewest == usage.most and not usage.own_roles for usage in usages)
    )


def _accepts(spec: Spec, place: int, values: list[Value]) -> bool:
    return np.size(values[place]) <= _MOST_UNKNOWNS and spec.accepts(values)


def _assembled(group: Group, place: int, *values: Value) -> Arguments:
    count, usage = values[place].size, handles_in(group.calls[0])[0].usage
    vector = (named(_UNKNOWNS), ONE) if usage.shapes[-1] == "c" else (ONE, named(_UNKNOWNS))
    numbers = (Parameter(f"t{k + 1}") for k in range(len(usage.shapes) - 1))
    parameters, is_scalar = (*numbers, Parameter("x", vector)), usage.results[0] == "s"
    function = Smooth(parameters, (ONE, ONE) if is_scalar else vector, is_convex=is_scalar)
    both = (function, replace(function, derived_from="f"))
    drawn = (each.made(count, {_UNKNOWNS: count}) for each in both)

    def like(handle: Handle) -> Handle:
        parts = [next(drawn) for _ in handle.usage.results]
        first, *others = (part.formula[2] for part in parts if part.formula)
        body = ["deal", first, *others] if others else first
        return handle_of([p.name for p in parameters], body, parts[0].captured, handle.usage)

    return with_handles(group.assemble(*values), like)
