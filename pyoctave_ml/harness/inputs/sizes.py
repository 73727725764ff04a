"""Named sizes, and formulas of them such as `h*(n+1)`."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

Sizes = Mapping[str, int]

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


@dataclass(frozen=True)
class Formula:
    text: str
    names: frozenset[str]
    evaluate: Callable[[Sizes], int] = field(compare=False, repr=False)

    def __call__(self, sizes: Sizes) -> int:
        return self.evaluate(sizes)

    def combine(self, symbol: str, other: "Formula") -> "Formula":
        apply, left, right = _OPERATORS[symbol], self.evaluate, other.evaluate
        text = f"({self.text}{symbol}{other.text})"
        return Formula(text, self.names | other.names, lambda s: apply(left(s), right(s)))

    def with_names(self, meanings: Mapping[str, "Formula"]) -> "Formula":
        """Put a formula in the place of each name."""
        own = {name: meanings[name] for name in self.names}
        return Formula(
            re.sub(
                r"\w+", lambda word: own[word[0]].text if word[0] in own else word[0], self.text
            ),
            frozenset(name for formula in own.values() for name in formula.names),
            lambda sizes: self({name: formula(sizes) for name, formula in own.items()}),
        )


def constant(value: int) -> Formula:
    return Formula(str(value), frozenset(), lambda sizes: value)


def named(name: str) -> Formula:
    return Formula(name, frozenset([name]), operator.itemgetter(name))


ONE = constant(1)


@dataclass(frozen=True)
class Size:
    """A whole number that shapes and domains may use. Without `high`, it is usually 8 at most.

    Half of the draws are from `favourites`, if there are any.
    """

    name: str
    low: Formula = ONE
    high: Formula | None = None
    favourites: tuple[int, ...] = ()
