"""The options that name functions elsewhere, and name a script's variables here."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.checks import Check
from pyoctave_ml.harness.discovery.mappings import parse_mapping
from pyoctave_ml.harness.names import place_of
from pyoctave_ml.harness.scripts.comparing.agreement import WholeScript
from pyoctave_ml.harness.scripts.reading.printed import Need
from pyoctave_ml.harness.scripts.reading.variables import PLOTS, PRINTED, Purpose
from pyoctave_ml.harness.scripts.transcript import Transcript
from pyoctave_ml.harness.settings import Settings


def chosen(
    agreement: WholeScript,
    settings: Settings,
    loaded: Sequence[str] = (),
    *,
    may_load: bool = False,
) -> WholeScript:
    """If the script `may_load` variables that are not known yet, any name may be one."""
    stem = PurePath(agreement.file).stem
    known = list(dict.fromkeys([*agreement.assigned, *loaded, PRINTED, PLOTS]))
    settings = settings.for_function(stem)

    def spelt(name: str) -> str:
        if (place := place_of(name, known)) is None and not may_load:
            raise CannotRun(f"{agreement.file} has no variable {name}, only {', '.join(known)}")
        return name if place is None else known[place]

    only = [name for name in settings.only if name != stem or name in known]
    mappings = map(parse_mapping, settings.mapping)
    return replace(
        agreement,
        only=tuple(dict.fromkeys(map(spelt, only))) or agreement.only,
        skip=(*agreement.skip, *map(spelt, settings.skip)),
        aliases={**agreement.aliases, **{spelt(name): own[0].name for name, own in mappings}},
        zero_based=(*agreement.zero_based, *map(spelt, settings.zero_based)),
    )


def without_choices(settings: Settings) -> Settings:
    """For the engine, to which the script is one function. It has no usual causes to try."""
    return replace(
        settings, only=(), skip=(), mapping=(), zero_based=(), row_major=(), explain=False
    )


def recorded_with(check: Check, settings: Settings) -> WholeScript:
    assert isinstance(check.agreement, WholeScript)
    outputs = (expected.outputs for expected in check.all_cases() if expected.outputs)
    return chosen(
        check.agreement, settings, list(next(outputs, [{"variables": ()}])[0]["variables"])
    )


def for_points(check: Check, agreement: WholeScript) -> WholeScript:
    """Each part that earns points must be named. By default they are what the script ends in."""
    runs = [Transcript.from_value(each.outputs[0]) for each in check.all_cases() if each.outputs]
    offered = {
        name: run.use_of(name).purpose is Purpose.RESULT and not isinstance(value, str)
        for run in runs
        for name, value in run.variables.items()
    }
    if needs := {number.need for run in runs for number in run.printed} & {Need.DUE, Need.ECHO}:
        offered[PRINTED] = Need.DUE in needs
    if any(run.series for run in runs):
        offered[PLOTS] = True
    for name in (name for name in agreement.only if name not in offered):
        raise CannotRun(f"{agreement.file} ends with no {name} that can be compared")
    usual = [name for name, is_usual in offered.items() if is_usual and name not in agreement.skip]
    if not (agreement.only or usual):
        raise CannotRun(f"name the variables of {agreement.file} that earn points, with --only")
    return replace(agreement, only=agreement.only or tuple(usual))
