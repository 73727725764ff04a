"""Specs that keep ever closer to a script's calls."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pyoctave_ml.harness.inputs.cases import Case, Inputs
from pyoctave_ml.harness.inputs.domains import Numbers
from pyoctave_ml.harness.inputs.sizes import Size, constant
from pyoctave_ml.harness.inputs.spec import Argument, Drawn, Spec
from pyoctave_ml.harness.inputs.writing import spec_text
from pyoctave_ml.runtime.protocol.values import Value, is_numeric

_LARGEST_SIZE = 1000


def narrowed(inputs: Inputs, calls: Sequence[Case]) -> list[str]:
    """The texts of specs, the widest first."""
    specs = inputs.specs[:1] if isinstance(inputs, Drawn) else ()
    texts = (
        spec_text(narrow)
        for spec in specs
        if all(len(call.arguments) == len(spec.arguments) for call in calls)
        for narrow in _narrower(spec, list(zip(*(call.arguments for call in calls), strict=True)))
    )
    return list(filter(None, dict.fromkeys(texts)))


def _narrower(spec: Spec, passed: Sequence[Sequence[Value]]) -> Iterator[Spec]:
    """`passed` has all the values of each argument."""
    pairs = list(zip(spec.arguments, passed, strict=True))
    seen: dict[str, list[int]] = {}
    for argument, values in pairs:
        for value in filter(is_numeric, values):
            for formula, length in zip(argument.shape, value.shape, strict=False):
                seen.setdefault(formula.text, []).append(length)
    plural = tuple(
        replace(size, low=constant(2))
        if min(seen.get(size.name, [0])) > 1 == _least(size)
        else size
        for size in spec.sizes
    )
    as_seen = tuple(_as_seen(size, seen.get(size.name, [])) for size in spec.sizes)
    bounded = tuple(_bounded(argument, values) for argument, values in pairs)
    yield spec
    for arguments in (spec.arguments, bounded):
        for sizes in (plural, as_seen):
            yield replace(spec, arguments=arguments, sizes=sizes)


def _least(size: Size) -> int | None:
    return None if size.low.names else size.low({})


def _as_seen(size: Size, lengths: Sequence[int]) -> Size:
    if not lengths or max(lengths) > _LARGEST_SIZE:
        return size
    return Size(size.name, constant(min(lengths)), constant(max(lengths)))


def _bounded(argument: Argument, values: Sequence[Value]) -> Argument:
    """Keep to the range of the numbers, or to the strings, that were passed."""
    if all(isinstance(value, str) for value in values):
        return Argument(argument.name, options=tuple(dict.fromkeys(values)))
    domain = argument.domain
    if not (isinstance(domain, Numbers) and all(is_numeric(v) and np.isrealobj(v) for v in values)):
        return argument
    numbers = np.concatenate([value.ravel() * 1.0 for value in values])
    low, high = numbers.min(initial=np.inf), numbers.max(initial=-np.inf)
    if not np.isfinite(high - low):
        return argument
    return replace(
        argument, domain=Numbers(_outward(low, -1), _outward(high, 1), whole=domain.whole)
    )


def _outward(bound: float, way: int) -> float:
    """Round to two digits."""
    rounded = float(f"{bound:.2g}")
    return (
        rounded if (rounded - bound) * way >= 0 else float(f"{bound + way * abs(bound) / 10:.2g}")
    )
