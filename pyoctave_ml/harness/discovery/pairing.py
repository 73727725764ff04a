"""Choosing the reference's functions to check, and pairing them with the port's."""

from collections.abc import Collection, Mapping, Sequence

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.contracts import Suite
from pyoctave_ml.harness.discovery.mappings import Mapped, parse_mapping
from pyoctave_ml.harness.discovery.sides import Side
from pyoctave_ml.harness.names import place_of, plain
from pyoctave_ml.harness.settings import Settings

Pairs = dict[str, Sequence[Mapped]]

# Among a reference's callers, this one has the functions that a port need not have.
OPTIONAL = "(optional)"


def selected(offered: Sequence[str], settings: Settings, suite: Suite | None) -> list[str]:
    """Narrow a reference's functions to those of the suite, by `only`, and by `skip`."""
    for name in (*settings.only, *settings.skip):
        if place_of(name, offered) is None:
            raise CannotRun(f"the reference has no function {name}, only {', '.join(offered)}")
    for name in settings.only:
        if suite and not suite.contracts_of(name):
            raise CannotRun(f"suite {suite.name} has no {name}, only {', '.join(suite.names)}")
    wanted = _meant(settings.only or offered, offered) - _meant(settings.skip, offered)
    return [n for n in offered if n in wanted and (not suite or suite.contracts_of(n))]


def _meant(names: Sequence[str], offered: Sequence[str]) -> set[str]:
    """`area` means that of each package, and `geo.area` only one."""
    exact = {name for name in names if "." in name}.intersection(offered)
    loose = {plain(name) for name in names if name not in exact}
    return exact.union(name for name in offered if plain(name) in loose)


def pair(port: Side, wanted: Sequence[str], offered: Sequence[str], settings: Settings) -> Pairs:
    """Return the port's functions for each wanted one that it has."""
    for name, _ in map(parse_mapping, settings.mapping):
        if place_of(name, offered) is None:
            raise CannotRun(f"the mapping names {name}, which the reference does not have")
    mappings = {
        name: parts
        for name in wanted
        for target, parts in map(parse_mapping, settings.for_function(name).mapping)
        if name in _meant([target], offered)
    }
    sought = {name: mappings.get(name, [Mapped(name)]) for name in wanted}
    port.counterparts = [name for name in offered if name not in mappings]
    port.choose_language(mapped.name for parts in sought.values() for mapped in parts)
    port.look_inside(mapped.name for parts in sought.values() for mapped in parts)
    if port.problems and not any(function.signature.readable for function in port.functions):
        raise CannotRun(str(port.problems[0]))
    if callable(port.source) and len(sought) == 1:  # One of each pair up, whatever their names.
        return {name: [parts[0]._replace(name=port.label)] for name, parts in sought.items()}
    pairs: Pairs = {}
    for name, parts in sought.items():
        if all(port.has(mapped.name) for mapped in parts):
            pairs[name] = parts
        elif name in mappings:
            lacking = " or ".join(mapped.name for mapped in parts if not port.has(mapped.name))
            unread = "".join(f"\n  {problem}" for problem in port.problems)
            raise CannotRun(f"{port.label} lacks {lacking} to map to{unread}")
    return pairs


def mere_helpers(calls: Mapping[str, Sequence[str]], paired: Collection[str]) -> set[str]:
    """The unpaired functions that only paired ones call, directly or through other such helpers.

    `calls` has the functions that each of the reference's, and its script, may call.
    """
    optional = calls.get(OPTIONAL, ())
    reached = [*paired, OPTIONAL]
    for caller in reached:
        reached += [name for name in calls.get(caller, ()) if name not in reached]
    needed = [caller for caller in calls if caller not in reached]
    for caller in needed:
        needed += [n for n in calls.get(caller, ()) if n not in (*needed, *paired, *optional)]
    return set(reached).difference(needed, paired, [OPTIONAL])
