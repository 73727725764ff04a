"""Reading the manifest of a recording of version 1 as one of today's."""

from typing import Any

_LEFT_OUT = "cases of over 100,000 elements are not recorded"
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
    return check | {
        "optional": [name for name in check["arguments"][-1:] if name == "plot_progress"],
        "left_out": 0,
        "idle_text": None if calls else [],
        "trials": [[*trial, k < calls and not trial[1]] for k, trial in enumerate(check["trials"])],
    }
