"""A port as the reference would call it: other names, argument orders, labels and unrolling."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.calling.callees import Callees, given_callees
from pyoctave_ml.harness.compare.alignment import on_diagonal, stacked
from pyoctave_ml.harness.discovery.mappings import Mapped
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.inputs.draws import draws_of
from pyoctave_ml.harness.inputs.language import parse_blocks
from pyoctave_ml.harness.names import padded, place_of
from pyoctave_ml.runtime.functions import Function
from pyoctave_ml.runtime.protocol.draws import Draws
from pyoctave_ml.runtime.protocol.outcomes import CallStatus, Outcome
from pyoctave_ml.runtime.protocol.roles import MATRICES, SCALARS, VECTORS, Convention, Role
from pyoctave_ml.runtime.protocol.signature import Language, Signature
from pyoctave_ml.runtime.protocol.values import Arguments, Value, cell, is_numeric
from pyoctave_ml.runtime.session import Call

# The port's functions for one of the reference's.
Candidate = Sequence[tuple[Function, Mapped]]


_IN_TWO_DIMENSIONS = dict(zip(VECTORS, MATRICES, strict=True)) | {Role.BY_SHAPE: Role.MATRIX}


class Part(NamedTuple):
    """A function, and the places among the reference's of its arguments and outputs, in its own
    order. The reference's arguments at the places `with_ones` get a first column of ones.
    `one_hot` has the places of labels that come so, and of the number of classes. `led` has
    those of outputs with something in front, as in `Mapped`."""

    function: Function
    order: tuple[int, ...] | None = None
    with_ones: frozenset[int] = frozenset()
    outputs: tuple[int, ...] | None = None
    one_hot: tuple[int, ...] = ()
    led: tuple[tuple[int, int], ...] = ()

    @classmethod
    def of(
        cls, function: Function, mapped: Mapped, reference: Signature, optional: Sequence[str] = ()
    ) -> "Part":
        """The function may lack the reference's last arguments, if they are `optional`."""
        own, order = function.signature.inputs, mapped.order(reference)
        named = zip(order or (), mapped.arguments or (), strict=True)
        with_ones = frozenset(place for place, name in named if name in mapped.with_ones)
        lacking = reference.inputs[len(own) :]
        if order is None and lacking and set(lacking) <= set(optional) and "varargin" not in own:
            order = tuple(range(len(own)))
        outputs, one_hot = mapped.output_order(reference), mapped.one_hot_places(reference)
        return cls(function, order, with_ones, outputs, one_hot, mapped.led_places(reference))

    @property
    def changes_values(self) -> bool:
        return bool(self.with_ones or self.one_hot)

    def mapped(self, reference: Signature) -> Mapped:
        """Undo `of`."""
        inputs, places = reference.inputs, self.places(len(reference.inputs))
        is_usual = list(places) == list(range(len(inputs))) and not self.changes_values
        outputs = self.outputs or range(len(reference.outputs) if self.led else 0)
        return Mapped(
            self.function.signature.name,
            None if is_usual else tuple(inputs[k] for k in places),
            tuple(inputs[k] for k in sorted(self.with_ones)),
            tuple(reference.outputs[k] for k in outputs) or None,
            tuple(inputs[k] for k in self.one_hot),
            tuple((reference.outputs[k], first) for k, first in self.led),
        )

    def places(self, count: int) -> Sequence[int]:
        return range(count) if self.order is None else [k for k in self.order if k < count]

    def as_the_references(self, outputs: Arguments) -> Arguments:
        led = dict(self.led)
        placed = enumerate(self._in_order(outputs))
        return tuple(without_lead(value, led[k]) if k in led else value for k, value in placed)

    def _in_order(self, outputs: Arguments) -> Arguments:
        """Put its outputs, which may have come as one list, in the reference's order."""
        if not self.outputs:
            return outputs
        if len(outputs) == 1 < len(self.outputs) and getattr(outputs[0], "dtype", None) == "O":
            outputs = tuple(outputs[0].ravel())
        count = len(self.outputs)
        if len(outputs) < count:
            return outputs
        return (*(outputs[self.outputs.index(k)] for k in range(count)), *outputs[count:])


