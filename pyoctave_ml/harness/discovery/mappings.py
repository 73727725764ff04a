"""Reading `--map`: the port's functions that stand for one of the reference's."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.names import place_of
from pyoctave_ml.runtime.protocol.signature import Signature

_PART = re.compile(r"\s*([^\W\d]\w*)\s*(?:\(([^()]*)\)\s*)?(?:->([\w\s,\[\]]+))?")
_WITH_ONES = re.compile(r"\[\s*1[\s,]+(\w+)\s*\]")
_LED = re.compile(r"\[\s*([01])[\s,;]+(\w+)\s*\]")
_ONE_HOT = re.compile(r"(\w+)\s*==\s*1\s*:\s*(\w+)")


class Mapped(NamedTuple):
    """One function of a mapping's right side, with its arguments and outputs if they are given.

    The arguments `with_ones` get a first column of ones. `one_hot` has the name of labels that come
    as rows of zeros with a one, and that of the argument which counts the classes. An output
    that is `led` by 0 has an unused first element, and one that is led by 1 a first column of ones.
    """

    name: str
    arguments: tuple[str, ...] | None = None
    with_ones: tuple[str, ...] = ()
    outputs: tuple[str, ...] | None = None
    one_hot: tuple[str, ...] = ()
    led: tuple[tuple[str, int], ...] = ()

    def __str__(self) -> str:
        text, written = self.name, {name: f"[1 {name}]" for name in self.with_ones}
        if self.one_hot:
            written[self.one_hot[0]] = " == 1:".join(self.one_hot)
        if self.arguments is not None:
            text += f"({', '.join(written.get(name, name) for name in self.arguments)})"
        written = {name: f"[{first} {name}]" for name, first in self.led}
        outputs = ", ".join(written.get(name, name) for name in self.outputs or ())
        return f"{text} -> {outputs}" if outputs else text

    def order(self, reference: Signature) -> tuple[int, ...] | None:
        """The places of its arguments among the reference's."""
        if self.arguments is None:
            return None
        return _places(self.arguments, reference.inputs, reference.name, "arguments")

    def one_hot_places(self, reference: Signature) -> tuple[int, ...]:
        return _places(self.one_hot, reference.inputs, reference.name, "arguments")

    def led_places(self, reference: Signature) -> tuple[tuple[int, int], ...]:
        places = _places(list(dict(self.led)), reference.outputs, reference.name, "outputs")
        return tuple(zip(places, dict(self.led).values(), strict=True))

    def output_order(self, reference: Signature) -> tuple[int, ...] | None:
        """The places of its outputs among the reference's."""
        if self.outputs is None:
            return None
        places = _places(self.outputs, reference.outputs, reference.name, "outputs")
        if sorted(places) != list(range(len(reference.outputs))):
            outputs = ", ".join(reference.outputs)
            raise CannotRun(f"the mapping of {reference.name} must name each of {outputs} once")
        return places


def _places(names: Sequence[str], known: Sequence[str], function: str, of: str) -> tuple[int, ...]:
    places = []
    for name in names:
        if (place := place_of(name, known)) is None:
            raise CannotRun(
                f"the mapping of {function} names {name}, but its {of} are {', '.join(known)}"
            )
        places.append(place)
    return tuple(places)


def parse_mapping(text: str) -> tuple[str, Sequence[Mapped]]:
    """Read `f=cost(X, y, theta)+gradient(X, y, theta)` or `f=g([1 X], y) -> grad, J`."""
    name, _, right = text.partition("=")
    parts = [_PART.fullmatch(part) for part in right.split("+")]
    if not (name.strip() and all(parts)) or (len(parts) > 1 and "->" in right):
        raise CannotRun(
            f"cannot read the mapping {text!r}: write NAME=other, NAME=other([1 X], y), "
            "NAME=other -> second, first, or NAME=cost+gradient"
        )
    return name.strip(), [_mapped(*part.groups()) for part in filter(None, parts)]


def _mapped(name: str, arguments: str | None, outputs: str | None) -> Mapped:
    bare = _ONE_HOT.sub(r"\1", _WITH_ONES.sub(r" \1 ", arguments or ""), count=1)
    return Mapped(
        name,
        None if arguments is None else _names(bare),
        tuple(_WITH_ONES.findall(arguments or "")),
        None if outputs is None else _names(_LED.sub(r" \2 ", outputs)),
        next(iter(_ONE_HOT.findall(arguments or "")), ()),
        tuple((output, int(first)) for first, output in _LED.findall(outputs or "")),
    )


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())
