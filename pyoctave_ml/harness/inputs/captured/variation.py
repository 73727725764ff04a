"""Varying captured calls as far as the reference shows to be valid."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.compare.nudging import has_tied_directions
from pyoctave_ml.harness.inputs.captured.flatten import Group, group_calls, is_leaf
from pyoctave_ml.harness.inputs.captured.infer_domain import (
    Liberty,
    column_domains,
    fractions,
    liberties,
    like,
)
from pyoctave_ml.harness.inputs.captured.output_profile import OutputProfile
from pyoctave_ml.harness.inputs.captured.rank import has_full_rank, needs_full_rank
from pyoctave_ml.harness.inputs.captured.size_relations import (
    SMALL_SIZE,
    Layouts,
    SizeRelations,
    Slot,
)
from pyoctave_ml.harness.inputs.captured.structure import (
    by_geometry,
    is_singular,
    is_singular_by_rounding,
    spatial_axes,
)
from pyoctave_ml.harness.inputs.captured.systems import other_systems
from pyoctave_ml.harness.inputs.captured.widening import widened
from pyoctave_ml.harness.inputs.cases import Case, bulk
from pyoctave_ml.harness.inputs.code_facts import CodeFacts
from pyoctave_ml.harness.inputs.handles.bending import bent
from pyoctave_ml.harness.inputs.patterns import NEED_SQUARE
from pyoctave_ml.harness.inputs.rng import Rng, ValueEdge
from pyoctave_ml.harness.inputs.sizes import Size, constant
from pyoctave_ml.harness.inputs.spec import Argument, Drawn, Recipe, Spec
from pyoctave_ml.harness.reasons import Discard, Edge
from pyoctave_ml.runtime.protocol.outcomes import CallStatus, Outcome
from pyoctave_ml.runtime.protocol.roles import (
    MATRICES,
    SCALARS,
    VECTORS,
    WHOLES,
    Role,
    Roles,
    by_shape,
)
from pyoctave_ml.runtime.protocol.values import (
    Arguments,
    Handle,
    Value,
    handles_in,
    is_numeric,
    leaves,
    with_handles,
)
from pyoctave_ml.runtime.protocol.wire import pack

MAX_SAMPLE, MAX_GROUPS = 24, 12
_PROBES, _FEW_PROBES = 16, 4
_SAMPLE_ELEMENTS, _SMALL_CALL = 200_000, 3000

Ask = Callable[[Sequence[Case]], list[Outcome]]


class Varied(NamedTuple):
    """`roles` are those that the arguments have in every case, and `discard` is for `Live`.

    `originals` are some of the script's calls as the inputs would draw them.
    """

    inputs: Drawn
    roles: Roles
    discard: Callable[[Case, Arguments], Discard | None]
    originals: Sequence[Case]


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


def as_made(call: Arguments, usual_roles: Roles) -> Case:
    """A script's call as a case. An argument keeps its usual role if its shape allows."""

    def role(value: Value, usual: Role) -> Role:
        shape = value.shape if is_numeric(value) else ()
        is_misfit = (usual in SCALARS and shape != (1, 1)) or (
            usual in VECTORS and not (len(shape) == 2 and 1 in shape)
        )
        return Role.BY_SHAPE if is_misfit else usual

    return Case(call, tuple(map(role, call, usual_roles + by_shape(len(call)))), captured=True)


