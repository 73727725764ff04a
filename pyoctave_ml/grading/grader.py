"""`grade`: from a folder of submissions to a folder of results."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.folder import ResultsFolder, Run, require_apart
from pyoctave_ml.grading.isolation.sandbox import MEMORY_MB, Isolation, Wall
from pyoctave_ml.grading.lms.downloads import HandIn, System, class_in
from pyoctave_ml.grading.lms.gradebook import Gradebook
from pyoctave_ml.grading.markbook import Markbook
from pyoctave_ml.grading.marking import failure, refusal
from pyoctave_ml.grading.marks import Sheet
from pyoctave_ml.grading.overrides import Overrides
from pyoctave_ml.grading.pools import Pool, cluster_pool, code_digest, local_pool
from pyoctave_ml.grading.preparing import prepare
from pyoctave_ml.grading.reports.results import Results
from pyoctave_ml.grading.reports.writing import write_reports
from pyoctave_ml.grading.roster import Roster
from pyoctave_ml.grading.rubric import Rubric
from pyoctave_ml.grading.submissions import Refused
from pyoctave_ml.harness import Progress
from pyoctave_ml.runtime.launch import close_idle


def grade(
    submissions: Path,
    against: str | None,
    out: Path,
    *,
    points: Path | None = None,
    seed: int | None = None,
    python: str | None = None,
    memory: int = MEMORY_MB,
    trusted: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    gradebook: Path | None = None,
    column: str | None = None,
    overrides: Path | None = None,
    due: datetime | None = None,
    progress: Progress = lambda name, done, total: None,
    announce: Callable[[list[str], list[str]], None] = lambda listing, warnings: None,
    **options: Any,
) -> Results:
    """Grade a class, and write the results. The options are the command's (docs/grading.md).

    `announce` is told what will be graded, before anyone is.
    """
    if column and not gradebook:
        raise CannotRun("--column is a column of the --gradebook, so it needs one")
    book = Gradebook(gradebook, column) if gradebook else None
    given = [options.get(name) for name in ("template", "mistakes", "stand_ins")]
    folders = list(map(Path, filter(None, (against, *given))))
    with class_in(submissions, due) as hand_ins:
        names = [each.name for each in hand_ins]
        rows = book.rows_of(hand_ins) if book else {}
        require_apart(out, [submissions, *folders, *options.get("provide", ())])
        if python and Path(python).exists():
            python = str(Path(python).absolute())
        sources = map(
            Path, filter(None, (*folders, options.get("script"), *(options.get("path") or ())))
        )
        hidden = (hand_ins[0].parts[0][0].parent, submissions, out, *map(_folder_of, sources))
        wall: Wall = "none" if trusted else "bubblewrap"
        isolation = Isolation(wall, python, memory, tuple(path.resolve() for path in hidden))
        if not scheduler:
            isolation.require()
        with ResultsFolder.claimed(out, names) as folder:
            if book:
                folder.require_ours(folder.gradebook_file)
            roster = Roster(folder, submissions, hand_ins)
            roster.require_same_class()
            if seed is None:
                seed = folder.last_run.seed if folder.last_run else 0
            assignment, disputes = prepare(
                against, seed=seed, points=points, progress=progress, **options
            )
            close_idle()
            roster.require_same_assignment(assignment.functions)
            rubric = Rubric.read(points, assignment.outputs)
            results = Results(assignment, disputes, rubric, Markbook(folder, names), not trusted)
            results.overrides = Overrides.read(overrides, folder, hand_ins, assignment.functions)
            results.late = {
                each.name
                for each in hand_ins
                if each.is_late or (book and book.is_late(rows.get(each.name, ())))
            }
            announce([*_about_class(hand_ins), *results.listing], results.warnings)
            text = replace(assignment, may_lapse=[]).to_json()  # No mark depends on that.
            with (
                cluster_pool(text, rubric, isolation, scheduler)
                if scheduler
                else local_pool(text, rubric, isolation, jobs)
            ) as pool:
                version = assignment.recording.octave_version
                run = Run(assignment.seed, assignment.functions, version, roster.place)
                results.notes += folder.start(run)
                results.overrides.remember(folder, roster.works, hand_ins)
                setting = [text, code_digest(), wall, memory, pool.environments]
                salt = hashlib.sha256(repr(setting).encode()).hexdigest()
                _mark_all(hand_ins, salt, pool, results, progress)
            if book:
                results.gradebook = book.filled(results.sheets(), rows, rubric)
            write_reports(results)
    return results


def _folder_of(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def _about_class(hand_ins: Sequence[HandIn]) -> list[str]:
    system = next((each.system for each in hand_ins if each.system is not System.PLAIN), None)
    return [f"Submissions, in a download from {system}: {len(hand_ins)}."] if system else []


def _mark_all(
    entries: Sequence[HandIn], salt: str, pool: Pool, results: Results, progress: Progress
) -> None:
    """Mark what has changed. Only those being marked, and the next, are in memory."""
    assignment, rubric, book = results.assignment, results.rubric, results.book
    pending: dict[Future[str], str] = {}
    keys: dict[str, str] = {}

    def save(name: str, sheet: Sheet) -> None:
        book.save(name, keys[name], sheet)
        results.graded += 1

    def collect() -> None:
        for future in wait(pending, 5, FIRST_COMPLETED).done:
            try:
                sheet = Sheet.from_json(future.result())
            except CannotRun:
                raise
            except Exception as error:  # As when Dask gives up on a task whose workers die.
                sheet = failure(assignment, repr(error))
            save(pending.pop(future), sheet)
        progress("grading", len(keys) - len(pending), len(entries))

    def start(hand_in: HandIn) -> None:
        try:
            submission = hand_in.read()
        except Refused as why:
            keys[hand_in.name] = ""
            save(hand_in.name, refusal(assignment, why))
            return
        keys[hand_in.name] = f"{salt}-{submission.digest()}"
        sheet = book.saved(hand_in.name, keys[hand_in.name], rubric)
        if not (sheet and sheet.is_final):
            pending[pool.submit(submission)] = hand_in.name

    try:
        progress("grading", 0, len(entries))
        for hand_in in entries:
            start(hand_in)
            while pending and len(pending) >= 2 * pool.width():
                collect()
        while pending and pool.width():
            collect()
    except KeyboardInterrupt:
        done = sum(book.saved(name, key, rubric) is not None for name, key in keys.items())
        raise KeyboardInterrupt(
            f"Stopped with {done} of {len(entries)} submissions graded."
        ) from None
