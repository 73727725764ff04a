"""Reading `--map`: the port's functions that stand for one of the reference's."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.names import place_of
from pyoctave_ml.runtime.protocol.signature import Signature

_PART = re.compile(r"\s*([^\W\d]\w*)\s*(?:\(([^()]*)\))?\s*")


class Mapped(NamedTuple):
    """One function of a mapping's right side, with its arguments if they are given."""

    name: str
    arguments: tuple[str, ...] | None = None

    def order(self, reference: Signature) -> tuple[int, ...] | None:
        """The places of its arguments among the reference's."""
        if self.arguments is None:
            return None
        places = []
        for name in self.arguments:
            if (place := place_of(name, reference.inputs)) is None:
                raise CannotRun(
                    f"the mapping of {reference.name} names {name}, "
                    f"but its arguments are {', '.join(reference.inputs)}"
                )
            places.append(place)
        return tuple(places)


def parse_mapping(text: str) -> tuple[str, Sequence[Mapped]]:
    """Read `f=cost(X, y, theta)+gradient(X, y, theta)`."""
    name, _, right = text.partition("=")
    parts = [_PART.fullmatch(part) for part in right.split("+")]
    if not (name.strip() and all(parts)):
        raise CannotRun(
            f"cannot read the mapping {text!r}: write NAME=other, NAME=other(X, y), "
            "or NAME=cost+gradient"
        )
    return name.strip(), [
        Mapped(part[1], None if part[2] is None else tuple(part[2].replace(",", " ").split()))
        for part in filter(None, parts)
    ]
