"""Making the handles in a script's calls fit to cross to a port.

Each is watched while the reference calls it, which shows how it is used and what it gives. It gets
a formula if that gives the same values. Else Octave is left to compute it.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.compare import Rounding, Tolerance
from pyoctave_ml.harness.inputs.captured.structure import look_like_labels
from pyoctave_ml.harness.inputs.handles.reading import Inexpressible, formula_of, is_written_in
from pyoctave_ml.harness.reasons import Undecided
from pyoctave_ml.runtime.capture import Calls
from pyoctave_ml.runtime.functions import FileFunction
from pyoctave_ml.runtime.launch import OCTAVE_SIDE
from pyoctave_ml.runtime.protocol.formulas import handle_of, own_functions
from pyoctave_ml.runtime.protocol.outcomes import CallStatus
from pyoctave_ml.runtime.protocol.roles import Convention, Role, by_shape
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.protocol.values import (
    Arguments,
    Handle,
    Server,
    Usage,
    Value,
    all_handles,
    handles_in,
    is_numeric,
    is_sparse,
    leaves,
    with_handles,
)
from pyoctave_ml.runtime.python.handles import computed
from pyoctave_ml.runtime.session import Call

# Of one function: how many different handles are studied, and in how many calls each.
MAX_KINDS, _CALLS_WATCHED = 200, 3
# A handle that Octave computes makes a case this much dearer for each call of it.
_COST_OF_A_CALL, _MAX_COST = 0.25, 100
_MAX_DENSE = 4_000_000
_RUNNER = OCTAVE_SIDE / "noting" / "pyoctave_noting.m"


class _Note(NamedTuple):
    handle: Handle
    asked: int
    arguments: Arguments
    outputs: Arguments


class _Unfit(Exception):
    """Why the calls with these handles cannot be checked."""


@dataclass
class PassedHandles:
    """`own` are the reference's functions. For a recording, `script` is the text in which a handle
    must be written: one that the solution made would show how the solution works."""

    reference: Binding
    own: Collection[str]
    server: Callable[[], Server]
    script: str | None = None
    cost: int = 0

    def crossing(self, calls: Calls) -> Calls:
        """Leave out the calls whose handles cannot cross, unless that is all of them."""
        kinds: dict[object, list[tuple[Arguments, Arguments]]] = {}
        for call in calls.made:
            kinds.setdefault(tuple(h.text for h in all_handles(call[0])), []).append(call)
        made, why = kinds.pop((), []), ""
        for alike in list(kinds.values())[:MAX_KINDS]:
            try:
                models = self._studied([call for call, _ in alike[:_CALLS_WATCHED]], calls.nargout)
                made += [(_made_like(models, call), outputs) for call, outputs in alike]
            except _Unfit as unfit:
                why = why or str(unfit)
        if not made:
            raise Undecided(why)
        return calls._replace(made=made, left_out=calls.left_out + len(calls.made) - len(made))

    def _studied(self, calls: Sequence[Arguments], nout: int) -> list[Handle]:
        texts = [handle.text for handle in all_handles(calls[0])]
        if not all(texts):
            raise _Unfit("it is passed a handle to a nested function, which cannot be made again")
        if self.script is not None and not all(is_written_in(t, self.script) for t in texts):
            raise _Unfit("it is passed only handles that the script did not write")
        notes, count = self._watched(calls, nout)
        models = [self._model(h, own) for h, own in zip(handles_in(calls[0]), notes, strict=True)]
        if any(model.server for model in models):
            self.cost = min(max(self.cost, 4, int(count * _COST_OF_A_CALL)), _MAX_COST)
        return models

    def _watched(self, calls: Sequence[Arguments], nout: int) -> tuple[list[list[_Note]], int]:
        function = self.reference.parts[0].function
        assert isinstance(function, FileFunction)
        runner = replace(
            function,
            signature=Signature(_RUNNER.stem, ("varargin",), ("notes", "count"), _RUNNER),
            folders=(*function.folders, _RUNNER.parent),
        )
        given = [(function.signature.name, np.array([[nout]], float), *call) for call in calls]
        outcomes = runner.run([Call(each, by_shape(len(each))) for each in given], 2, Convention())
        notes: list[list[_Note]] = [[] for _ in handles_in(calls[0])]
        for call, outcome in zip(calls, outcomes, strict=True):
            if outcome.status is not CallStatus.RETURNED:
                raise _Unfit(f"outside the script the reference fails: {outcome.message}")
            for number, asked, arguments, outputs in outcome.outputs[0]:
                place, values = int(number.item()) - 1, (arguments.ravel(), outputs.ravel())
                handle = handles_in(call)[place]
                notes[place].append(_Note(handle, int(asked.item()), *map(tuple, values)))
        return notes, int(max(outcome.outputs[1].item() for outcome in outcomes))

    def _model(self, handle: Handle, notes: Sequence[_Note]) -> Handle:
        usage = _usage(notes)
        try:
            model = self._with_formula(handle, len(usage.shapes) or 1)
            own = {name for h in all_handles([model]) for name in own_functions(h.formula or [])}
            if own and self.script is None:
                raise Inexpressible("the reference's own functions")
            if not own and usage.most > 1:  # `@(x) max (x)` has an index too, which nobody expects.
                usage = usage._replace(most=max(note.asked for note in notes))
            return self._held_to_octave(replace(model, usage=usage), own, notes)
        except Inexpressible as what:
            if self.script is not None:
                raise _Unfit(
                    f"only Octave can compute the handle that it is passed, for {what}: "
                    "check it against the .m files"
                ) from None
            return replace(handle, usage=usage, server=self.server())

    def _with_formula(self, handle: Handle, count: int = 1) -> Handle:
        for leaf in (leaf for value in handle.captured.values() for leaf in leaves(value)):
            is_plain = is_numeric(leaf) or (is_sparse(leaf) and np.prod(leaf.shape) <= _MAX_DENSE)
            if not (isinstance(leaf, Handle | str) or (is_plain and _is_double(leaf))):
                raise Inexpressible("a captured value that is no matrix of doubles")
        _, parameters, body = formula_of(handle.text, handle.captured, self.own, count)
        values = with_handles(handle.captured.values(), self._with_formula)
        return handle_of(parameters, body, dict(zip(handle.captured, values, strict=True)))

    def _held_to_octave(
        self, model: Handle, own: Collection[str], notes: Sequence[_Note]
    ) -> Handle:
        """It also learns what the user's functions are passed."""
        roles: dict[str, str] = {}

        def call(name: str, arguments: Arguments) -> Arguments:
            roles[name] = "".join(map(_role, arguments))
            return computed(Handle(f"@{name}", server=self.server()), {}, arguments)

        callees = {name: partial(call, name) for name in own}
        for note in notes:
            (handle,) = _made_like([model], (note.handle,))
            try:
                got = computed(handle, callees, note.arguments)
            except Exception as error:
                raise Inexpressible("what it does with its arguments") from error
            count = 1 if own else note.asked
            given = (*note.arguments, *handle.captured.values())
            # Near a root, the terms are far larger than the value.
            agreement = Rounding(absolute=1e-13 * max(map(_largest, given), default=1))
            if len(got) < count or (
                agreement.judge((), note.outputs[:count], got[:count], None, Tolerance()).mismatches
            ):
                raise Inexpressible("values that NumPy does not repeat")
        return replace(model, usage=model.usage._replace(own_roles=tuple(roles.items())))


