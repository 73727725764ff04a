"""Reading the manifest of a recording of version 1 as one of today's."""

from typing import Any

from pyoctave_ml.harness.reasons import Discard

_LEFT_OUT = "cases of over 100,000 elements are not recorded"
_OTHER_DRAWS = "the reference is not the course's"
_MOST_CALLS = 24


def upgraded(manifest: dict[str, Any]) -> dict[str, Any]:
    incomplete = {note.partition(":")[0] for note in manifest["notes"] if note.endswith(_LEFT_OUT)}
    why = "this recording lacks its largest calls: record it again"
    sources = manifest["sources"]
    origin = {"name": "", "reference": None, "script": None, "neighbours": None}
    return manifest | {
        "origin": origin | {"builtin": not sources, "sources": sources, "vague": True},
        "checks": [_upgraded_check(check) for check in manifest["checks"]],
        "undecided": manifest["undecided"] | dict.fromkeys(incomplete, why),
        "repeats": {},
    }


def _upgraded_check(check: dict[str, Any]) -> dict[str, Any]:
    """The script's own calls were not marked, but they came first and were no edges."""
    calls = _MOST_CALLS if check["inputs"] == "script, varied" else 0
    trials = [
        [
            roles,
            edge,
            discarded.replace(_OTHER_DRAWS, Discard.OTHER_DRAWS),
            *rest,
            k < calls and not edge,
        ]
        for k, (roles, edge, discarded, *rest) in enumerate(check["trials"])
    ]
    return check | {
        "left_out": 0,
        "coverage": None,
        "idle_text": None if calls else [],
        "trials": trials,
    }
