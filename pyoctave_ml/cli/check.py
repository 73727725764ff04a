"""`pyoctave-ml check`: does the candidate compute what the reference computes?"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pyoctave_ml.cli import options
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.figures import require_drawable

if TYPE_CHECKING:
    from pyoctave_ml.harness import Report
    from pyoctave_ml.harness.report.results import Result

_PATIENT_SECONDS = 5


def check(
    candidate: Annotated[
        str | None,
        typer.Argument(help="A .py file, notebook, .m file or folder.", show_default="the port"),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="REFERENCE", help="Any of those, or a recording.", show_default="octave_ref"
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    plot: Annotated[
        Path | None, typer.Option(help="Draw how far fmincg's long runs drift apart.")
    ] = None,
    cases: options.Cases = None,
    seed: options.Seed = None,
    suite: options.Suite = None,
    script: options.Script = None,
    inputs: options.Inputs = None,
    only: options.Only = None,
    skip: options.Skip = None,
    mapping: options.Map = None,
    vectors: options.Vectors = None,
    strict: options.Strict = None,
    rtol: options.Rtol = None,
    atol: options.Atol = None,
    zero_based: options.ZeroBased = None,
    row_major: options.RowMajor = None,
    path: options.Paths = None,
    pkg: options.Packages = None,
    timeout: options.Timeout = None,
) -> None:
    """Compare two implementations on generated inputs, or two whole scripts.

    Exit 0 is agree, 1 is differ, and 2 is undecided or cannot run.
    """
    settings = options.settings_among(locals())
    if plot:
        require_drawable(plot)

    from pyoctave_ml import harness
    from pyoctave_ml.harness.report.drift import draw_drift

    try:
        with options.showing_progress() as progress:
            report = harness.check(
                candidate, against, progress=progress, on_result=_showing_verdicts(), **settings
            )
    except harness.Interrupted as interruption:
        _print(interruption.report, as_json)
        raise typer.Exit(130) from None
    except CannotRun as error:
        if as_json:
            print(json.dumps({"verdict": "undecided", "error": str(error), "results": []}))
        raise
    if plot and not draw_drift(report, plot):
        report.notes.append(
            f"{plot} was not drawn: no function with a history of costs was checked"
        )
    _print(report, as_json)
    raise typer.Exit(report.exit_code)


def _showing_verdicts() -> Callable[["Result"], None]:
    """On standard error, and only once the run is long enough for anyone to be waiting."""
    began, unshown = time.monotonic(), []

    def show(result: "Result") -> None:
        unshown.append(f"{result.function}: {result.verdict}\n")
        if time.monotonic() - began > _PATIENT_SECONDS:
            sys.stderr.writelines(unshown)
            unshown.clear()

    return show


def _print(report: "Report", as_json: bool) -> None:
    from rich.console import Console

    from pyoctave_ml.harness.report.text import render

    if as_json:
        print(json.dumps(report.to_dict(), indent=2))
    else:
        console = Console()
        render(report, console if console.is_terminal else Console(width=max(console.width, 110)))
