"""The options that `check`, `record` and `grade` share, and their progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer


def _inputs(*names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Inputs", **details)


def _calling(*names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Calling and comparing", **details)


Cases = Annotated[
    int | None,
    _inputs(
        help="Cases for each function; fewer for long runs.", show_default="200; 600 from a script"
    ),
]
Seed = Annotated[int | None, _inputs(help="The same seed gives the same cases.", show_default="0")]
Suite = Annotated[str | None, _inputs(help="Built-in contracts: classifier, or ex1 to ex8.")]
Script = Annotated[Path | None, _inputs(help="A .m script whose calls are captured and varied.")]
Inputs = Annotated[
    list[str] | None,
    _inputs(metavar="SPEC", help="Shapes and domains, as 'X: m x n, y: m x 1 in {0,1}'."),
]
Only = Annotated[
    list[str] | None, _inputs(metavar="NAME", help="Just these functions, or a script's variables.")
]
Skip = Annotated[list[str] | None, _inputs(metavar="NAME", help="All but these.")]

Map = Annotated[
    list[str] | None,
    _calling(
        "--map", metavar="NAME=OTHER", help="As f=g, f='g(X, y)', f='g -> b, a' or f=cost+gradient."
    ),
]
Vectors = Annotated[
    str | None,
    _calling(metavar="1d|column", help="How Python is given vectors.", show_default="try both"),
]
Strict = Annotated[
    bool | None, _calling("--strict", help="A row for a column, or logical for 0/1, differs.")
]
Rtol = Annotated[float | None, _calling(help="Replace the default tolerance: relative.")]
Atol = Annotated[float | None, _calling(help="Replace the default tolerance: absolute.")]
ZeroBased = Annotated[
    list[str] | None,
    _calling(metavar="NAME", help="Arguments or outputs that the port counts from 0, or all."),
]
RowMajor = Annotated[
    list[str] | None,
    _calling(metavar="NAME", help="Arguments or outputs that the port unrolls by rows, or all."),
]
Paths = Annotated[list[Path] | None, _calling("--path", help="A folder of helpers.")]
Packages = Annotated[
    list[str] | None, _calling("--pkg", metavar="NAME", help="An Octave package to load.")
]
Timeout = Annotated[
    float | None,
    _calling(metavar="SECONDS", help="The time allowed for one call.", show_default="10"),
]


def settings_among(parameters: dict[str, Any]) -> dict[str, Any]:
    """Pick out a command's parameters that are settings of the harness."""
    from pyoctave_ml.harness import Settings

    return {k: v for k, v in parameters.items() if k in Settings.__dataclass_fields__}


@contextmanager
def showing_progress() -> Iterator[Callable[[str, int, int], None]]:
    """A bar on a terminal; elsewhere a line every few seconds. Both go to standard error."""
    import time

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn

    console, last_line = Console(stderr=True), time.monotonic()
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn()
    with Progress(
        *columns,
        MofNCompleteColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("starting", total=None)

        def advance(name: str, done: int, total: int) -> None:
            nonlocal last_line
            bar.update(task, description=name, completed=done, total=total)
            if not console.is_terminal and time.monotonic() - last_line > 10:
                console.print(f"{name}: {done} of {total}", markup=False, highlight=False)
                last_line = time.monotonic()

        yield advance