@dataclass(frozen=True)
class Binding:
    """Runs cases on a port, and gives its outcomes in the reference's terms.

    `signature` is the reference's. `zero_based` holds names of its arguments and outputs, and
    `row_major` gives the shapes of the matrices in each unrolled one.

    The search may add one of the port's `gradients` as a second part (`is_split`), or settle for
    the `asked_outputs` that a script took (`is_partial`). It also chooses the places of vectors
    that stay `two_dimensional` whatever the convention, of those among them that are `transposed`,
    of scalars that are `wrapped` in a vector, and of outputs that are given as `diagonals`. Its
    `mentions` say what it chose. A port that `is_for_arrays` is never given an `np.matrix`.

    With a `seed`, every call's random numbers are logged, or are those that its case has.
    """

    parts: tuple[Part, ...]
    signature: Signature
    convention: Convention = field(default_factory=Convention)
    zero_based: frozenset[str] = frozenset()
    row_major: Mapping[str, str] = field(default_factory=dict)
    gradients: tuple[Function, ...] = ()
    asked_outputs: int = 0
    is_for_arrays: bool = False
    is_split: bool = False
    is_partial: bool = False
    two_dimensional: frozenset[int] = frozenset()
    transposed: frozenset[int] = frozenset()
    wrapped: frozenset[int] = frozenset()
    diagonals: frozenset[int] = frozenset()
    mentions: tuple[str, ...] = ()
    callees: Callees = field(default_factory=dict)
    seed: int | None = None
    fills_by_rows: bool = False

    def __post_init__(self) -> None:
        for name in (name for name, shapes in self.row_major.items() if not shapes):
            raise CannotRun(f"--row-major needs the matrices in {name}, as in '{name}=rows x cols'")

    @property
    def language(self) -> Language:
        return self.parts[0].function.signature.language

    def with_outputs(self, count: int) -> Self:
        outputs = (*self.signature.outputs, *["~"] * count)[:count]
        return replace(self, signature=replace(self.signature, outputs=outputs))

    def departures(self) -> set[str]:
        return {*self.mentions, *(text for p in self.parts for text in p.function.departures())}

    def calls(self, part: Part, cases: Sequence[Case]) -> list[Call]:
        calls = [Call(self._inward(case.arguments), case.roles) for case in cases]
        if part.order is None and not (part.changes_values or self.two_dimensional or self.wrapped):
            return calls
        return [self._arranged(part, call) for call in calls]

    def _arranged(self, part: Part, call: Call) -> Call:
        values, roles = [], []
        for place in part.places(len(call.arguments)):
            value, role = call.arguments[place], call.roles[place]
            if place in part.with_ones:
                if not (is_numeric(value) and value.ndim == 2):
                    raise CannotRun(f"{self.signature.inputs[place]} is no matrix to add ones to")
                value, role = np.insert(value, 0, 1, axis=1), Role.MATRIX
            elif place in part.one_hot[:1]:
                value, role = self._one_hot(call, *part.one_hot), Role.MATRIX
            elif place in self.two_dimensional and is_vector(value, role):
                value = value.T if place in self.transposed else value
                role = _IN_TWO_DIMENSIONS[role]
            elif place in self.wrapped and is_scalar(value, role):
                role = Role.VECTOR
            values.append(value)
            roles.append(role)
        return Call(tuple(values), tuple(roles))

    def _one_hot(self, call: Call, labels: int, classes: int) -> Value:
        given, count = call.arguments[labels], call.arguments[classes : classes + 1]
        if not (is_numeric(given) and count and is_scalar(count[0], Role.COUNT)):
            names = self.signature.inputs
            raise CannotRun(f"{names[labels]} == 1:{names[classes]} needs labels and one number")
        return 1.0 * (given.reshape(-1, 1) == np.arange(1, count[0].real.item() + 1))

    def completed(self, outcome: Outcome, expected: Arguments) -> Outcome:
        """Write out diagonals in full, and take as right the outputs that nobody asked for."""
        if outcome.status is not CallStatus.RETURNED or not (self.diagonals or self.is_partial):
            return outcome
        outputs = list(outcome.outputs)
        for place in self.diagonals.intersection(range(min(len(outputs), len(expected)))):
            outputs[place] = on_diagonal(outputs[place], expected[place])
        if self.is_partial and len(outputs) >= self.asked_outputs:
            outputs += expected[len(outputs) :]
        return outcome._replace(outputs=tuple(outputs))

    def layout_fits(self, arguments: Arguments, outputs: Arguments) -> bool:
        """Whether each of the reference's unrolled vectors is long enough for its matrices."""
        named = [
            *zip(self.signature.inputs, arguments, strict=False),
            *zip(self.signature.outputs, outputs, strict=False),
        ]
        return all(
            is_numeric(value) and np.min(blocks) >= 0 and value.size >= sum(map(math.prod, blocks))
            for name, value in named
            if name in self.row_major
            for blocks in [self._blocks(name, arguments)]
        )

    def run(self, cases: Sequence[Case], *, salvage: bool = False) -> list[Outcome]:
        """With `salvage`, a call that raised has the first output too, if that can be had alone."""
        outcomes = self._run(cases)
        # Octave gives no output at all unless every one that was asked for is set.
        if salvage and self.language == "Octave" and len(self.signature.outputs) > 1:
            raised = [
                k for k, outcome in enumerate(outcomes) if outcome.status is CallStatus.RAISED
            ]
            firsts = self.with_outputs(1)._run([cases[k] for k in raised])
            for k, first in zip(raised, firsts, strict=True):
                outcomes[k] = outcomes[k]._replace(outputs=first.outputs[:1])
        return outcomes

    def _run(self, cases: Sequence[Case]) -> list[Outcome]:
        nout = max(len(self.signature.outputs), 1) if len(self.parts) == 1 else 1
        runs = [
            p.function.run(self._sent(p, cases, nout), nout, self.convention) for p in self.parts
        ]
        is_reordered = self.parts[0].order or self.parts[0].outputs or self.parts[0].led
        if len(runs) == 1 and not (is_reordered or self.zero_based or self.row_major):
            return runs[0]
        return [self._joined(case, outcomes) for case, *outcomes in zip(cases, *runs, strict=True)]

    def _sent(self, part: Part, cases: Sequence[Case], nout: int) -> list[Call]:
        """The calls, with their draws and what their handles need."""
        calls = _with_nargout(part.function, self.calls(part, cases), nout)
        if self.seed is not None or any(case.draws for case in cases):
            calls = [
                call._replace(draws=self.draws(c)) for call, c in zip(calls, cases, strict=True)
            ]
        for place, case in enumerate(cases):
            if case.asked or self.callees:
                values, roles = calls[place].arguments, calls[place].roles
                values = given_callees(values, self.callees) if self.callees else values
                if case.asked:
                    values, roles = (*values, case.asked), (*roles, Role.BY_SHAPE)
                calls[place] = calls[place]._replace(arguments=values, roles=roles)
        return calls

    def draws(self, case: Case) -> Draws:
        return draws_of(case, self.seed or 0)._replace(by_rows=self.fills_by_rows)

    def _joined(self, case: Case, outcomes: Sequence[Outcome]) -> Outcome:
        outputs: list[Value] = []
        modified = 0
        for part, outcome in zip(self.parts, outcomes, strict=True):
            if outcome.status is not CallStatus.RETURNED:
                return outcome
            # A cost that comes with its own gradient is held to that one.
            is_whole = len(self.parts) == 1 or self.is_split
            outputs += part.as_the_references(outcome.outputs) if is_whole else outcome.outputs[:1]
            places = part.places(len(case.arguments))
            if 0 < outcome.flag <= len(places):
                modified = places[outcome.flag - 1] + 1
        names = padded(self.signature.outputs, len(outputs), "output")
        converted = self._converted(outputs, names, case.arguments, 1)
        return Outcome(CallStatus.RETURNED, converted, "", modified, outcomes[0].draws)

    def _inward(self, arguments: Arguments) -> Arguments:
        if not (self.zero_based or self.row_major):
            return arguments
        names = padded(self.signature.inputs, len(arguments), "input")
        return self._converted(arguments, names, arguments, -1)

    def _converted(
        self, values: Sequence[Value], names: Sequence[str], arguments: Arguments, way: int
    ) -> Arguments:
        """`way` is -1 from Octave's conventions to the port's, and 1 back."""
        converted = []
        for name, value in zip(names, values, strict=True):
            if name in self.zero_based or name in self.row_major:
                value = stacked(value)
            if name in self.zero_based:
                value = _shifted(value, way)
            if name in self.row_major and is_numeric(value):
                value = _reordered(value, self._blocks(name, arguments), way)
            converted.append(value)
        return tuple(converted)

    def _blocks(self, name: str, arguments: Arguments) -> list[tuple[int, ...]]:
        sizes = sizes_in(self.signature.inputs, arguments)
        try:
            blocks = parse_blocks(self.row_major[name])
            return [tuple(formula(sizes) for formula in block) for block in blocks]
        except KeyError as error:
            known = ", ".join(sizes)
            raise CannotRun(f"--row-major {name}: {error.args[0]} is not one of {known}") from None


