"""A case's random numbers in a report, and the lines that give them to a function again."""

from pyoctave_ml.harness.inputs.draws import FROM_SEED, is_from_seed
from pyoctave_ml.harness.names import padded
from pyoctave_ml.runtime.launch import OCTAVE_SIDE
from pyoctave_ml.runtime.literals import octave_literal
from pyoctave_ml.runtime.protocol.draws import Draws, Method, Seeding
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.protocol.values import Array

MAX_WRITTEN, _GLIMPSE = 2000, 8


def shown_draws(draws: Draws | None) -> dict[str, str]:
    """To stand beside the inputs."""
    shown = {}
    for name, stream in _named(draws).items():
        more = f" ...] ({len(stream):,} in all)" if len(stream) > _GLIMPSE else "]"
        shown[f"{name} draws"] = "[" + " ".join(f"{x:.5g}" for x in stream[:_GLIMPSE]) + more
    return shown


def lines_for_draws(draws: Draws, function: Signature, *, is_reference: bool) -> list[str]:
    """What to run before calling the function."""
    if not draws.total:
        return []
    language, (name,) = function.language, padded([function.name], 1, "function")
    is_plain = not any(draws.counts[method] for method in (Method.EXPONENTIAL, Method.OTHER))
    if language == "Octave" and is_reference and is_plain and draws.seeding is Seeding.NONE:
        return [f"rng({draws.seed});"]
    if (streams := _written(draws)) is None:
        mark = "%" if language == "Octave" else "#"
        return [
            f"{mark} Its {draws.total:,} random numbers are too many to list, so it draws others."
        ]
    is_seeded = not all(text.startswith("[") for text in streams)
    if language == "Octave":
        folders = ", ".join(octave_literal(str(f)) for f in (OCTAVE_SIDE, OCTAVE_SIDE / "draws"))
        return [
            "% Use a fresh Octave: from here on, it sets no seed.",
            f"warning('off', 'Octave:shadowed-function'); addpath({folders});",
            f"pyoctave_drawn('begin', {{{draws.seed}}});",
            f"pyoctave_drawn('begin', {{{draws.seed}, {', '.join(streams)}}});",
        ]
    options = [f"{Method(k).name.lower()}={text}" for k, text in enumerate(streams) if text != "[]"]
    if draws.by_rows:
        options.append("by_rows=True")
    lines = ["from pyoctave_ml.harness import same_draws"]
    if is_seeded:
        lines.append(f"import pyoctave_ml; pyoctave_ml.rng({draws.seed})")
        options = [option.replace("=rand", "=pyoctave_ml.rand") for option in options]
    return [*lines, f"{name} = same_draws({', '.join([name, *options])}, seed={draws.seed})"]


def _named(draws: Draws | None) -> dict[str, Array]:
    streams = enumerate(draws.streams or ()) if draws else ()
    return {Method(k).name.lower(): stream for k, stream in streams if len(stream)}


def _written(draws: Draws) -> list[str] | None:
    """Each stream as an expression of both languages, unless one is too long."""
    texts = []
    for k, stream in enumerate(draws.streams or ()):
        if len(stream) > _GLIMPSE and is_from_seed(draws, k):
            texts.append(f"{FROM_SEED[k]}(1, {len(stream)})")
        elif len(stream) <= MAX_WRITTEN:
            texts.append(str(stream.tolist()))
        else:
            return None
    return texts
