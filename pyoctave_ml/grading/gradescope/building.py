"""The autograder zip. It holds the solution's recorded outcomes and none of its source."""

import json
import zipfile
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import PACKAGE, replacing
from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.marks import Sheet, unfinished
from pyoctave_ml.grading.reports.autograder import gradescope_results
from pyoctave_ml.grading.rubric import Rubric

_SCRIPTS = ("setup.sh", "run_autograder")
# What the runner imports, and what a port of the course is likely to.
_REQUIRED = ("numpy", "scipy", "h5py", "lark", "platformdirs", "psutil", "ruff", "threadpoolctl")
# Past its time limit Gradescope gives 0, whatever was written. So marking stops a little before.
_SECONDS_A_MINUTE = 54


def require_room(output: Path, provided: Iterable[Path]) -> None:
    """Raise `CannotRun` if the zip would replace a file of another kind, or reach students."""
    if output.suffix.lower() != ".zip":
        raise CannotRun(f"--out {output} must be named NAME.zip")
    for path in provided:
        if output.resolve().is_relative_to(path.resolve()):
            raise CannotRun(f"--out {output} is in {path}, which students can read: name another")
    if output.exists() and not _is_autograder(output):
        raise CannotRun(
            f"{output} is not an autograder that this command built: "
            "rename or move it, or name another with --out"
        )


def _is_autograder(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return {"assignment.json", "pyoctave_ml/__init__.py"} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def build_autograder(
    output: Path,
    assignment: Assignment,
    rubric: Rubric,
    *,
    memory: int,
    minutes: int,
    packages: list[str],
    octave: bool,
) -> None:
    """`packages` are pip's requirements, and `octave` has the set-up install Octave too."""
    unmarked = Sheet([unfinished(name) for name in assignment.functions])
    texts = {name: (Path(__file__).parent / name).read_text() for name in _SCRIPTS} | {
        "assignment.json": assignment.to_json(),
        "settings.json": json.dumps({"rubric": asdict(rubric), "memory": memory}, indent=2),
        "seconds.txt": f"{minutes * _SECONDS_A_MINUTE}\n",
        "unfinished.json": gradescope_results(unmarked, rubric),
        "requirements.txt": "".join(f"{line}\n" for line in (*_REQUIRED, *packages)),
        "apt.txt": "octave\n" if octave else "",
    }
    contents = {name: text.encode() for name, text in texts.items()}
    for file in sorted(PACKAGE.rglob("*")):
        if (
            file.suffix in (".py", ".m", ".lark")
            and "octave_ref" not in file.relative_to(PACKAGE).parts
        ):
            contents[file.relative_to(PACKAGE.parent).as_posix()] = file.read_bytes()
    with replacing(output) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, whose modes these are.
            entry.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