def _with_nargout(function: Function, calls: list[Call], nout: int) -> list[Call]:
    """Tell Python how many outputs are wanted, if its next parameter asks."""
    if "nargout" not in (inputs := function.signature.inputs):
        return calls
    count, place = np.array([[float(nout)]]), inputs.index("nargout")
    return [
        call._replace(arguments=(*call.arguments, count), roles=(*call.roles, Role.COUNT))
        if len(call.arguments) == place
        else call
        for call in calls
    ]


def without_lead(value: Value, first: int) -> Value:
    """Less a first element of 0, or a first column of ones. Anything else is left to differ."""
    value = stacked(value)
    if not (is_numeric(value) and value.size and value.ndim in (1, 2)):
        return value
    is_column = first == 0 and value.shape[1:] == (1,)
    lead, rest = np.split(value, [1], axis=0 if is_column else -1)
    return rest if (lead == first).all() and (first or lead.size == 1) else value


def is_vector(value: Value, role: Role) -> bool:
    if not (is_numeric(value) and value.ndim == 2):
        return False
    return role in VECTORS or (role is Role.BY_SHAPE and 1 in value.shape and value.size != 1)


def is_scalar(value: Value, role: Role) -> bool:
    return is_numeric(value) and value.size == 1 and role in (*SCALARS, Role.BY_SHAPE)


