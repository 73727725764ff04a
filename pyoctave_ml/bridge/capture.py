"""Running the user's script on a scratch copy, to see what calls it makes."""

import contextlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyoctave_ml.bridge.launch import OCTAVE_SIDE
from pyoctave_ml.bridge.mfiles import read_signature
from pyoctave_ml.bridge.session import Call, Session, Target
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.worker.calls import Convention
from pyoctave_ml.worker.outcomes import Status
from pyoctave_ml.worker.serving import receive
from pyoctave_ml.worker.signature import Signature
from pyoctave_ml.worker.values import Arguments, Value
from pyoctave_ml.worker.wire import unpack

MAX_FILES, MAX_BYTES = 50_000, 2 * 2**30

_RUNNER = OCTAVE_SIDE / "script" / "pyoctave_script.m"
_WRAPPER = """function varargout = {name} (varargin)
  varargout = {{}};
  [varargout{{1:nargout}}] = pyoctave_real_{number} (varargin{{:}});
  pyoctave_capture ("{name}", char ({log}), varargin, varargout);
end
"""


class Calls(NamedTuple):
    """A function's arguments and outputs in each call, and, as of the first, the user's folders on
    the path and the global variables."""

    made: list[tuple[Arguments, Arguments]]
    folders: list[Path]
    variables: dict[str, Value]

    @property
    def nargout(self) -> int:
        return max([1, *(len(outputs) for _, outputs in self.made)])


class Capture(NamedTuple):
    """The calls by function. `stopped` is why the script ended early, if it did."""

    calls: dict[str, Calls]
    stopped: str


def capture(
    script: Path,
    functions: Sequence[Signature],
    helpers: Sequence[Path],
    session: Session,
    seed: int,
) -> Capture:
    """The session is used up: a script may leave any state behind."""
    with tempfile.TemporaryDirectory(prefix="pyoctave-ml-", ignore_cleanup_errors=True) as folder:
        try:
            session.start()
            scratch = Path(folder).resolve()
            homes = [script.parent, *(f.file.parent for f in functions if f.file)]
            _copy([*homes, *_named_above(script)], scratch)
            work = _mirrored(script.parent, scratch)
            logs = {f.name: _wrap(f, k, work, scratch) for k, f in enumerate(functions)}
            copies = [_mirrored(home, scratch) for home in dict.fromkeys(homes)]
            file = _mirrored(script, scratch)
            if read_signature(script):  # A driver that is written as a function.
                file = scratch / "call_driver.m"
                file.write_text(f"feval (char ({list(script.stem.encode())}));\n")
            target = Target(_RUNNER.stem, _RUNNER, (*copies, *helpers, _RUNNER.parent))
            call = Call((str(work), str(file), np.array([[seed]], float)), "??s")
            (outcome,) = session.run(target, [call], 1, Convention())
        finally:
            session.close(reusable=False)
        logged = {name: list(_read(log)) for name, log in logs.items() if log.exists()}
    root = _mirrored(Path(script.anchor), scratch)
    return Capture(
        {
            name: _calls(frames, root, script.anchor)
            for name, frames in logged.items()
            if frames[1:]
        },
        outcome.message.replace(str(root), "") if outcome.status is not Status.RETURNED else "",
    )


def _calls(frames: list[Arguments], root: Path, anchor: str) -> Calls:
    (search, variables), *calls = frames
    copied = [folder for folder in map(Path, search.ravel()) if root in folder.parents]
    folders = [anchor / folder.relative_to(root) for folder in copied]
    made = [(call[1:end], call[end:]) for call in calls for end in [1 + int(call[0].item())]]
    return Calls(made, [folder for folder in folders if folder.is_dir()], variables)


def _mirrored(path: Path, scratch: Path) -> Path:
    """The copy keeps its place in the tree, so that `../data` still leads there."""
    return scratch / "copy" / path.relative_to(path.anchor)


def _named_above(script: Path) -> list[Path]:
    """What the script names outside its folder, as in `load ../data/x.txt`."""
    text = script.read_text("latin-1").replace("\\", "/")
    names = re.findall(r"(?<![.\w])(?:\.\./)+\w[\w.-]*", text)
    if re.search(r"mfilename|fileparts|\.\.['\"]", text):  # As in fullfile(root, 'data').
        names += [f"../{name}" for name in re.findall(r"""['"]/?(\w[\w.-]{0,99})['"/]""", text)]
    return [path for name in names if (path := (script.parent / name).resolve()).exists()]


def _copy(sources: Sequence[Path], scratch: Path) -> None:
    files = dict.fromkeys(source for source in sources if source.is_file())
    for source in dict.fromkeys(sources):
        for folder, folders, names in os.walk(source, followlinks=True):
            here = Path(folder)
            if {"pyvenv.cfg", "conda-meta"} & {*names, *folders} or here == scratch:
                folders.clear()
                continue
            folders[:] = [name for name in folders if not _is_skipped(here / name)]
            _mirrored(here, scratch).mkdir(parents=True, exist_ok=True)
            files |= dict.fromkeys(here / name for name in names if (here / name).is_file())
            if len(files) > MAX_FILES:
                break
    if len(files) > MAX_FILES or sum(file.stat().st_size for file in files) > MAX_BYTES:
        raise CannotRun(
            f"the script's folder is too large to copy (over {MAX_FILES:,} files or "
            f"{MAX_BYTES // 2**30} GiB): put the script and its data in a folder of their own"
        )
    for file in files:
        _mirrored(file, scratch).parent.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(PermissionError):  # The script could not have read it either.
            shutil.copyfile(file, _mirrored(file, scratch))


def _is_skipped(folder: Path) -> bool:
    is_loop = folder.is_symlink() and folder.parent.resolve().is_relative_to(folder.resolve())
    return is_loop or folder.name.startswith(".") or folder.name == "node_modules"


def _wrap(function: Signature, number: int, work: Path, scratch: Path) -> Path:
    """Put a function that logs each call where Octave looks first, and return its log."""
    assert function.file
    log, copy = scratch / f"{number}.calls", _mirrored(function.file, scratch)
    if re.fullmatch(r"[A-Za-z_]\w*", function.name, re.ASCII):
        copy.rename(copy.with_name(f"pyoctave_real_{number}.m"))
        wrapper = _WRAPPER.format(name=function.name, log=list(bytes(log)), number=number)
        for folder in (work, copy.parent):
            (folder / copy.name).write_text(wrapper)
    return log


def _read(log: Path) -> Iterator[Arguments]:
    with log.open("rb") as stream, contextlib.suppress(EOFError):
        while True:
            yield tuple(unpack(receive(stream)))
