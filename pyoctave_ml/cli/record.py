"""`pyoctave-ml record`: keep a reference's outcomes, for checks without Octave."""

from pathlib import Path
from typing import Annotated

import typer

from pyoctave_ml.cli import options


def record(
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    reference: Annotated[
        str | None,
        typer.Argument(help="A .m file, .py file, notebook or folder.", show_default="octave_ref"),
    ] = None,
    cases: options.Cases = None,
    seed: options.Seed = None,
    suite: options.Suite = None,
    script: options.Script = None,
    inputs: options.Inputs = None,
    only: options.Only = None,
    skip: options.Skip = None,
    vectors: options.Vectors = None,
    path: options.Paths = None,
    pkg: options.Packages = None,
    timeout: options.Timeout = None,
) -> None:
    """Record a reference, so that `check --against FILE` needs no Octave."""
    settings = options.settings_among(locals())

    from pyoctave_ml import harness

    with options.showing_progress() as progress:
        recording = harness.record(reference, output, progress=progress, **settings)
    for check in recording.checks:
        print(f"{check.signature.name}: {check.oracle.count} cases ({check.inputs})")
        if check.left_out:
            print(f"  {check.left_out:,} of the script's calls were left out")
    for name, why in {**recording.undecided, **recording.left_out}.items():
        print(f"{name}: not recorded: {why}")
    for note in recording.notes:
        print(f"Note: {note}")
    if harness.is_of_a_script(recording):
        print(f"Note: {output} holds the script's data, so share it with care")
    elif script:
        print(f"Note: {output} holds the data that {script.name} passes, so share it with care")
    octave = f"Octave {recording.octave_version}, " if recording.octave_version else ""
    print(f"Wrote {output}, {output.stat().st_size / 1000:.0f} kB ({octave}seed {recording.seed})")