def sizes_in(names: Sequence[str], arguments: Arguments) -> dict[str, int]:
    """What the shapes in a layout may be written with."""
    sizes: dict[str, int] = {}
    for name, value in zip(names, arguments, strict=False):
        if is_numeric(value):
            if value.size == 1 and np.isfinite(value).all():
                sizes[name] = int(value.real.item())
            sizes |= {f"{name}_rows": len(value), f"{name}_columns": value.shape[1]}
    return sizes


def _shifted(value: Value, way: int) -> Value:
    if is_numeric(value):
        return value + 1 if way > 0 else value - 1
    if type(value) is np.ndarray and value.dtype == object:
        return cell((_shifted(item, way) for item in value.ravel("F")), value.shape)
    return value


def _reordered(vector: Value, blocks: Sequence[tuple[int, ...]], way: int) -> Value:
    """Reorder the matrices for which there is room. What follows them stays as it is."""
    flat, start = vector.flatten(), 0
    for block in blocks:
        end = start + math.prod(block)
        if end > flat.size or min(block) < 0:
            break
        flat[start:end] = flat[start:end].reshape(block if way > 0 else block[::-1]).T.flatten()
        start = end
    return flat.reshape(vector.shape)


def declared(text: str, signature: Signature, known: dict[str, str]) -> dict[str, str]:
    """Read `all`, `NAME` or `FUNCTION.NAME`, perhaps with `=SHAPES`, for one function.

    `known` has the names that its contract marks, with their shapes; `all` stands for those.
    """
    names = (*signature.inputs, *signature.outputs)
    target, _, shapes = text.partition("=")
    function, _, name = target.strip().rpartition(".")
    if function and place_of(function, [signature.name]) is None:
        return {}
    if (place := place_of(name, names)) is not None:
        return {names[place]: shapes or known.get(names[place], "")}
    return known if name == "all" else {}
