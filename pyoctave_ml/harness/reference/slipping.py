"""Running all the slipped copies of a function in one batch."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.runtime.functions import FileFunction
from pyoctave_ml.runtime.protocol.outcomes import Outcome
from pyoctave_ml.runtime.protocol.roles import Role
from pyoctave_ml.runtime.protocol.signature import Signature

_SECONDS, _FIRST_FEW = 2, 3
_DISPATCHER = """function varargout = pyoctave_slipped (name, varargin)
  [varargout{1:nargout}] = feval (name, varargin{:});
end
"""


def answers_with_slips(
    function: Binding, cases: Sequence[Case]
) -> Iterator[tuple[tuple[str, str], list[Outcome]]]:
    """The name and the message of each slip, and the outcomes that it leads to. There are none,
    unless it is a function in Octave that acts on nothing but its outputs."""
    # A check of Python against a recording reads no .m file.
    from pyoctave_ml import syntax
    from pyoctave_ml.harness.reference import fitting, slips

    (part, *_), facts = function.parts, fitting.facts_of(function)
    own = part.function
    if not isinstance(own, FileFunction) or function.language != "Octave" or facts.acts_outside:
        return
    assert own.signature.file
    slipped = list(slips.slipped(syntax.read_source(own.signature.file)))
    named = {f"pyoctave_slip_{number}": each for number, each in enumerate(slipped)}
    with tempfile.TemporaryDirectory(prefix="pyoctave-ml-") as scratch:
        folder = Path(scratch).resolve()
        syntax.write_source(file := folder / "pyoctave_slipped.m", _DISPATCHER)
        for name, (_, text) in named.items():
            syntax.write_source(folder / f"{name}.m", text)
        signature = Signature(file.stem, ("varargin",), ("varargout",), file)
        runner = replace(own, signature=signature, folders=(folder, *own.folders))
        dispatcher = replace(function, parts=(part._replace(function=runner),))
        with own.session.hurried(_SECONDS):
            # A loop that never ends is slow to be stopped, so such a slip is not run on every case.
            first = _outcomes(dispatcher, list(named), cases[:_FIRST_FEW])
            answering = [name for name in first if any(each.outputs for each in first[name])]
            rest = _outcomes(dispatcher, answering, cases[_FIRST_FEW:])
    for name in answering:
        yield named[name][0].value, first[name] + rest[name]


def _outcomes(
    dispatcher: Binding, names: Sequence[str], cases: Sequence[Case]
) -> dict[str, list[Outcome]]:
    calls = [
        case._replace(arguments=(name, *case.arguments), roles=(Role.BY_SHAPE, *case.roles))
        for name in names
        for case in cases
    ]
    outcomes = iter(dispatcher.run(calls))
    return {name: list(islice(outcomes, len(cases))) for name in names}
