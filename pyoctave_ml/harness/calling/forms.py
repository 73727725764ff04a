"""Which forms of a reference a port answers for, where its outputs depend on `nargout`.

Octave is told how many outputs are wanted, and so is Python that has a parameter `nargout`. Other
Python cannot know, and stands for one form.
"""

from collections.abc import Sequence
from dataclasses import replace

from pyoctave_ml.harness.calling.binding import Candidate
from pyoctave_ml.harness.checks import Check


def forms_for(
    checks: Sequence[Check], port: Candidate, *, exhaustive: bool
) -> list[Sequence[Check]]:
    """Return a list for each check that must be made, of those that may serve: the widest first.

    A script settles the form by the outputs that it took. Otherwise the port does, by those that
    it gives, except in an `exhaustive` check, where giving fewer must not pay.
    """
    if len(checks) < 2 or checks[0].suite or not port:
        return [[check] for check in checks]
    own, count = port[0][0].signature, len(checks[0].signature.inputs)
    if own.language == "Octave" or own.inputs[count : count + 1] == ("nargout",):
        return [[replace(check, asked_outputs=0)] for check in checks]
    if asked := checks[0].asked_outputs:
        enough = [check for check in checks if len(check.signature.outputs) >= asked]
        return [enough[-1:] or checks[:1]]
    return [checks[:1] if exhaustive else checks]


def note_on_others(checked: Check, checks: Sequence[Check]) -> str:
    others = (str(len(check.signature.outputs)) for check in checks if check is not checked)
    return (
        f"the reference computes something else when nargout is {' or '.join(others)}, which is "
        "checked only if the port takes a parameter nargout"
    )
