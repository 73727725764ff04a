"""What Octave showed of one file while it ran."""

from dataclasses import dataclass, field

from pyoctave_ml.syntax import tree
from pyoctave_ml.translate.kinds import Kind

# A stretch of the source. A name stands for that variable, just after the statement there.
Site = tuple[int, int, str]
GROWTH = "(growth)"


def site_of(node: tree.Node, name: str = "") -> Site:
    return node.start, node.end, name


@dataclass
class Observed:
    """A parameter that is `loose` is a matrix in some calls, and by design less in others."""

    kinds: dict[Site, set[Kind]] = field(default_factory=dict)
    growth: dict[Site, bool] = field(default_factory=dict)
    loose: set[Site] = field(default_factory=set)

    def at(self, node: tree.Node) -> frozenset[Kind]:
        return frozenset(self.kinds.get(site_of(node), ()))

    def after(self, node: tree.Node, name: str) -> frozenset[Kind]:
        """For a function, as it was entered. For a loop, as each round began."""
        return frozenset(self.kinds.get(site_of(node, name), ()))

    def grew(self, target: tree.Node) -> bool | None:
        """Whether an assignment to this part ever made its array larger. None if none was seen."""
        return self.growth.get(site_of(target, GROWTH))
