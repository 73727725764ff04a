"""Making a script's calls again outside the script, and making sure that they come out the same."""

import math
from dataclasses import replace

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.compare import Rounding, Tolerance
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.reasons import Undecided
from pyoctave_ml.runtime.capture import Calls
from pyoctave_ml.runtime.functions import FileFunction
from pyoctave_ml.runtime.protocol.outcomes import CallStatus
from pyoctave_ml.runtime.protocol.roles import by_shape
from pyoctave_ml.runtime.protocol.values import Arguments, first_opaque
from pyoctave_ml.runtime.protocol.wire import pack

_LEEWAY = 4  # For a port that is slower, or a machine that is busier.


def in_context(function: FileFunction, calls: Calls) -> FileFunction:
    """Give a function the folders that the script added to the path, and its global variables.

    The script has also shown what its slow calls return, and how long they take.
    """
    crossing = {name: value for name, value in calls.variables.items() if not first_opaque([value])}
    folders = tuple(dict.fromkeys([*function.folders, *calls.folders]))
    slow = (calls.made[place] for place in calls.slow)
    return replace(
        function,
        folders=folders,
        variables=pack([crossing]) if crossing else b"",
        extra_seconds=math.ceil(_LEEWAY * max(calls.slow.values(), default=0)),
        known={pack(given): got for given, got in slow if not first_opaque([*given, *got])},
    )


def reproducing(reference: Binding, calls: Calls, sample: list[Arguments]) -> Binding:
    """Return the reference asked for all its outputs or, failing that, as the script asked."""
    seen = {pack(arguments): outputs for arguments, outputs in calls.made}
    cases = [Case(arguments, by_shape(len(arguments))) for arguments in sample]
    signature, problem = reference.signature, ""
    for count in dict.fromkeys((len(signature.outputs), calls.nargout)):
        asked = reference.with_outputs(count)
        outcomes = asked.run(cases)
        for k, case in enumerate(cases if count == calls.nargout else ()):
            if 0 < (own := len(seen[pack(case.arguments)])) < count:  # It may mind nargout.
                (outcomes[k],) = reference.with_outputs(own).run([case])
        for case, outcome in zip(cases, outcomes, strict=True):
            then = seen[pack(case.arguments)]
            if first_opaque(then):
                continue
            if outcome.status is not CallStatus.RETURNED:
                problem = f"outside the script the reference fails: {outcome.message}"
                break
            now = outcome.outputs[: len(then)]
            if outcome.draws and outcome.draws.total:
                continue
            if Rounding().judge((), then[: len(now)], now, None, Tolerance()).mismatches:
                if reference.seed is None:  # It may draw where its code does not show.
                    return reproducing(replace(reference, seed=0), calls, sample)
                problem = (
                    "the reference does not repeat what it returned in the script; does it "
                    "depend on the clock, or on global or persistent variables that change?"
                )
                break
        else:
            return asked
    raise Undecided(problem)
