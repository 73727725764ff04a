"""A port as the reference would call it: other names, argument orders, labels and unrolling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.compare.alignment import stacked
from pyoctave_ml.harness.discovery.mappings import Mapped
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.inputs.language import parse_blocks
from pyoctave_ml.harness.names import padded, place_of
from pyoctave_ml.runtime.functions import Function
from pyoctave_ml.runtime.protocol.outcomes import CallStatus, Outcome
from pyoctave_ml.runtime.protocol.roles import Convention
from pyoctave_ml.runtime.protocol.signature import Language, Signature
from pyoctave_ml.runtime.protocol.values import Arguments, Value, is_numeric
from pyoctave_ml.runtime.session import Call

# The port's functions for one of the reference's.
Candidate = Sequence[tuple[Function, Mapped]]


class Part(NamedTuple):
    """A function, and which of the reference's arguments it takes, in its own order."""

    function: Function
    order: tuple[int, ...] | None = None

    @classmethod
    def of(
        cls, function: Function, mapped: Mapped, reference: Signature, optional: Sequence[str] = ()
    ) -> "Part":
        """The function may lack the reference's last arguments, if they are `optional`."""
        own = function.signature.inputs
        lacking = reference.inputs[len(own) :]
        is_short = lacking and set(lacking) <= set(optional) and "varargin" not in own
        if is_short and mapped.arguments is None:
            return cls(function, tuple(range(len(own))))
        return cls(function, mapped.order(reference))

    def places(self, count: int) -> Sequence[int]:
        return range(count) if self.order is None else [k for k in self.order if k < count]


@dataclass(frozen=True)
class Binding:
    """Runs cases on a port, and gives its outcomes in the reference's terms.

    `signature` is the reference's. `zero_based` holds names of its arguments and outputs, and
    `row_major` gives the shapes of the matrices in each unrolled one.
    """

    parts: tuple[Part, ...]
    signature: Signature
    convention: Convention = field(default_factory=Convention)
    zero_based: frozenset[str] = frozenset()
    row_major: Mapping[str, str] = field(default_factory=dict)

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
        return {departure for part in self.parts for departure in part.function.departures()}

    def calls(self, part: Part, cases: Sequence[Case]) -> list[Call]:
        calls = [Call(self._inward(case.arguments), case.roles) for case in cases]
        if part.order is None:
            return calls
        return [
            Call(tuple(values[k] for k in places), tuple(roles[k] for k in places))
            for values, roles in calls
            for places in [part.places(len(values))]
        ]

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
        runs = [p.function.run(self.calls(p, cases), nout, self.convention) for p in self.parts]
        if len(runs) == 1 and not (self.parts[0].order or self.zero_based or self.row_major):
            return runs[0]
        return [self._joined(case, outcomes) for case, *outcomes in zip(cases, *runs, strict=True)]

    def _joined(self, case: Case, outcomes: Sequence[Outcome]) -> Outcome:
        outputs: list[Value] = []
        modified = 0
        for part, outcome in zip(self.parts, outcomes, strict=True):
            if outcome.status is not CallStatus.RETURNED:
                return outcome
            outputs += outcome.outputs[: 1 if len(self.parts) > 1 else None]
            places = part.places(len(case.arguments))
            if 0 < outcome.flag <= len(places):
                modified = places[outcome.flag - 1] + 1
        names = padded(self.signature.outputs, len(outputs), "output")
        converted = self._converted(outputs, names, case.arguments, 1)
        return Outcome(CallStatus.RETURNED, converted, "", modified)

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
            if name in self.zero_based and is_numeric(value):
                value = value + 1 if way > 0 else value - 1
            if name in self.row_major and is_numeric(value):
                value = _reordered(value, self._blocks(name, arguments), way)
            converted.append(value)
        return tuple(converted)

    def _blocks(self, name: str, arguments: Arguments) -> list[tuple[int, ...]]:
        sizes: dict[str, int] = {}
        for label, value in zip(self.signature.inputs, arguments, strict=False):
            if is_numeric(value):
                sizes |= {f"{label}_rows": len(value), f"{label}_columns": value.shape[1]}
                if value.size == 1 and np.isfinite(value).all():
                    sizes[label] = int(value.real.item())
        try:
            blocks = parse_blocks(self.row_major[name])
            return [tuple(formula(sizes) for formula in block) for block in blocks]
        except KeyError as error:
            known = ", ".join(sizes)
            raise CannotRun(f"--row-major {name}: {error.args[0]} is not one of {known}") from None


def _reordered(vector: Value, blocks: Sequence[tuple[int, ...]], way: int) -> Value:
    if vector.size != sum(int(np.prod(block)) for block in blocks) or np.min(blocks) < 0:
        return vector
    flat, pieces, start = vector.ravel(), [], 0
    for block in blocks:
        piece = flat[start : start + int(np.prod(block))]
        pieces.append(piece.reshape(block if way > 0 else block[::-1]).T.ravel())
        start += piece.size
    return np.concatenate(pieces).reshape(vector.shape)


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