def vary(
    calls: Sequence[Arguments],
    facts: CodeFacts,
    ask: Ask,
    probe: Ask,
    layouts: Layouts,
    is_long: Callable[[Case], bool] = lambda case: False,
) -> Varied:
    """`ask` runs the reference, and `probe` does so with little patience. If a small call
    `is_long`, its variations will be too, so fewer of them are tried."""
    named = (pair for call in calls for pair in zip(facts.signature.inputs, call, strict=False))
    facts = replace(facts, handles={name for name, value in named if isinstance(value, Handle)})
    outcomes = ask([Case(call, by_shape(len(call))) for call in calls])
    valid = [c for c, o in zip(calls, outcomes, strict=True) if o.status is CallStatus.RETURNED]
    answers = [o.outputs for o in outcomes if o.status is CallStatus.RETURNED]
    profile = OutputProfile(answers, writes_infinity=facts.writes_infinity)
    if facts.has_defaults:  # A port may get them wrong.
        shorter = [valid[0][:count] for count in range(1, min(map(len, calls)))] if valid else []
        tried = probe([Case(call, by_shape(len(call))) for call in shorter])
        valid += [c for c, outcome in zip(shorter, tried, strict=True) if profile.is_usual(outcome)]
    small = [Case(call, by_shape(len(call))) for call in valid if bulk(call) <= _SMALL_CALL]
    probes = _FEW_PROBES if small and is_long(small[0]) else _PROBES
    specs: list[Spec] = []
    originals: list[Recipe] = []
    roles: dict[int, set[Role]] = defaultdict(set)
    names = facts.signature.inputs
    groups = [part for group in group_calls(valid, names) for part in by_geometry(group, names)]
    for group in groups[:MAX_GROUPS]:
        variation = _Variation(group, facts, probe, profile, layouts, probes)
        specs += (own := variation.specs())
        originals.append(variation.original(own[0]))
        for spec in own:
            for place, value in enumerate(group.calls[0]):
                if not (is_numeric(value) and value.shape == (0, 0)):  # `[]` fits any role.
                    roles[place].add(spec.roles[place])
    widest = tuple(_widest_role(roles[place]) for place in range(max(map(len, calls))))
    fewest = min(map(len, calls))

    def among_the_rest(spec: Spec) -> Spec:
        edge = Edge.FEWER_ARGUMENTS if len(spec.roles) < fewest else spec.edge
        return replace(spec, roles=widest[: len(spec.roles)], edge=edge)

    made = [
        among_the_rest(spec).case(sizes, values, "")
        for spec, sizes, values in originals
        if len(spec.roles) >= fewest and bulk(tuple(values)) <= _SMALL_CALL
    ]
    specs = list(map(among_the_rest, specs))
    for call, edge in widened(valid, facts, partial(_is_usual, probe, profile)):
        (group,) = group_calls([call], names)
        variation = _Variation(group, facts, probe, profile, layouts, probes)
        specs.append(replace(variation.spec(_Plan(variation.fixed_sizes())), edge=edge))
    return Varied(Drawn(specs), widest, profile.discard, made)


def _is_usual(probe: Ask, profile: OutputProfile, call: Arguments) -> bool:
    return profile.is_usual(*probe([Case(call, by_shape(len(call)))]), may_be_empty=False)


def _widest_role(seen: set[Role]) -> Role:
    """An argument that is a matrix in one call is passed as one in all, and so on down."""
    if not seen or Role.BY_SHAPE in seen:
        return Role.BY_SHAPE
    labels, whole, real = Role.COUNT, Role.COUNT, Role.SCALAR
    if seen.intersection(MATRICES):
        labels, whole, real = Role.LABEL_MATRIX, Role.WHOLE_MATRIX, Role.MATRIX
    elif seen.intersection(VECTORS):
        labels, whole, real = Role.LABEL_VECTOR, Role.WHOLE_VECTOR, Role.VECTOR
    if seen & {Role.MATRIX, Role.VECTOR, Role.SCALAR}:
        return real
    return whole if seen.intersection(WHOLES) else labels


@dataclass(frozen=True)
class _Plan:
    """The sizes that stay as they were, the relations that are let go, each leaf's liberties, and
    how low counts may go."""

    fixed: dict[str, int] = field(default_factory=dict)
    freed: tuple[frozenset[Slot], ...] = ()
    taken: frozenset[tuple[int, Liberty]] = frozenset()
    least: dict[str, int] = field(default_factory=dict)


