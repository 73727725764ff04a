"""The variables of one function: which assignments reach each use, and what that asks of them.

A function is translated again and again, until a pass learns nothing. A use tells the assignments
that reach it how wide a kind they must give, and the next pass converts their values.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from pyoctave_ml.translate.code import Code
from pyoctave_ml.translate.kinds import UNKNOWN, Kind, Of, joined
from pyoctave_ml.translate.names import Names

# A variable's name, and the node that assigns it or one of the two places below.
Definition = tuple[str, Hashable]
Reaching = dict[str, frozenset[Definition]]

PARAMETER, UNSET = "parameter", "unset"


@dataclass
class Facts:
    """All that the passes have learnt. It only grows.

    A definition is `written` into later, or `replaced` later. An index is `shifted` to count
    from 0, unless it turns out that it must be `unshifted`.
    An unset variable that is written into must be `started` as empty.
    A cell or a struct is `dug_into` if something that it holds is written into.
    """

    kinds: dict[Definition, Kind] = field(default_factory=dict)
    written: set[Hashable] = field(default_factory=set)
    replaced: set[Definition] = field(default_factory=set)
    shifted: set[Definition] = field(default_factory=set)
    unshifted: set[Definition] = field(default_factory=set)
    started: set[str] = field(default_factory=set)
    read: set[Definition] = field(default_factory=set)
    dug_into: set[str] = field(default_factory=set)
    at_loops: dict[Hashable, Reaching] = field(default_factory=dict)

    def state(self) -> object:
        sets = (self.written, self.replaced, self.unshifted, self.started, self.read, self.dug_into)
        return (
            dict(self.kinds),
            len(self.shifted),
            [len(each) for each in sets],
            dict(self.at_loops),
        )


def merged(states: Iterable[Reaching | None]) -> Reaching | None:
    """Where paths meet. None is a path that does not get there."""
    live = [state for state in states if state is not None]
    names = {name for state in live for name in state}
    if not live:
        return None
    return {
        name: frozenset().union(*(state.get(name, {(name, UNSET)}) for state in live))
        for name in names
    }


class Variables:
    """One pass. A nested function has the variables of the one `around` it."""

    def __init__(self, facts: Facts, names: Names, around: "Variables | None" = None) -> None:
        self.facts, self.names, self.around = facts, names, around
        self.reaching: Reaching = {}
        self.shares: dict[Definition, frozenset[Hashable]] = {}
        self.slots: set[str] = set()  # The fields that have been assigned, as Python has them.

    def has(self, name: str) -> bool:
        is_set = bool(self.reaching.get(name, frozenset()) - {(name, UNSET)})
        return is_set or name in self.facts.started or self.is_shared(name)

    def holds_data(self, name: str) -> bool:
        """Whether it is a variable, and no handle."""
        kinds = (self.facts.kinds.get(each, UNKNOWN) for each in self.current(name))
        return self.has(name) and all(kind.of is not Of.HANDLE for kind in kinds)

    def is_as_passed(self, name: str) -> bool:
        return self.current(name) == {(name, PARAMETER)}

    def is_sure(self, name: str) -> bool:
        """Whether it has a value here, whichever path was taken."""
        is_unset = (name, UNSET) in self.reaching.get(name, {(name, UNSET)})
        return (name in self.facts.started or not is_unset) and name not in self.names.homes

    def is_shared(self, name: str) -> bool:
        is_own = (name, PARAMETER) in self.facts.kinds
        return bool(self.around and not is_own and self.around.definitions_of(name))

    def definitions_of(self, name: str) -> frozenset[Definition]:
        return frozenset(each for each in self.facts.kinds if each[0] == name)

    def current(self, name: str) -> frozenset[Definition]:
        found = self.reaching.get(name, frozenset({(name, UNSET)}))
        return found if name in self.facts.started else found - {(name, UNSET)}

    def use(self, name: str, at_least: Kind | None = None) -> Code:
        owner, definitions = self, self.current(name)
        if self.around and self.is_shared(name):
            owner, definitions = self.around, self.around.definitions_of(name)
            owner.facts.unshifted |= definitions
        facts = owner.facts
        facts.read |= definitions
        known = [
            facts.kinds[each] for each in sorted(definitions, key=_order) if each in facts.kinds
        ]
        kind = joined([*known, *filter(None, [at_least])]) or UNKNOWN
        facts.kinds |= dict.fromkeys(definitions, kind)
        is_shifted = bool(definitions) and definitions <= facts.shifted - facts.unshifted
        if not is_shifted or kind.of is not Of.WHOLE:
            facts.unshifted |= definitions & facts.shifted
        shares = definitions.union(*(self.shares.get(each, ()) for each in definitions))
        return Code(self.names[name], kind, offset=int(is_shifted), shares=shares)

    def shifts(self, name: str, place: Hashable, *, may: bool) -> bool:
        """Whether a definition counts from 0. All that reach one use must count alike."""
        definition = name, place
        (self.facts.shifted if may else self.facts.unshifted).add(definition)
        return definition not in self.facts.unshifted

    def wanted(self, name: str, place: Hashable) -> Kind | None:
        return self.facts.kinds.get((name, place))

    def define(self, name: str, place: Hashable, kind: Kind) -> Kind:
        """Return the kind that the value must be given as."""
        definition, kinds = (name, place), self.facts.kinds
        if self.around and place != PARAMETER and self.is_shared(name):
            return self.use(name, kind).kind
        self.facts.replaced |= self.current(name)
        kinds[definition] = kinds.get(definition, kind) | kind
        self.reaching = self.reaching | {name: frozenset({definition})}
        return kinds[definition]

    def write_into(self, name: str) -> None:
        if self.around and self.is_shared(name):
            self.around.facts.written |= self.around.definitions_of(name)
        self.facts.written |= self.current(name)

    def needs_a_copy(self, name: str, place: Hashable, value: Code) -> bool:
        """Whether a write to this variable, or to what the value views, would show in both."""
        written = self.facts.written
        former = self.definitions_of(name) - {(name, PARAMETER)}
        others = value.shares - former
        if (name, place) not in written:
            return not written.isdisjoint(others - {(name, PARAMETER)})
        written |= value.shares - others  # It takes over their memory.
        return bool(others)


def _order(definition: Definition) -> int:
    return int(getattr(definition[1], "start", -1))
