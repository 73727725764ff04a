"""How the sizes in captured calls are tied to each other and to whole-number arguments."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.inputs.captured.flatten import Leaf
from pyoctave_ml.harness.inputs.captured.structure import patterns_of, spatial_axes
from pyoctave_ml.harness.inputs.code_facts import CodeFacts
from pyoctave_ml.harness.inputs.sizes import ONE, Formula, Size, constant, named
from pyoctave_ml.runtime.protocol.values import Array
from pyoctave_ml.syntax.uses import Use

Slot = tuple[int, int]  # A leaf, and one of its axes.
Seen = tuple[int, ...]  # A value in each call.
Layouts = Mapping[str, Sequence[tuple[Formula, ...]]]  # By argument, the matrices unrolled in it.

_ROUND_SIZES = (2, 3, 4, 5, 8, 10, 16, 20)
SMALL_SIZE = 6  # Up to here, a size may be that of a space, or equal to a count by chance.


class _Relation(NamedTuple):
    """The product of some sizes, plus an offset."""

    factors: tuple[str, ...]
    offset: int = 0

    def formula(self) -> Formula:
        formula = named(self.factors[0])
        for factor in self.factors[1:]:
            formula = formula.combine("*", named(factor))
        return formula.combine("+", constant(self.offset)) if self.offset else formula


def is_option(leaf: Leaf, facts: CodeFacts) -> bool:
    """Whether a whole scalar picks a behaviour, so that only its captured values are valid."""
    values = set(leaf.numbers.tolist())
    by_code = facts.choices(leaf.name) is not None
    return by_code or values in ({0}, {0, 1}, {-1, 1}) or leaf.samples[0].dtype == bool


class SizeRelations:
    """Sizes that were equal in every call, or one apart, or a product of two others, are linked."""

    def __init__(self, leaves: Sequence[Leaf], facts: CodeFacts, layouts: Layouts) -> None:
        self.leaves, self.marks = leaves, facts.numbers
        self.patterns = [patterns_of(leaf) for leaf in leaves]
        self.laid_out = {
            k: length
            for k, leaf in enumerate(leaves)
            if leaf.is_vector and (length := _laid_out(leaf, leaves, layouts.get(leaf.name, ())))
        }
        self.seen: dict[str, Seen] = {}
        self.slots: dict[Slot, _Relation] = {}
        self.scalars: dict[int, _Relation] = {}
        self.dimensions: list[str] = []
        counts = {
            k: tuple(int(number) for number in leaf.numbers)
            for k, leaf in enumerate(leaves)
            if leaf.is_scalar and leaf.is_whole and leaf.samples[0].dtype == float
            if not is_option(leaf, facts) and np.abs(leaf.numbers).max() < 2**40
        }
        self.seen = {f"k{k}": seen for k, seen in counts.items()}
        lengths = {
            (k, axis): tuple(array.shape[axis] for array in leaf.arrays)
            for k, leaf in enumerate(leaves)
            for axis, length in enumerate(leaf.arrays[0].shape if leaf.arrays else ())
            if length > 1 and k not in self.laid_out
        }
        # The size of a space never varies, so nothing else is tied to it, as three joints would be.
        spatial = {
            (k, axis) for k, axis in lengths if axis in spatial_axes(leaves[k], self.patterns[k])
        }
        for slot, seen in sorted(lengths.items(), key=lambda item: (item[0] in spatial, item[1])):
            alike = [other for other in self.slots if (other in spatial) == (slot in spatial)]
            equal = [self.slots[other] for other in alike if lengths[other] == seen]
            relation = equal[0] if equal else None if slot in spatial else self._explain(slot, seen)
            self.slots[slot] = relation or self._new_dimension(seen)
        self._spaces = {name for slot in spatial for name in self.slots[slot].factors}
        self._subscripts = {f"k{k}" for k in counts if facts.has_use(leaves[k].name, Use.SUBSCRIPT)}
        factors = {name for relation in self.slots.values() for name in relation.factors}
        for k, seen in counts.items():
            self.scalars[k] = _Relation((f"k{k}",))
            uses = facts.usage(leaves[k].name).uses
            is_no_chance = len(set(seen)) > 1 or seen[0] > SMALL_SIZE
            states_a_size = is_no_chance or Use.SIZE in uses or not uses
            equal = [self.slots[s] for s in lengths if lengths[s] == seen and s not in spatial]
            if equal and states_a_size and f"k{k}" not in factors:
                self.scalars[k] = equal[0]
                del self.seen[f"k{k}"]

    def _explain(self, slot: Slot, seen: Seen) -> _Relation | None:
        own = {
            name
            for (k, _), relation in self.slots.items()
            if k == slot[0]
            for name in relation.factors
        }
        for name in self.dimensions:
            if name not in own and seen == tuple(n + 1 for n in self.seen[name]):
                return _Relation((name,), 1)
        for a, b in combinations_with_replacement(self.seen, 2):
            pairs = list(zip(self.seen[a], self.seen[b], strict=True))
            is_product = seen == tuple(x * y for x, y in pairs) and min(map(min, pairs)) > 1
            if is_product and self.leaves[slot[0]].is_vector:
                return _Relation((a, b))
        return None

    def _new_dimension(self, seen: Seen) -> _Relation:
        name = f"n{len(self.dimensions)}"
        self.dimensions.append(name)
        self.seen[name] = seen
        return _Relation((name,))

    def coincidences(self) -> Iterator[frozenset[Slot]]:
        """Yield sets of slots that may be linked by chance. Their size never changed, and it is
        small, or the two were one apart, or they are the sides of a square."""
        for slot, relation in self.slots.items():
            if len(relation.factors) > 1:
                yield frozenset([slot])
        for name in self.dimensions:
            linked = [slot for slot, relation in self.slots.items() if relation.factors == (name,)]
            if len(set(self.seen[name])) > 1 or len(linked) > 5:
                continue
            for count in range(1, len(linked)):
                for slots in map(frozenset, combinations(linked[1:], count)):
                    splits = {k for k, _ in slots} & {k for k, _ in set(linked) - slots}
                    if (
                        splits
                        or self.seen[name][0] <= 3
                        or all(self.slots[s].offset for s in slots)
                    ):
                        yield slots

    def is_lone_vector(self, k: int) -> bool:
        """Whether leaf k is a vector whose length is tied to no matrix."""
        own = {
            name for (at, _), relation in self.slots.items() if at == k for name in relation.factors
        }
        tied = [at for (at, _), relation in self.slots.items() if own & {*relation.factors}]
        return bool(tied) and all(self.leaves[at].is_vector for at in tied)

    def bound(self, k: int, parts: Sequence[Array] = ()) -> tuple[Formula, bool] | None:
        """The tightest size that leaf k's values never passed, and whether they reached it.

        With `parts`, one for each call, only those of its values count.
        """
        tops = [int(array.real.max()) for array in parts or self.leaves[k].arrays]
        relations = [relation for slot, relation in self.slots.items() if slot[0] != k]
        options = []
        for relation in [*self.scalars.values(), *relations]:
            sizes = [
                relation.formula()({n: s[c] for n, s in self.seen.items()})
                for c in range(len(tops))
            ]
            if all(top <= size for top, size in zip(tops, sizes, strict=True)):
                options.append((sum(sizes) - sum(tops), relation))
        if not options:
            return None
        slack, relation = min(options, key=lambda option: option[0])
        return relation.formula(), slack == 0

    def shape(self, k: int, freed: Collection[frozenset[Slot]]) -> tuple[Formula, ...]:
        def formula(slot: Slot) -> Formula:
            names = [_freed_name(slots) for slots in freed if slot in slots]
            relation = self.slots[slot]
            return (relation._replace(factors=(names[0],)) if names else relation).formula()

        if k in self.laid_out:
            length = self.laid_out[k].with_names(self._declarable(freed))
            return (length, ONE) if len(self.leaves[k].arrays[0]) > 1 else (ONE, length)
        axes = range(self.leaves[k].arrays[0].ndim)
        return tuple(formula((k, axis)) if (k, axis) in self.slots else ONE for axis in axes)

    def _declarable(self, freed: Collection[frozenset[Slot]]) -> dict[str, Formula]:
        """What each name in a layout stands for."""
        meanings = {name: constant(size) for name, size in _stated(self.leaves, 0).items()}
        for k, leaf in enumerate(self.leaves):
            if k in self.scalars:
                meanings[leaf.name] = self.scalars[k].formula()
            elif leaf.arrays and k not in self.laid_out:
                rows, columns, *_ = self.shape(k, freed)
                meanings |= {f"{leaf.name}_rows": rows, f"{leaf.name}_columns": columns}
        return meanings

    def sizes(
        self,
        freed: Collection[frozenset[Slot]],
        fixed: Mapping[str, int],
        unbounded: Collection[int],
    ) -> list[Size]:
        """Dimensions first, since they bound the counts."""
        sizes = []
        for name in self.dimensions:
            slots = [slot for slot, relation in self.slots.items() if name in relation.factors]
            sizes.append(self._dimension(name, slots, max(self.seen[name])))
        sizes += [self._dimension(_freed_name(slots), slots, 8) for slots in freed]
        sizes += [
            self._count(f"k{k}", k in unbounded) for k in self.scalars if f"k{k}" in self.seen
        ]
        return [
            Size(s.name, constant(fixed[s.name]), constant(fixed[s.name])) if s.name in fixed else s
            for s in sizes
        ]

    def _dimension(self, name: str, slots: Collection[Slot], largest: int) -> Size:
        # A matrix may shrink to one row. A vector of one element would be a scalar, though, and
        # what is inside a struct or a cell reaches a port by its shape alone.
        own = [self.leaves[k] for k, _ in slots]
        low = 2 if all(each.is_vector for each in own) or any(e.is_nested for e in own) else 1
        high = min(max(largest + 2, 9), 20)
        return Size(name, constant(low), constant(high), _ROUND_SIZES if high == 20 else ())

    def _count(self, name: str, unbounded: bool) -> Size:
        seen = self.seen[name]
        least, most = min(seen), max(seen)
        low = least - 2 if least < 0 else min(least, 2) if least <= 12 else least // 2
        # A large number is more likely an amount than a count, and may have thresholds to pass.
        marks = [int(mark) for mark in self.marks if least > 12 and least / 10 <= mark <= 10 * most]
        low = min([low, *(mark // 2 for mark in marks)])
        high = max(top + max(3, abs(top) // 2) for top in (most, *marks))
        high = min(high, 100) if 10 <= most <= 100 else high  # It may be a percentage.
        above = [
            dimension
            for dimension in self.dimensions
            if dimension not in self._spaces or name in self._subscripts
            if all(0 <= k <= n for k, n in zip(seen, self.seen[dimension], strict=True))
        ]
        if unbounded:
            return Size(name, constant(low), constant(max(high, 20)))
        if not above:  # Round numbers are the ones that divide into exact halves.
            round_ones = range(5, min(high, 100) + 1, 5) if not any(k % 5 for k in seen) else ()
            return Size(
                name,
                constant(low),
                constant(high),
                (*seen, *marks, *(k for k in round_ones if k >= low)),
            )
        limit = min(above, key=self.seen.__getitem__)
        gap = int(all(k < n for k, n in zip(seen, self.seen[limit], strict=True)))
        # The texts are as near as a spec can come, since it has no `min`.
        text = f"{limit}-1" if gap else limit
        bounded = Formula(text, frozenset([limit]), lambda sizes: min(high, sizes[limit] - gap))
        lowest = Formula(
            str(min(low, 1)), bounded.names, lambda sizes: min(low, 2, max(bounded(sizes), 1))
        )
        return Size(name, lowest, bounded)


def _stated(leaves: Sequence[Leaf], call: int) -> dict[str, int]:
    """The sizes that a layout may name, as they were in one call."""
    sizes: dict[str, int] = {}
    for leaf in (leaf for leaf in leaves if leaf.arrays):
        array = leaf.arrays[call]
        sizes |= {f"{leaf.name}_rows": len(array), f"{leaf.name}_columns": array.shape[1]}
        if leaf.is_scalar and leaf.is_whole:
            sizes[leaf.name] = int(array.real.item())
    return sizes


def _laid_out(
    vector: Leaf, leaves: Sequence[Leaf], blocks: Sequence[tuple[Formula, ...]]
) -> Formula | None:
    """The length that a layout gives a vector, if the vector had it in every call."""
    if not blocks:
        return None
    areas = [reduce(lambda a, b: a.combine("*", b), block) for block in blocks]
    length = reduce(lambda a, b: a.combine("+", b), areas)
    for call, array in enumerate(vector.arrays):
        sizes = _stated(leaves, call)
        if not length.names <= sizes.keys() or length(sizes) != array.size:
            return None
    return length


def _freed_name(slots: frozenset[Slot]) -> str:
    return "free{}_{}".format(*min(slots))
