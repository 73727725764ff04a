"""Pairing the reference's functions with the candidate's, and accounting for the rest."""

from collections.abc import Sequence

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.binding import Mapped, parse_mappings
from pyoctave_ml.harness.contracts import CLASSIFIER
from pyoctave_ml.harness.contracts.recognition import suites_with
from pyoctave_ml.harness.names import place_of, plain
from pyoctave_ml.harness.planning import chosen_suite, selected
from pyoctave_ml.harness.report import Report, Result
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.harness.sides import Side


def match(
    candidate: Side,
    offered: Sequence[str],
    settings: Settings,
    report: Report,
    *,
    is_builtin: bool,
    asks_all: bool,
) -> dict[str, list[Mapped]]:
    """Return the candidate's functions for each of the reference's that it has.

    What is left on either side goes into the report. The built-in reference offers the whole
    course, but only the classifier is missed unless more is asked for.
    """
    suite, offers_all = chosen_suite(settings), is_builtin and not (settings.suite or settings.only)
    mappings = {plain(name): parts for name, parts in parse_mappings(settings.mapping).items()}
    for name in mappings:
        if place_of(name, offered) is None:
            raise CannotRun(f"the mapping names {name}, which the reference does not have")
    names = selected(offered, settings)
    if offers_all and candidate.source is None:
        names = [name for name in CLASSIFIER.names if name in names]
    wanted = {name: mappings.get(plain(name), [Mapped(name)]) for name in names}
    paired = _present(candidate, wanted)

    for name in wanted:
        if asks_all or name in paired or candidate.hides(name):
            report.asked.append(name)
        if name in paired:
            continue
        if plain(name) in mappings:
            targets = " or ".join(mapped.name for mapped in wanted[name])
            raise CannotRun(f"{candidate.label} lacks {targets} to map to")
        if problem := candidate.hides(name):
            reason = f"the candidate cannot be loaded: {problem}"
            report.results.append(Result(name, reason=reason, problem=problem.kind))
        elif not offers_all or name in CLASSIFIER.names:
            report.not_checked[name] = f"not in {candidate.label}"
    if not settings.only:
        own = candidate.names() if candidate.source is not None else (suite or CLASSIFIER).names
        taken = {plain(mapped.name) for parts in (wanted | paired).values() for mapped in parts}
        taken |= set(map(plain, offered if suite else settings.skip))
        report.not_checked |= {
            n: f"not in {report.reference}" for n in own if plain(n) not in taken
        }
    return paired


def _present(candidate: Side, wanted: dict[str, list[Mapped]]) -> dict[str, list[Mapped]]:
    if candidate.source is None:
        return {name: parts for name, parts in wanted.items() if suites_with(name)}
    candidate.settle_language(mapped.name for parts in wanted.values() for mapped in parts)
    if not candidate.functions and candidate.problems:
        raise CannotRun(str(candidate.problems[0]))
    if (
        callable(candidate.source) and len(wanted) == 1
    ):  # One of each pair up, whatever their names.
        ((name, parts),) = wanted.items()
        return {name: [parts[0]._replace(name=candidate.label)]}
    return {
        name: parts
        for name, parts in wanted.items()
        if all(candidate.has(mapped.name) for mapped in parts)
    }
