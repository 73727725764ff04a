"""Matching the specs and strategies that the user gave to the functions that they are for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.inputs.cases import Inputs
from pyoctave_ml.harness.inputs.language import parse_spec, point_at
from pyoctave_ml.harness.inputs.spec import Drawn, Spec
from pyoctave_ml.harness.inputs.strategy import FromStrategy
from pyoctave_ml.harness.names import place_of, plain
from pyoctave_ml.runtime.protocol.signature import Signature

_FOR_ONE = re.compile(r"\s*([\w.]+)\s*\((.*)\)\s*", re.DOTALL)


class Given:
    """`inputs` is a spec, a strategy, a dict of those by function, or a list of any of these.

    `f(x: ...)` is for `f` alone. A bare spec is for each function whose arguments it names.
    """

    def __init__(self, inputs: Any) -> None:
        self._entries = [
            (name, item, parse_spec(item) if isinstance(item, str) else None)
            for name, item in _entries("", inputs)
        ]
        self._inputs: dict[str, Inputs] = {}

    def __bool__(self) -> bool:
        return bool(self._entries)

    def function_names(self) -> list[str]:
        return [name for name, *_ in self._entries if name]

    def argument_names(self) -> list[str]:
        """Those of a script, which has no signature to say."""
        specs = [spec for *_, spec in self._entries]
        if not all(specs):
            raise CannotRun("a script's inputs must be a spec, which names its variables")
        return list(dict.fromkeys(each.name for spec in specs if spec for each in spec.arguments))

    def inputs_of(self, name: str) -> Inputs | None:
        return self._inputs.get(name)

    def assign(self, signatures: Sequence[Signature], others: Sequence[Signature] = ()) -> None:
        """`others` are not being checked, so inputs that suit only them are no mistake."""
        specs: dict[str, list[Spec]] = {}
        # Entries for one function come first, and take the place of bare ones.
        for name, item, spec in sorted(self._entries, key=lambda entry: not entry[0]):
            try:
                matches = _matches(name, item, spec, signatures)
            except CannotRun as mistake:
                try:
                    matches = _matches(name, item, spec, others)
                except CannotRun:
                    raise mistake from None
            own = {plain(entry[0]) for entry in self._entries if not name}
            for target, ordered in matches:
                if ordered is None:
                    self._inputs[target.name] = FromStrategy(item, target.inputs)
                elif plain(target.name) not in own:
                    specs.setdefault(target.name, []).append(ordered)
        self._inputs |= {name: Drawn(family) for name, family in specs.items()}


def _entries(name: str, inputs: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(inputs, Mapping):
        for key, item in inputs.items():
            yield from _entries(key, item)
    elif isinstance(inputs, list | tuple):
        for item in inputs:
            yield from _entries(name, item)
    elif isinstance(inputs, str):
        match = _FOR_ONE.fullmatch(inputs)
        yield (match[1], match[2]) if match else (name, inputs)
    elif hasattr(inputs, "flatmap"):
        yield name, inputs
    elif inputs is not None:
        raise CannotRun(f"inputs must be a spec or a strategy, not {type(inputs).__name__}")


def _matches(
    name: str, item: Any, spec: Spec | None, signatures: Sequence[Signature]
) -> Sequence[tuple[Signature, Spec | None]]:
    """The functions that an entry is for, each with its spec, or with None for a strategy."""
    targets = [s for s in signatures if not name or plain(s.name) == plain(name)]
    targets = [s for s in targets if "." in name and s.name == name] or targets
    if not targets or (spec is None and len(targets) > 1):
        known = ", ".join(signature.name for signature in signatures) or "none"
        what = f"inputs are given for {name}" if name else "say which function the inputs fit"
        raise CannotRun(f"{what}; the functions to check are: {known}")
    return [(targets[0], None)] if spec is None else _ordered(item, spec, targets)


def _ordered(text: str, spec: Spec, targets: Sequence[Signature]) -> list[tuple[Signature, Spec]]:
    """Pair a spec with functions, putting its arguments in each one's order."""
    names, matches, used = [argument.name for argument in spec.arguments], [], set()
    for target in targets:
        wanted = [name for name in target.inputs if name != "varargin"]
        places = [place_of(name, names) for name in wanted]
        while len(targets) == 1 and places and places[-1] is None:
            places.pop()  # Trailing arguments may be optional.
        order = [place for place in places if place is not None]
        if len(order) == len(places):
            if "varargin" in target.inputs and len(targets) == 1:
                order += [place for place in range(len(names)) if place not in order]
            if order or not names:
                matches.append(
                    (target, replace(spec, arguments=tuple(spec.arguments[k] for k in order)))
                )
                used |= set(order)
    calls = "; ".join(f"{s.name}({', '.join(s.inputs)})" for s in targets)
    for place, name in enumerate(names):
        if all(place_of(name, target.inputs) is None for target in targets) and place not in used:
            at = next(re.finditer(rf"(?<!\w){re.escape(name)}\s*:", text)).start()
            raise point_at(text, at, f"mistake in the spec: {name} is no argument of {calls}")
    if not matches:
        raise CannotRun(f"mistake in the spec: it must name every argument of {calls}")
    return matches
