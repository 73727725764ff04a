"""The line at the top of each file, which says how far it can be trusted."""

import re

from pyoctave_ml.harness import verdict_of
from pyoctave_ml.translate.porting.checking import Findings
from pyoctave_ml.translate.porting.drafting import Draft
from pyoctave_ml.translate.porting.sources import Source

_LONGEST_REASON = 200
_FOLDERS = re.compile(r"""(?<![\w.)\]])(?:[A-Za-z]:)?[/\\](?=\S)(?:[^/\\'"()\n]*[/\\])+""")


def status_of(draft: Draft, findings: Findings) -> str:
    parts = ["A starter file, with its blanks."] if draft.source.is_starter else []
    parts.append(_verdict(draft.source, findings))
    if draft.gaps:
        parts.append("NOT TRANSLATED in full: some of it raises.")
    return " ".join(parts)


def agreeing_callers(source: Source, findings: Findings) -> list[Source]:
    return [
        caller
        for caller, results in findings.results.items()
        if source.file in caller.reached and verdict_of(results) == "agree"
    ]


def _verdict(source: Source, findings: Findings) -> str:
    results = findings.results.get(source, [])
    reasons = {name: why for (home, name), why in findings.unchecked.items() if home is source}
    reasons |= {r.function: r.reason for r in results if r.verdict == "undecided"}
    if differing := [result for result in results if result.difference]:
        names = ", ".join(dict.fromkeys(result.function for result in differing))
        return f"DOES NOT AGREE with Octave: {names}. Run pytest --runxfail to see how."
    if reasons:
        name, why = next(iter(reasons.items()))
        which = "" if name.rpartition(".")[2] == source.file.stem else f"{name}: "
        return f"NOT CHECKED: {which}{_short(why)}."
    if results:
        cases = "" if source.is_script else f" on {sum(r.evidence for r in results):,} cases"
        return f"As it was written, it agreed with Octave{cases}."
    if callers := agreeing_callers(source, findings):
        return f"NOT CHECKED on its own. {callers[0].label}, which may call it, agreed."
    return "NOT CHECKED: nothing that was checked, and agreed, calls it."


def _short(reason: str) -> str:
    return without_paths(reason.partition("\n")[0])[:_LONGEST_REASON].rstrip(". ")


def without_paths(message: str) -> str:
    """One of Octave's errors may name a folder of this machine."""
    return _FOLDERS.sub("", message)
