"""Varying captured calls as far as the reference shows to be valid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.inputs.captured import likeness
from pyoctave_ml.harness.inputs.captured.habits import Habits
from pyoctave_ml.harness.inputs.captured.leaves import Group, group_calls
from pyoctave_ml.harness.inputs.captured.links import Links, Slot
from pyoctave_ml.harness.inputs.cases import FEWER_ARGUMENTS, NEW_SIGNS, NOT_SQUARE, Case, bulk
from pyoctave_ml.harness.inputs.clues import Clues
from pyoctave_ml.harness.inputs.dice import Dice, Flavour
from pyoctave_ml.harness.inputs.patterns import NEED_SQUARE
from pyoctave_ml.harness.inputs.sizes import Size, constant
from pyoctave_ml.harness.inputs.spec import Drawn, Spec
from pyoctave_ml.worker import calls as roles
from pyoctave_ml.worker.outcomes import Outcome, Status
from pyoctave_ml.worker.signature import Signature
from pyoctave_ml.worker.values import Arguments, Value, is_numeric, leaves
from pyoctave_ml.worker.wire import pack

MAX_SAMPLE, MAX_GROUPS, PROBES = 24, 12, 16
_SAMPLE_ELEMENTS, _SMALL_CALL = 200_000, 3000

Ask = Callable[[Sequence[Case]], list[Outcome]]


class Varied(NamedTuple):
    """`roles` are those that the arguments have in every case, and `doubt` is for `Live`."""

    inputs: Drawn
    roles: str
    doubt: Callable[[Case, Arguments], str]


def sample_of(calls: Sequence[Arguments]) -> list[Arguments]:
    """The calls that variation learns from: one of each shape first, then calls from all along."""
    first_of_shape: dict[str, int] = {}
    for place, call in enumerate(calls):
        shapes = [np.shape(leaf) for value in call for leaf in leaves(value)]
        first_of_shape.setdefault(repr(shapes), place)
    spread = np.linspace(0, len(calls) - 1, MAX_SAMPLE).round().astype(int).tolist()
    sample: list[Arguments] = []
    elements = 0
    for place in list(dict.fromkeys([*first_of_shape.values(), *spread]))[:MAX_SAMPLE]:
        if not sample or elements + bulk(calls[place]) <= _SAMPLE_ELEMENTS:
            sample.append(calls[place])
            elements += bulk(calls[place])
    return sample


def as_made(call: Arguments, usual_roles: str) -> Case:
    """A script's call as a case. An argument keeps its usual role if its shape allows."""

    def role(value: Value, usual: str) -> str:
        shape = np.shape(value) if is_numeric(value) else None
        if usual in (roles.SCALAR, roles.COUNT):
            return usual if shape == (1, 1) else roles.BY_SHAPE
        if usual in (roles.VECTOR, roles.LABEL_VECTOR, roles.WHOLE_VECTOR):
            return usual if shape and len(shape) == 2 and 1 in shape else roles.BY_SHAPE
        return usual

    own = map(role, call, usual_roles.ljust(len(call), roles.BY_SHAPE))
    return Case(call, "".join(own), captured=True)


def vary(calls: Sequence[Arguments], signature: Signature, ask: Ask, probe: Ask) -> Varied:
    """`ask` runs the reference, and `probe` does so with little patience."""
    outcomes = ask([Case(call, roles.BY_SHAPE * len(call)) for call in calls])
    valid = [c for c, o in zip(calls, outcomes, strict=True) if o.status is Status.RETURNED]
    habits = Habits([o.outputs for o in outcomes if o.status is Status.RETURNED])
    clues = Clues(signature)
    if clues.has_defaults:  # A port may get them wrong.
        shorter = [valid[0][:count] for count in range(1, min(map(len, calls)))] if valid else []
        tried = probe([Case(call, roles.BY_SHAPE * len(call)) for call in shorter])
        valid += [c for c, outcome in zip(shorter, tried, strict=True) if habits.is_usual(outcome)]
    specs: list[Spec] = []
    for group in group_calls(valid, signature.inputs)[:MAX_GROUPS]:
        specs += _Variation(group, clues, probe, habits).specs()
    widest = _widest_roles(specs, calls)
    specs = [replace(spec, roles=widest[: len(spec.roles)]) for spec in specs]
    fewest = min(map(len, calls))
    specs = [replace(s, edge=FEWER_ARGUMENTS) if len(s.roles) < fewest else s for s in specs]
    return Varied(Drawn(specs), widest, habits.doubt)


