"""Telling apart functions that have one name in different packages, such as `geo.area`."""

from collections.abc import Iterable, Sequence

from pyoctave_ml.harness.names import plain
from pyoctave_ml.runtime.protocol.signature import Signature


def in_package(name: str, found: Iterable[Signature], offered: Sequence[str]) -> list[Signature]:
    """Of functions with the right last name, keep those that best suit this full one.

    `geo.area` is suited by itself, and then by an `area` in `geo.py` or in a folder `geo`. If the
    reference has `offered` another `area` too, a function must suit this one better than that.
    """
    namesakes = [other for other in offered if plain(other) == plain(name) and other != name]
    others = [other for other in namesakes if "." in name + other]
    fits = {
        function: fit
        for function in found
        for fit in [_fit(name, function)]
        if all(fit > _fit(other, function) for other in others)
    }
    return [function for function, fit in fits.items() if fit == max(fits.values())]


def _fit(name: str, function: Signature) -> tuple[int, int]:
    """How many of the name's packages the function is in, and how few are only on one side."""
    wanted, own = ({plain(part) for part in n.split(".")[:-1]} for n in (name, function.name))
    around = own
    if function.file and not own:
        around = {plain(part) for part in (*function.file.parent.parts, function.file.stem)}
    return len(wanted & around), -len(wanted - around) - len(own - wanted)
