"""`grade` and `gradescope`, for a class, and `handout` and `feedback`, for its students."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pyoctave_ml.cli import options

if TYPE_CHECKING:
    from pyoctave_ml.grading.assignment import Assignment
    from pyoctave_ml.grading.rubric import Rubric


def _of_class(*names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel="The class", **details)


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
Template = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="The starter files. What the solution changed is graded."),
]
Forbid = Annotated[
    list[str] | None,
    typer.Option(metavar="NAMES", help="Calls that earn 0, as lu,inv or solve=scipy.linalg."),
]
Mistakes = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Wrong solutions, each in a folder with a message.txt."),
]
StandIns = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Right helpers, to try in place of a student's wrong one."),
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
        Path,
        typer.Argument(
            help="A download from Canvas, Moodle or Gradescope, or a folder or zip of submissions."
        ),
    ],
    against: Against = None,
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder of results.")] = Path(
        "results"
    ),
    points: Points = None,
    provide: Provide = None,
    solution_is_right: SolutionIsRight = False,
    template: Template = None,
    forbid: Forbid = None,
    mistakes: Mistakes = None,
    stand_ins: StandIns = None,
    gradebook: Annotated[
        Path | None, _of_class(metavar="CSV", help="Canvas's or Moodle's export, to fill in.")
    ] = None,
    column: Annotated[
        str | None, _of_class(metavar="NAME", help="The gradebook's column, if it has several.")
    ] = None,
    overrides: Annotated[
        Path | None,
        _of_class(help="A TOML file of your own points and comments.", show_default="the last"),
    ] = None,
    due: Annotated[
        datetime | None,
        _of_class(
            parser=datetime.fromisoformat,
            metavar="TIME",
            help="For Gradescope: later work is late. As in 2027-03-01T23:59-05:00.",
        ),
    ] = None,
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
    given = _for_assignment(locals())

    from pyoctave_ml.grading import grader

    with _explaining_interruption(), options.showing_progress() as progress:
        results = grader.grade(
            submissions,
            against,
            out,
            python=python,
            memory=memory,
            trusted=trusted,
            jobs=jobs,
            scheduler=scheduler,
            gradebook=gradebook,
            column=column,
            overrides=overrides,
            due=due,
            progress=progress,
            announce=_announce,
            **given,
        )
    _announce([], results.findings + results.notes)
    total, summary = len(results.book.names), results.summary
    kept = f"; {total - results.graded} had not changed" if results.graded < total else ""
    print(f"Graded {results.graded} of {total} submissions{kept}.")
    if summary.waiting:
        print(f"Undecided, with no score yet: {_few(summary.waiting)}. The report says why.")
    lists = {"Late": summary.late, "Overridden": summary.overridden}
    for title, names in (lists | (results.gradebook.lists if results.gradebook else {})).items():
        if names:
            print(f"{title}: {_few(names)}.")
    print(f"Wrote {out / 'grades.csv'}, {out / 'report.html'} and a page for each student.")
    if results.gradebook:
        file, count = results.book.folder.gradebook_file, results.gradebook.count
        print(f"Wrote {file}. Grades in it: {count}.")


def gradescope(
    against: Against = None,
    out: Annotated[Path, typer.Option("--out", "-o", help="The zip to write.")] = Path(
        "autograder.zip"
    ),
    points: Points = None,
    provide: Provide = None,
    solution_is_right: SolutionIsRight = False,
    template: Template = None,
    forbid: Forbid = None,
    mistakes: Mistakes = None,
    stand_ins: StandIns = None,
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
    given = _for_assignment(locals())

    from pyoctave_ml.grading.gradescope.building import build_autograder, require_room
    from pyoctave_ml.grading.rubric import figure

    require_room(out, [*(provide or ()), *([template] if template else ())])
    assignment, rubric = _prepared(against, given)
    build_autograder(
        out,
        assignment,
        rubric,
        memory=memory,
        minutes=minutes,
        packages=require or [],
        octave=octave,
    )
    most = figure(rubric.max_score(assignment.functions))
    print(f"Wrote {out}: {', '.join(assignment.functions)}; {most} points; seed {seed}.")


def handout(
    against: Against = None,
    out: Annotated[Path, typer.Option("--out", "-o", help="The recording to write.")] = Path(
        "handout.rec"
    ),
    points: Points = None,
    provide: Provide = None,
    solution_is_right: SolutionIsRight = False,
    template: Template = None,
    forbid: Forbid = None,
    mistakes: Mistakes = None,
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
    """Record the assignment for students, who check their work on it with `feedback`."""
    given = _for_assignment(locals())

    from pyoctave_ml.grading.handout import write_handout

    write_handout(out, *_prepared(against, given | {"is_for_students": True}))
    print(f"Wrote {out}. Students run: pyoctave-ml feedback THEIR-FOLDER --against {out.name}")


def feedback(
    work: Annotated[Path, typer.Argument(help="Your own folder, zip or file.")],
    against: Annotated[
        Path, typer.Option(metavar="RECORDING", help="The file that your teacher handed out.")
    ],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Write it as a web page too.")
    ] = None,
) -> None:
    """Mark your own work as the grader would. It runs with your rights, in no sandbox."""
    from pyoctave_ml.grading.handout import own_feedback
    from pyoctave_ml.grading.reports.text import sheet_text

    sheet, rubric = own_feedback(work, against, out)
    print(sheet_text(sheet, rubric))
    for mark in (mark for mark in sheet.marks if not mark.status.is_decided and mark.private):
        print(f"{mark.function}: {mark.private}", file=sys.stderr)
    score = rubric.score(sheet)
    raise typer.Exit(2 if score is None else int(score < rubric.out_of(sheet)))


def _for_assignment(parameters: dict[str, Any]) -> dict[str, Any]:
    """Pick out a command's parameters that say what the assignment is."""
    own = ("points", "provide", "solution_is_right", "template", "forbid", "mistakes", "stand_ins")
    return options.settings_among(parameters) | {k: v for k in own if (v := parameters.get(k))}


def _prepared(against: str | None, given: dict[str, Any]) -> "tuple[Assignment, Rubric]":
    from pyoctave_ml.grading.preparing import prepare
    from pyoctave_ml.grading.reports.results import listing_of, warnings_of
    from pyoctave_ml.grading.rubric import Rubric

    with options.showing_progress() as progress:
        assignment, disputes = prepare(against, progress=progress, **given)
    rubric = Rubric.read(given.get("points"), assignment.outputs)
    _announce(listing_of(assignment, rubric), warnings_of(assignment, rubric, disputes))
    return assignment, rubric


def _announce(lines: Sequence[str], notes: Sequence[str]) -> None:
    for line in (*lines, *(f"Note: {note}" for note in notes)):
        # A name may hold a terminal's control codes.
        print(
            "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in line), flush=True
        )


def _few(names: Sequence[str]) -> str:
    shown = [name if name.isprintable() else ascii(name) for name in names[:MAX_NAMED]]
    more = f" and {len(names) - MAX_NAMED} more" if len(names) > MAX_NAMED else ""
    return ("; " if any("," in name for name in shown) else ", ").join(shown) + more
