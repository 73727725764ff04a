"""`port`: a folder of Octave as a folder of Python, checked.

sources -> planning -> watching -> drafting -> folder -> checking -> statuses, parity -> summary
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness import Settings, run_check
from pyoctave_ml.harness.discovery.definitions import is_octave
from pyoctave_ml.harness.discovery.sides import existing
from pyoctave_ml.harness.settings import GivenInputs, Names, PathLike, Progress
from pyoctave_ml.runtime.lanes import cores, in_lanes
from pyoctave_ml.translate.names import HELPERS
from pyoctave_ml.translate.porting import checking, parity
from pyoctave_ml.translate.porting.data import data_named
from pyoctave_ml.translate.porting.drafting import UNCHECKED, Draft, drafts_of, path_of
from pyoctave_ml.translate.porting.folder import Content, Folder
from pyoctave_ml.translate.porting.planning import Plan
from pyoctave_ml.translate.porting.sources import Source, Sources, find_sources
from pyoctave_ml.translate.porting.statuses import agreeing_callers, status_of
from pyoctave_ml.translate.porting.summary import Gap, Ported
from pyoctave_ml.translate.porting.watching import Watcher

__all__ = ["Gap", "Ported", "port"]


def port(
    source: PathLike,
    output: PathLike,
    *,
    script: PathLike | None = None,
    inputs: GivenInputs | None = None,
    suite: str | None = None,
    notebook: bool = False,
    only: Names = (),
    skip: Names = (),
    cases: int | None = None,
    seed: int | None = None,
    path: PathLike | Sequence[PathLike] = (),
    pkg: Names = (),
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Ported:
    """Translate Octave to Python, check the result, and write a parity test for it.

    Parameters
    ----------
    source
        A folder of .m files, or one file, which brings those that it calls.
    output
        The folder to write in. Only files that `port` wrote, and nobody edited, are replaced.
    script
        The script whose calls come first. The folder's other scripts are run too, if they are safe.
    notebook
        Whether scripts become notebooks.
    only, skip
        The functions and scripts to run and check, or to leave out. All are translated.
    inputs, suite, cases, seed, path, pkg, timeout, progress
        As for `check`.

    Returns
    -------
    Ported
        True only if the final check agrees. Printed, it is what the command shows.

    Raises
    ------
    CannotRun
        If it cannot start, or a file is in the way. The message names the cause.
    """
    given = {k: v for k, v in locals().items() if k in Settings.__dataclass_fields__}
    settings = Settings(**{k: v for k, v in given.items() if v is not None})
    return run_port(source, output, settings, notebook=notebook)


def run_port(
    source: PathLike,
    output: PathLike,
    settings: Settings,
    *,
    notebook: bool = False,
    checks: bool = True,
) -> Ported:
    """Without `checks` it stops once the code is written, for work on the translator."""
    folder, home = Folder(Path(output)), Path(output).resolve()
    sources = _sources(source, home, settings)
    data = data_named(sources.folder, sources.files, home)
    folder.require_free(
        [
            *(path_of(each, notebook=notebook) for each in sources.files),
            *(f"{HELPERS}.py", parity.TEST),
            *(name for name, file in data.inside.items() if not folder.already_has(name, file)),
        ]
    )
    notes = [f"Not ported, since nothing calls into them: {', '.join(sources.passed_over)}"]
    notes = notes if sources.passed_over else []
    notes += [f"{name} is outside the folder, so it was not copied" for name in data.outside]
    with contextlib.ExitStack() as stack, np.errstate(all="ignore"):
        files = [each for each in sources.files if not _is_like_ours(each, settings, notes)]
        plan = Plan(sources, files, settings)
        with Watcher(sources.folder, files, settings) as watcher:
            _start_watching(watcher, plan, settings, stack)
            findings = checking.record(plan, settings, stack) if checks else checking.Findings()
            watcher.finish()
        drafts, others = drafts_of(sources.folder, files, notebook=notebook)
        paths = {draft.source: draft.path for draft in drafts}
        fixed: dict[str, Content] = {**data.inside, **{n: t.encode() for n, t in others.items()}}
        if folder.is_free(parity.PROJECT):
            fixed[parity.PROJECT] = parity.PROJECT_TEXT

        def write(status: Callable[[Draft], str]) -> None:
            tests = parity.parity_files(findings, sources.folder, home, paths)
            folder.write(fixed | tests | {each.path: each.saying(status(each)) for each in drafts})

        write(lambda draft: UNCHECKED)
        if checks:
            checking.check(findings, Path(output), paths, settings)
            write(lambda draft: status_of(draft, findings))
    labels = os.fspath(output), os.fspath(source)
    return Ported(
        Path(output),
        {draft.source.label: draft.path for draft in drafts},
        [Gap(*d.source.place(line), what) for d in drafts for line, what in d.gaps.items()],
        [draft.path for draft in drafts if draft.source.is_starter],
        [*notes, *plan.notes, *_on_the_rest(files, findings)],
        checking.report_of(findings, files, labels, settings.seed),
    )


def _sources(source: PathLike, output: Path, settings: Settings) -> Sources:
    script = existing(settings.script) if settings.script else None
    if script and not is_octave(script):
        raise CannotRun("--script needs a .m file, a live script or a notebook in Octave")
    sources = find_sources(existing(source), script, list(map(existing, settings.path)), output)
    if output == sources.folder:
        raise CannotRun("the Python needs a folder of its own, apart from the Octave")
    return sources


def _start_watching(
    watcher: Watcher, plan: Plan, settings: Settings, stack: contextlib.ExitStack
) -> None:
    for script in plan.scripts:
        watcher.add_script(script)
    plan.make_groups(stack)
    for group in plan.groups:
        names = list(group.homes)
        with contextlib.closing(in_lanes(group.possible_checks, names, cores())) as planned:
            for done, name in enumerate(names):
                settings.progress(f"planning {name}", done, len(names))
                watcher.add_function(group.homes[name], name, next(planned))


def _is_like_ours(source: Source, settings: Settings, notes: list[str]) -> bool:
    """The course's fmincg is left to `pyoctave_ml`'s, if the two agree."""
    if source.label != "fmincg.m" or source.fault or source.hazard or not source.is_called:
        return False
    own = Settings(
        cases=settings.cases, timeout=settings.timeout, progress=settings.progress, explain=False
    )
    if agrees := bool(run_check(None, source.file, own)):
        notes.append("fmincg.m agrees with pyoctave_ml.fmincg, which takes its place")
    else:
        notes.append("fmincg.m does not agree with pyoctave_ml.fmincg, so it was translated")
    return agrees


def _on_the_rest(files: Sequence[Source], findings: checking.Findings) -> list[str]:
    """The files that `check` does not ask for, such as a function that returns nothing."""
    asked = {*findings.results, *(source for source, _ in findings.unchecked)}
    rest: dict[str, list[str]] = {}
    for source in (source for source in files if source not in asked):
        is_called = agreeing_callers(source, findings)
        why = "Checked only through their callers" if is_called else "Translated, but not checked"
        rest.setdefault(why, []).append(source.label)
    return [f"{why}: {', '.join(labels)}" for why, labels in rest.items()]
