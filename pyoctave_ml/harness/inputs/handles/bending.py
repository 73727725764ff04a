"""A script's handle, bent a little. One that is constant, or ignores an argument, hides slips."""

from functools import reduce

import numpy as np

from pyoctave_ml.runtime.protocol.formulas import handle_of, parameters_for
from pyoctave_ml.runtime.protocol.values import Handle


def bent(handle: Handle, number: int) -> Handle:
    """Scale it by up to 8%, smoothly, so that its roots, signs and decay all stay."""
    if not (handle.formula and handle.usage.is_elementwise):
        return handle
    names = parameters_for(handle.usage)
    weights = np.random.default_rng(number).uniform(0.3, 1.5, len(names) + 1).round(2).tolist()
    terms = (["*", weight, name] for weight, name in zip(weights[1:], names, strict=True))
    factor = ["+", 1.0, ["*", 0.05, ["atan", reduce(lambda a, b: ["+", a, b], terms, weights[0])]]]
    return handle_of(names, [".*", ["apply", "f", *names], factor], {"f": handle}, handle.usage)