def _role(value: Value) -> Role:
    if not is_numeric(value) or value.size == 1:
        return Role.BY_SHAPE
    if value.size not in value.shape:
        return Role.MATRIX
    return (
        Role.LABEL_VECTOR
        if value.dtype == float and look_like_labels(value.ravel())
        else Role.VECTOR
    )


def _largest(value: Value) -> float:
    return float(np.abs(value * 1.0).max(initial=1)) if is_numeric(value) else 1.0


def _is_double(value: Value) -> bool:
    return bool(value.ndim == 2 and value.dtype.char in "dD?")


def _made_like(models: Sequence[Handle], call: Arguments) -> Arguments:
    """Give each handle what is known of its model. It keeps its own captured values."""
    rest = iter(models)

    def like(handle: Handle) -> Handle:
        model = next(rest)
        values = _made_like(handles_in(model.captured.values()), tuple(handle.captured.values()))
        return replace(model, captured=dict(zip(handle.captured, values, strict=True)))

    return with_handles(call, like)


def _usage(notes: Sequence[_Note]) -> Usage:
    if not notes:
        return Usage()
    places = range(max(len(note.arguments) for note in notes))
    shapes = "".join(_shape([v for n in notes for v in n.arguments[k : k + 1]]) for k in places)
    most = min(len(note.outputs) for note in notes)
    most = max(most, *(note.asked for note in notes))
    results = "".join(_result(notes, k) for k in range(most))
    is_elementwise = most == 1 and bool(shapes) and all(map(_is_elementwise, notes))
    return Usage(shapes, results, min(note.asked for note in notes), most, is_elementwise)


def _shape(values: Sequence[Value]) -> str:
    if not all(is_numeric(value) and value.dtype.kind in "fc" for value in values):
        return "o"
    arrays = [value for value in values if value.size != 1]
    return "s" if not arrays else "r" if len(arrays[0]) == 1 else "c"


def _result(notes: Sequence[_Note], place: int) -> str:
    def dimensions(value: Value) -> int:
        return sum(length != 1 for length in np.shape(value))

    seen = {
        (max(map(dimensions, note.arguments), default=0), dimensions(output))
        for note in notes
        for output in note.outputs[place : place + 1]
    }
    if any(given < 2 <= got for given, got in seen):
        return "m"
    return "s" if any(given for given, _ in seen) and not any(got for _, got in seen) else "v"


def _is_elementwise(note: _Note) -> bool:
    values = (*note.arguments, note.outputs[0])
    shapes = {value.shape for value in values if is_numeric(value)} - {(1, 1)}
    is_plain = all(is_numeric(value) and value.dtype == float for value in values)
    return is_plain and shapes <= {note.outputs[0].shape}
