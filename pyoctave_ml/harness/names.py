"""Names across the two languages."""

from collections.abc import Sequence


def plain(name: str) -> str:
    """The same for `movingMean` and `moving_mean`, for `lambda` and `lambda_`, and for a
    function in a package, `geo.area`, and `area`."""
    return name.rpartition(".")[2].replace("_", "").lower()


def place_of(name: str, names: Sequence[str]) -> int | None:
    """Find a name, preferring its exact spelling: a function may take both `x` and `X`."""
    if name in names:
        return names.index(name)
    return next((k for k, other in enumerate(names) if plain(other) == plain(name)), None)


def padded(names: Sequence[str], count: int, stem: str) -> list[str]:
    """Give `count` usable names, in place of `~`, `varargin` and the like."""
    usable = [n if n.isidentifier() and not n.startswith("vararg") else "" for n in names]
    usable += [""] * count
    return [usable[k] or f"{stem}{k + 1}" for k in range(count)]