class _Variation:
    def __init__(
        self,
        group: Group,
        facts: CodeFacts,
        probe: Ask,
        profile: OutputProfile,
        layouts: Layouts,
        probes: int,
    ) -> None:
        self.probes, self.by_chance = probes, probes // _PROBES  # So many may fail for no reason.
        self.group, self.facts, self.probe, self.profile = group, facts, probe, profile
        self.relations = SizeRelations(group.leaves, facts, layouts)
        self.captured = {name: seen[0] for name, seen in self.relations.seen.items()}
        self.is_large = bulk(group.calls[0]) > _SMALL_CALL
        places = () if facts.asks_for_a_rank else range(len(group.leaves))
        self.tall = [k for k in places if needs_full_rank(group, k, probe, probes)]
        self._tried: list[tuple[_Plan, ValueEdge, list[Outcome]]] = []

    def specs(self) -> list[Spec]:
        cautious = _Plan(self.fixed_sizes())
        bold = replace(cautious, least=self.least_counts(cautious))
        for k in range(len(self.group.leaves)):
            for liberty in liberties(k, self.relations, self.facts):
                wider = replace(bold, taken=bold.taken | {(k, liberty)})
                bold = wider if self.tolerates(wider, bold, liberty) else bold
        unlinked = bold
        for slots in self.relations.coincidences():
            wider = replace(unlinked, freed=(*unlinked.freed, slots))
            if self.may_free(slots, unlinked) and self.tolerates(wider, unlinked):
                unlinked = wider
        unsigned = replace(bold, taken=frozenset(t for t in bold.taken if t[1] != Liberty.SIGNED))
        plans = [cautious, unsigned, bold, bold, unlinked]
        if not self.is_large:
            plans.append(replace(bold, fixed=self.captured))
        specs = [self.spec(plan) for plan in plans]
        if (fractional := self.with_fractions(bold)) != bold:
            # The port still gets whole numbers as it did.
            specs.append(replace(self.spec(fractional), roles=specs[2].roles, edge=Edge.FRACTIONS))
        if any(handle.usage.is_elementwise for handle in handles_in(self.group.calls[0])):
            specs += [replace(specs[1], assemble=self.assemble_bent, edge=Edge.BENT)] * 2
        for system in other_systems(specs[2], self.group, self.facts):
            if (
                sum(map(self.profile.is_usual, self._probed(system, ValueEdge.ORDINARY)))
                > self.probes / 2
            ):
                specs += [system] * 2
        return specs

    def original(self, spec: Spec) -> Recipe:
        """The first call, in the terms of a spec that takes no liberties."""
        values = [
            leaf.samples[0] if argument.options else leaf.arrays[0]
            for leaf, argument in zip(self.group.leaves, spec.arguments, strict=True)
        ]
        return Recipe(spec, {size.name: self.captured[size.name] for size in spec.sizes}, values)

    def with_fractions(self, plan: _Plan) -> _Plan:
        places = range(len(self.group.leaves))
        allowed = {k: own for k in places if (own := fractions(k, self.relations, self.facts))}
        taken = {
            (k, liberty)
            for k, liberty in allowed.items()
            if liberty != Liberty.WEIGHTS or self.ignores_weights(plan, k)
        }
        wider = replace(plan, taken=plan.taken | taken)
        if not taken or self.tolerates(wider, plan):
            return wider
        for each in sorted(taken):  # One of them is a count after all.
            wider = replace(plan, taken=plan.taken | {each})
            plan = wider if self.tolerates(wider, plan) else plan
        return plan

    def assemble_bent(self, *values: Value) -> Arguments:
        numbers = itertools.count()
        return with_handles(self.group.assemble(*values), lambda f: bent(f, next(numbers)))

    def fixed_sizes(self) -> dict[str, int]:
        """A size is part of the function's meaning if the reference mostly fails at others, or if
        it is small and one less is too few, as with points in the plane."""
        fixed = {
            name: self.captured[name]
            for (k, axis), relation in self.relations.slots.items()
            for name in relation.factors
            if axis in spatial_axes(self.group.leaves[k], self.relations.patterns[k])
            or (axis == 1 and column_domains(k, self.relations, self.facts))
        }
        others = self.working_sizes(fixed)
        usual = self.successes(_Plan(others | fixed))
        for name in [name for name in self.relations.dimensions if name not in fixed]:
            size, rest = self.captured[name], {n: s for n, s in others.items() if n != name}
            counts = {n: s for n, s in rest.items() if n in self.relations.dimensions}
            varied = max(self.successes(_Plan(plan | fixed)) for plan in (rest, counts))
            is_small = size <= SMALL_SIZE and len(set(self.relations.seen[name])) == 1
            if varied < usual / 3 or (is_small and self.is_least(counts, name)):
                fixed[name] = others[name] if self.is_large else size
        return fixed

    def working_sizes(self, fixed: dict[str, int]) -> dict[str, int]:
        """Small ones at which the reference mostly answers, or else the script's. Of a large call,
        which may be slow, the roots come first: they keep points many more than clusters."""
        options = [{name: min(size, 24) for name, size in self.captured.items()}]
        if self.is_large:
            roots = {name: math.isqrt(abs(size)) + 2 for name, size in self.captured.items()}
            options.append({n: min(size, roots[n], 200) for n, size in self.captured.items()})
        working = (
            each for each in options if self.successes(_Plan(each | fixed)) >= self.probes / 2
        )
        return next(working, self.captured)

    def least_counts(self, plan: _Plan) -> dict[str, int]:
        """A small count may drop to 1, and an offset to 0, if the reference still has an answer."""
        least = {}
        for k in self.relations.scalars:
            name, is_offset = f"k{k}", self.facts.is_offset(self.group.leaves[k].name)
            is_small = name in self.captured and 0 < min(self.relations.seen[name]) <= 12
            if not is_small:
                continue
            for count in (1, 0) if is_offset else (1,):
                outcomes = self.run(
                    replace(plan, fixed=plan.fixed | {name: count}), ValueEdge.ORDINARY
                )
                if not all(self.profile.is_usual(o, may_be_empty=False) for o in outcomes):
                    break
                least[name] = count
        return least

    def may_free(self, slots: frozenset[Slot], plan: _Plan) -> bool:
        names = {name for slot in slots for name in self.relations.slots[slot].factors}
        if names & plan.fixed.keys() or any(slots & other for other in plan.freed):
            return False
        arguments = self.spec(replace(plan, freed=(*plan.freed, slots))).arguments
        square = NEED_SQUARE | {"upper", "lower", "tridiagonal", "orthonormal"}
        return not any(square & {*a.patterns} and len(set(a.shape[:2])) > 1 for a in arguments)

    def tolerates(self, wider: _Plan, plan: _Plan, liberty: Liberty | None = None) -> bool:
        value_edge = ValueEdge.ZEROS if liberty == Liberty.ZEROS else ValueEdge.ORDINARY
        if self.successes(wider, value_edge) < max(
            self.successes(plan, value_edge) - self.by_chance, self.probes // 4
        ):
            return False
        k = max(wider.taken - plan.taken, default=(0, None))[0]
        is_signed_scalar = liberty == Liberty.SIGNED and self.group.leaves[k].is_scalar
        if liberty == Liberty.FREE_TEXT or is_signed_scalar:
            return self.matters(wider, k)
        return True

    def ignores_weights(self, plan: _Plan, k: int) -> bool:
        """Whether only the places of leaf k's zeros count. Then weights are as valid as ones."""
        spec, rng = self.spec(replace(plan, taken=plan.taken | {(k, Liberty.WEIGHTS)})), Rng(1)
        weighted = [spec.draw(rng, ValueEdge.ORDINARY) for _ in range(self.probes)]
        binary = [
            spec.case(sizes, [*values[:k], np.sign(values[k]), *values[k + 1 :]], "")
            for _, sizes, values in (case.recipe for case in weighted)
        ]
        answers = [pack(outcome.outputs) for outcome in self.probe([*weighted, *binary])]
        return answers[: self.probes] == answers[self.probes :]

    def matters(self, plan: _Plan, k: int) -> bool:
        """Whether new values of leaf k give new results. A name that picks a method, or a negative
        count, only leads to the same branch every time."""
        spec, rng = self.spec(plan), Rng(1)
        model = [leaf.samples[0] for leaf in self.group.leaves]
        values = [spec.draw(rng, ValueEdge.NEGATIVE).recipe.values[k] for _ in range(self.probes)]
        calls = [
            self.group.assemble(*model[:k], spec.arguments[k].finish(value), *model[k + 1 :])
            for value in values
        ]
        outcomes = self.probe([Case(call, spec.roles) for call in calls])
        return len({pack(o.outputs) for o in outcomes if o.status is CallStatus.RETURNED}) > 1

    def is_least(self, others: dict[str, int], name: str) -> bool:
        """Whether one less makes the reference fail, if only in one of its branches."""
        fewer, usual = (
            sum(
                outcome.status is CallStatus.RETURNED
                for outcome in self.run(_Plan(others | {name: size}), ValueEdge.ORDINARY)
            )
            for size in (self.captured[name] - 1, self.captured[name])
        )
        return not fewer or (usual == self.probes and fewer < usual - self.by_chance)

    def successes(self, plan: _Plan, value_edge: ValueEdge = ValueEdge.ORDINARY) -> int:
        return sum(map(self.profile.is_usual, self.run(plan, value_edge)))

    def run(self, plan: _Plan, value_edge: ValueEdge) -> list[Outcome]:
        """Each wider plan is compared with the one before, which has been run already."""
        for other, edge, outcomes in self._tried:
            if (other, edge) == (plan, value_edge):
                return outcomes
        self._tried.append(
            (plan, value_edge, outcomes := self._probed(self.spec(plan), value_edge))
        )
        return outcomes

    def _probed(self, spec: Spec, value_edge: ValueEdge) -> list[Outcome]:
        rng = Rng(0)
        first = spec.draw(rng, value_edge)
        if bulk(first.arguments) > _SAMPLE_ELEMENTS:
            return self.probe([first]) * self.probes
        return self.probe([first, *(spec.draw(rng, value_edge) for _ in range(self.probes - 1))])

    def spec(self, plan: _Plan) -> Spec:
        group, relations = self.group, self.relations
        unbounded = [k for k, liberty in plan.taken if liberty == Liberty.EXCESS]
        sizes, arguments = relations.sizes(plan.freed, plan.fixed, unbounded), []
        sizes = [
            replace(size, low=constant(plan.least[size.name]))
            if size.name in plan.least.keys() - plan.fixed.keys()
            else size
            for size in sizes
        ]
        for k, leaf in enumerate(group.leaves):
            taken = [liberty for place, liberty in plan.taken if place == k]
            shape = relations.shape(k, plan.freed) if leaf.arrays else ()
            arguments.append(like(k, relations, shape, taken, self.facts))
            if Liberty.FREE_TEXT in taken:
                sizes.append(Size(f"text{k}", constant(2), constant(24)))
        plain = {leaf.place: a.role for leaf, a in zip(group.leaves, arguments, strict=True)}
        own_roles = tuple(
            plain[place] if is_leaf(value) else Role.BY_SHAPE
            for place, value in enumerate(group.calls[0])
        )
        was_square = any(
            relations.slots.get((k, 0)) == relations.slots.get((k, 1))
            for slots in plan.freed
            for k, _ in slots
        )
        is_signed = any(liberty == Liberty.SIGNED for _, liberty in plan.taken)
        return Spec(
            tuple(arguments),
            tuple(sizes),
            accepts=self.acceptance(plan, arguments),
            assemble=None if group.is_flat else group.assemble,
            roles=own_roles,
            edge=Edge.NOT_SQUARE if was_square else Edge.NEW_SIGNS if is_signed else "",
        )

    def acceptance(
        self, plan: _Plan, arguments: Sequence[Argument]
    ) -> Callable[[list[Value]], bool]:
        """Neighbouring scalars keep their order, as a low and a high must. A vector that was the
        longer of two stays no shorter, as a signal beside its kernel. Text is not blank, and
        rounding does not decide the sign of a determinant, the vectors of a decomposition, or
        whether a tall matrix can be factorised."""
        all_leaves = self.group.leaves
        scalars = [
            (a, b)
            for neighbours in pairwise(range(len(all_leaves)))
            for a, b in permutations(neighbours)
            if all(
                all_leaves[k].is_scalar and all_leaves[k].arrays[0].dtype == float for k in (a, b)
            )
            if (all_leaves[a].numbers < all_leaves[b].numbers).all()
            if all(self.facts.choices(all_leaves[k].name) is None for k in (a, b))  # No options.
            if all_leaves[a].is_whole or plan.least.get(f"k{b}") != 0
        ]
        vectors = [
            (a, b)
            for a, b in permutations(
                filter(self.relations.is_lone_vector, range(len(all_leaves))), 2
            )
            if all(map(lambda x, y: x.size < y.size, all_leaves[a].arrays, all_leaves[b].arrays))
        ]
        texts = [k for k, liberty in plan.taken if liberty == Liberty.FREE_TEXT]
        flaws = {
            is_singular_by_rounding: self.facts.takes_determinant,
            has_tied_directions: self.facts.decomposes,
            is_singular: self.facts.decomposes and self.facts.takes_determinant,
        }
        avoided = [
            (k, has_flaw)
            for has_flaw, matters in flaws.items()
            for k, leaf in enumerate(all_leaves)
            if matters and leaf.arrays and not self.relations.patterns[k]
            if np.isfinite(leaf.numbers).all()
            if not any(has_flaw(array) for array in leaf.arrays if array.size <= _SMALL_CALL)
        ]
        return lambda values: (
            all(values[a] < values[b] for a, b in scalars)
            and all(values[a].size <= values[b].size for a, b in vectors)
            and all((values[k] != ord(" ")).any() for k in texts)
            and not any(has_flaw(values[k]) for k, has_flaw in avoided)
            and all(has_full_rank(arguments[k].finish(values[k])) for k in self.tall)
        )