def _widest_roles(specs: Sequence[Spec], calls: Sequence[Arguments]) -> str:
    """An argument that is a matrix in one call is passed as one in all, and so on down."""
    widest = ""
    for place in range(max(map(len, calls))):
        seen = {spec.roles[place] for spec in specs if place < len(spec.roles)}
        options = "LWm" if seen & {*"LWm"} else "lwv" if seen & {*"lwv"} else "nns"
        kind = 2 if seen & {*"mvs"} else 1 if seen & {*"Ww"} else 0
        widest += roles.BY_SHAPE if not seen or roles.BY_SHAPE in seen else options[kind]
    return widest


@dataclass(frozen=True)
class _Plan:
    """The sizes that stay as they were, the links that are let go, each leaf's liberties, and how
    low counts may go."""

    fixed: dict[str, int] = field(default_factory=dict)
    freed: tuple[frozenset[Slot], ...] = ()
    taken: frozenset[tuple[int, str]] = frozenset()
    least: dict[str, int] = field(default_factory=dict)


class _Variation:
    def __init__(self, group: Group, clues: Clues, probe: Ask, habits: Habits) -> None:
        self.group, self.clues, self.probe, self.habits = group, clues, probe, habits
        self.links = Links(group.leaves, clues.numbers)
        self.captured = {name: seen[0] for name, seen in self.links.seen.items()}

    def specs(self) -> list[Spec]:
        cautious = _Plan(self.fixed_sizes())
        bold = replace(cautious, least=self.least_counts(cautious))
        for k in range(len(self.group.leaves)):
            for liberty in likeness.liberties(k, self.links, self.clues):
                wider = replace(bold, taken=bold.taken | {(k, liberty)})
                bold = wider if self.tolerates(wider, bold, liberty) else bold
        unlinked = bold
        for slots in self.links.doubtful():
            wider = replace(unlinked, freed=(*unlinked.freed, slots))
            if self.may_free(slots, unlinked) and self.tolerates(wider, unlinked):
                unlinked = wider
        unsigned = replace(bold, taken=frozenset(t for t in bold.taken if t[1] != likeness.SIGNED))
        plans = [cautious, unsigned, bold, bold, unlinked]
        if bulk(self.group.calls[0]) <= _SMALL_CALL:
            plans.append(replace(bold, fixed=self.captured))
        return [self.spec(plan) for plan in plans]

    def fixed_sizes(self) -> dict[str, int]:
        """A size is part of the function's meaning if the reference mostly fails at others, or if
        it is small and one less is too few, as with points in the plane."""
        fixed = {
            name: self.captured[name]
            for (k, axis), link in self.links.slots.items()
            for name in link.factors
            if axis == 1 and likeness.mixed_columns(self.group.leaves[k])
        }
        others = {name: min(size, 24) for name, size in self.captured.items()}
        if self.successes(_Plan(others | fixed)) < PROBES / 2:
            others = self.captured
        usual = self.successes(_Plan(others | fixed))
        for name in [name for name in self.links.dimensions if name not in fixed]:
            size, rest = self.captured[name], {n: s for n, s in others.items() if n != name}
            counts = {n: s for n, s in rest.items() if n in self.links.dimensions}
            varied = max(self.successes(_Plan(plan | fixed)) for plan in (rest, counts))
            is_small = size <= 4 and len(set(self.links.seen[name])) == 1
            if varied < usual / 3 or (is_small and not self.answers(counts | {name: size - 1})):
                fixed[name] = size
        return fixed

    def least_counts(self, plan: _Plan) -> dict[str, int]:
        """A small count may drop to 1, and an offset to 0, if the reference still has an answer."""
        least = {}
        for k in self.links.scalars:
            name, is_offset = f"k{k}", self.clues.is_offset(self.group.leaves[k].name)
            is_small = name in self.captured and 0 < min(self.links.seen[name]) <= 12
            for count in (1, 0)[: is_small * (1 + is_offset)]:
                outcomes = self.run(
                    replace(plan, fixed=plan.fixed | {name: count}), Flavour.ORDINARY
                )
                if not all(self.habits.is_usual(o, may_be_empty=False) for o in outcomes):
                    break
                least[name] = count
        return least

    def may_free(self, slots: frozenset[Slot], plan: _Plan) -> bool:
        names = {name for slot in slots for name in self.links.slots[slot].factors}
        if names & plan.fixed.keys() or any(slots & other for other in plan.freed):
            return False
        arguments = self.spec(replace(plan, freed=(*plan.freed, slots))).arguments
        square = NEED_SQUARE | {"upper", "lower", "tridiagonal", "orthonormal"}
        return not any(square & {*a.patterns} and len(set(a.shape)) > 1 for a in arguments)

    def tolerates(self, wider: _Plan, plan: _Plan, liberty: str = "") -> bool:
        flavour = Flavour.ZEROS if liberty == likeness.ZEROS else Flavour.ORDINARY
        if self.successes(wider, flavour) < max(self.successes(plan, flavour) - 1, PROBES // 4):
            return False
        k = max(wider.taken - plan.taken, default=(0, ""))[0]
        is_signed_scalar = liberty == likeness.SIGNED and self.group.leaves[k].is_scalar
        if liberty == likeness.FREE_TEXT or is_signed_scalar:
            return self.matters(wider, k)
        return True

    def matters(self, plan: _Plan, k: int) -> bool:
        """Whether new values of leaf k give new results. A name that picks a method, or a negative
        count, only leads to the same branch every time."""
        spec, dice = self.spec(plan), Dice(1)
        model = [leaf.samples[0] for leaf in self.group.leaves]
        values = [spec.draw(dice, Flavour.NEGATIVE).recipe.values[k] for _ in range(PROBES)]
        calls = [
            self.group.assemble(*model[:k], spec.arguments[k].finish(value), *model[k + 1 :])
            for value in values
        ]
        outcomes = self.probe([Case(call, spec.roles) for call in calls])
        return len({pack(o.outputs) for o in outcomes if o.status is Status.RETURNED}) > 1

    def answers(self, fixed: dict[str, int]) -> bool:
        return any(o.status is Status.RETURNED for o in self.run(_Plan(fixed), Flavour.ORDINARY))

    def successes(self, plan: _Plan, flavour: Flavour = Flavour.ORDINARY) -> int:
        return sum(map(self.habits.is_usual, self.run(plan, flavour)))

    def run(self, plan: _Plan, flavour: Flavour) -> list[Outcome]:
        spec, dice = self.spec(plan), Dice(0)
        first = spec.draw(dice, flavour)
        if bulk(first.arguments) > _SAMPLE_ELEMENTS:
            return self.probe([first]) * PROBES
        return self.probe([first, *(spec.draw(dice, flavour) for _ in range(PROBES - 1))])

    def spec(self, plan: _Plan) -> Spec:
        group, links = self.group, self.links
        unbounded = [k for k, liberty in plan.taken if liberty == likeness.EXCESS]
        sizes, arguments = links.sizes(plan.freed, plan.fixed, unbounded), []
        sizes = [
            replace(size, low=constant(plan.least[size.name]))
            if size.name in plan.least.keys() - plan.fixed.keys()
            else size
            for size in sizes
        ]
        for k, leaf in enumerate(group.leaves):
            taken = [liberty for place, liberty in plan.taken if place == k]
            shape = links.shape(k, plan.freed) if leaf.arrays else ()
            arguments.append(likeness.like(k, links, shape, taken, self.clues))
            if likeness.FREE_TEXT in taken:
                sizes.append(Size(f"text{k}", constant(2), constant(24)))
        plain = {leaf.place: a.role for leaf, a in zip(group.leaves, arguments, strict=True)}
        own_roles = "".join(
            plain[place] if leaves(value) and leaves(value)[0] is value else roles.BY_SHAPE
            for place, value in enumerate(group.calls[0])
        )
        was_square = any(
            links.slots.get((k, 0)) == links.slots.get((k, 1))
            for slots in plan.freed
            for k, _ in slots
        )
        is_signed = any(liberty == likeness.SIGNED for _, liberty in plan.taken)
        return Spec(
            tuple(arguments),
            tuple(sizes),
            accepts=self.acceptance(plan),
            assemble=group.assemble,
            roles=own_roles,
            edge=NOT_SQUARE if was_square else NEW_SIGNS if is_signed else "",
        )

    def acceptance(self, plan: _Plan) -> Callable[[list[Value]], bool]:
        """Neighbouring scalars keep their order, as a low and a high must. A vector that was the
        longer of two stays no shorter, as a signal beside its kernel. Text is not blank."""
        all_leaves = self.group.leaves
        scalars = [
            (a, b)
            for neighbours in pairwise(range(len(all_leaves)))
            for a, b in permutations(neighbours)
            if all(
                all_leaves[k].is_scalar and all_leaves[k].arrays[0].dtype == float for k in (a, b)
            )
            if (all_leaves[a].numbers < all_leaves[b].numbers).all()
            if all_leaves[a].is_whole or plan.least.get(f"k{b}") != 0
        ]
        vectors = [
            (a, b)
            for a, b in permutations(filter(self.links.is_lone_vector, range(len(all_leaves))), 2)
            if all(map(lambda x, y: x.size < y.size, all_leaves[a].arrays, all_leaves[b].arrays))
        ]
        texts = [k for k, liberty in plan.taken if liberty == likeness.FREE_TEXT]
        return lambda values: (
            all(values[a] < values[b] for a, b in scalars)
            and all(values[a].size <= values[b].size for a, b in vectors)
            and all((values[k] != ord(" ")).any() for k in texts)
        )
