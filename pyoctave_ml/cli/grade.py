"""`pyoctave-ml grade` and `pyoctave-ml gradescope`: a whole class against one solution."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from pyoctave_ml.cli import options


def _running(*names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Running submissions", **details)


Against = Annotated[
    str | None,
    typer.Option(
        metavar="SOLUTION",
        help="A folder, .m function or script, .py file, notebook or recording.",
        show_default="the suite's own",
    ),
]
Points = Annotated[
    Path | None, typer.Option(help="A TOML file of points.", show_default="1 for each function")
]
Provide = Annotated[
    list[Path] | None, typer.Option(help="A file or folder of helpers that submissions may call.")
]
SolutionIsRight = Annotated[
    bool, typer.Option("--solution-is-right", help="Do not check it against the --suite.")
]
Memory = Annotated[int, _running(metavar="MB", min=512, help="The memory of each process.")]
MEMORY, MAX_NAMED = 2048, 10
# Gradescope's default machine has 768 MB, of which the grader needs some, and allows 10 minutes.
GRADESCOPE_MEMORY, GRADESCOPE_MINUTES = 640, 10


@contextmanager
def _explaining_interruption() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as interruption:
        how_far = str(interruption) or "Stopped."
        print(f"{how_far} Run the same command again to resume.", file=sys.stderr)
        raise


def grade(
    submissions: Annotated[
        Path, typer.Argument(help="A folder in which each folder, zip or file is one submission.")
    ],
    against: Against = None,
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder of results.")] = Path(
        "results"
    ),
    points: Points = None,
    provide: Provide = None,
    solution_is_right: SolutionIsRight = False,
    python: Annotated[
        str | None,
        _running(
            help="The Python or environment with the students' packages.", show_default="ours"
        ),
    ] = None,
    memory: Memory = MEMORY,
    trusted: Annotated[
        bool, _running("--trusted", help="Use no sandbox: submissions get your own rights.")
    ] = False,
    jobs: Annotated[
        int | None, _running(min=1, help="Submissions at once.", show_default="every core")
    ] = None,
    scheduler: Annotated[
        str | None, _running(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    cases: options.Cases = None,
    seed: Annotated[
        int | None,
        typer.Option(
            help="The same seed gives the same cases.",
            show_default="the one saved with the results, or 0",
            rich_help_panel="Inputs",
        ),
    ] = None,
    suite: options.Suite = None,
    script: options.Script = None,
    inputs: options.Inputs = None,
    only: options.Only = None,
    skip: options.Skip = None,
    mapping: options.Map = None,
    vectors: options.Vectors = None,
    strict: options.Strict = False,
    rtol: options.Rtol = None,
    atol: options.Atol = None,
    zero_based: options.ZeroBased = None,
    row_major: options.RowMajor = None,
    path: options.Paths = None,
    pkg: options.Packages = None,
    timeout: options.Timeout = 10,
) -> None:
    """Grade a class against a solution, with each submission in a sandbox."""
    settings = options.settings_among(locals())

    from pyoctave_ml.grading import grader

    with _explaining_interruption(), options.showing_progress() as progress:
        results = grader.grade(
            submissions,
            against,
            out,
            points=points,
            provide=provide or (),
            solution_is_right=solution_is_right,
            python=python,
            memory=memory,
            trusted=trusted,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
            **settings,
        )
    for warning in results.warnings + results.notes:
        print(f"Note: {warning}")
    total, waiting = len(results.book.names), results.summary.waiting
    kept = f"; {total - results.graded} had not changed" if results.graded < total else ""
    print(f"Graded {results.graded} of {total} submissions{kept}.")
    if waiting:
        # A name may hold a terminal's control codes.
        names = [name if name.isprintable() else ascii(name) for name in waiting[:MAX_NAMED]]
        more = f" and {len(waiting) - MAX_NAMED} more" if len(waiting) > MAX_NAMED else ""
        print(f"Undecided, with no score yet: {', '.join(names)}{more}. The report says why.")
    print(f"Wrote {out / 'grades.csv'}, {out / 'report.html'} and a page for each student.")


def gradescope(
    against: Against = None,
    out: Annotated[Path, typer.Option("--out", "-o", help="The zip to write.")] = Path(
        "autograder.zip"
    ),
    points: Points = None,
    provide: Provide = None,
    solution_is_right: SolutionIsRight = False,
    require: Annotated[
        list[str] | None, _running(metavar="PACKAGE", help="A Python package that students use.")
    ] = None,
    octave: Annotated[
        bool, _running("--octave", help="Install Octave there, for submissions of .m files.")
    ] = False,
    memory: Memory = GRADESCOPE_MEMORY,
    minutes: Annotated[
        int, _running(min=1, help="The autograder's time limit, as it is set on Gradescope.")
    ] = GRADESCOPE_MINUTES,
    cases: options.Cases = None,
    seed: options.Seed = 0,
    suite: options.Suite = None,
    script: options.Script = None,
    inputs: options.Inputs = None,
    only: options.Only = None,
    skip: options.Skip = None,
    mapping: options.Map = None,
    vectors: options.Vectors = None,
    strict: options.Strict = False,
    rtol: options.Rtol = None,
    atol: options.Atol = None,
    zero_based: options.ZeroBased = None,
    row_major: options.RowMajor = None,
    path: options.Paths = None,
    pkg: options.Packages = None,
    timeout: options.Timeout = 10,
) -> None:
    """Build an autograder zip for Gradescope. Python submissions need no Octave there."""
    settings = options.settings_among(locals())

    from pyoctave_ml.grading.assignment import prepare
    from pyoctave_ml.grading.disputes import warnings_about
    from pyoctave_ml.grading.gradescope.building import build_autograder, require_room
    from pyoctave_ml.grading.rubric import Rubric, figure

    require_room(out, provide or ())
    with options.showing_progress() as progress:
        assignment, disputes = prepare(
            against,
            provide=provide or (),
            solution_is_right=solution_is_right,
            points=points,
            progress=progress,
            **settings,
        )
    rubric = Rubric.read(points, assignment.outputs)
    build_autograder(
        out,
        assignment,
        rubric,
        memory=memory,
        minutes=minutes,
        packages=require or [],
        octave=octave,
    )
    warnings = warnings_about(assignment.recording, disputes)
    for warning in warnings + rubric.warnings(assignment.functions):
        print(f"Note: {warning}")
    most = figure(rubric.max_score(assignment.functions))
    print(f"Wrote {out}: {', '.join(assignment.functions)}; {most} points; seed {seed}.")
