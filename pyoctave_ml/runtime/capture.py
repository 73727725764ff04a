"""Running the user's script, or functions' examples, on a scratch copy, to see their calls."""

import contextlib
import hashlib
import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from pyoctave_ml import syntax
from pyoctave_ml.runtime.launch import OCTAVE_SIDE
from pyoctave_ml.runtime.octave.layout import home_of, name_of, path_for
from pyoctave_ml.runtime.octave.runnable import RunnableCopy
from pyoctave_ml.runtime.protocol.copies import from_copy
from pyoctave_ml.runtime.protocol.frames import receive
from pyoctave_ml.runtime.protocol.outcomes import CallStatus
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.roles import Convention, by_shape
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.protocol.values import Arguments, Value
from pyoctave_ml.runtime.protocol.wire import pack, unpack
from pyoctave_ml.runtime.session import Call, Session, Target

# Of each function's small calls, and again of its large ones. A call counts as at least 1 kB.
MAX_BYTES = 32_000_000
SLOW_SECONDS = 1.0

_RUNNER = OCTAVE_SIDE / "script" / "pyoctave_script.m"
_WRAPPER = """function varargout = {name} (varargin)
  varargout = {{}};
  began = builtin ("time");
  [varargout{{1:nargout}}] = {real} (varargin{{:}});
  {logging}
end
"""
_LOG = "varargout = pyoctave_capture ({number}, {limit}, varargin, varargout, began);"
# A function's cases must not depend on which other functions' examples were run.
_LOG_OWN = f'if (strcmp (getenv ("PYOCTAVE_EXAMPLE"), "{{number}}")) {_LOG} end'
_START_EXAMPLE = """clear -variables; setenv ("PYOCTAVE_EXAMPLE", "{number}");
rand ("state", {seed}); randn ("state", {seed});
"""


class Calls(NamedTuple):
    """A function's arguments and outputs in each distinct call, and, as of the first, the user's
    folders on the path and the global variables. `left_out` counts the calls past the limit.

    `points` are where the script called the handles that it returned: a count of outputs, and then
    the arguments. `slow` has the seconds of each call that was slow, by its place in `made`.
    """

    made: list[tuple[Arguments, Arguments]]
    folders: list[Path]
    variables: dict[str, Value]
    left_out: int
    points: Sequence[Arguments] = ()
    slow: Mapping[int, float] = MappingProxyType({})

    @property
    def nargout(self) -> int:
        return max([1, *(len(outputs) for _, outputs in self.made)])


class Capture(NamedTuple):
    """The calls by function. `stopped` is why the script ended early, if it did."""

    calls: dict[str, Calls]
    stopped: str


def capture(
    script: Path | Mapping[str, Sequence[str]],
    functions: Sequence[Signature],
    helpers: Sequence[Path],
    seed: int,
    new_session: Callable[..., Session],
) -> Capture:
    """Run a script, or else each function's own pieces of code, of which any may fail.

    They get a session of their own, since they may leave any state behind.
    """
    files = [function.file for function in functions if function.file]
    first, is_script = (script, True) if isinstance(script, Path) else (files[0], False)
    with tempfile.TemporaryDirectory(prefix="pyoctave-ml-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder).resolve()
        copy = RunnableCopy(scratch / "copy")
        session = new_session(copies=copy)
        logs: dict[str, Path] = {}
        try:
            session.start()
            work = first.parent if is_script else home_of(first)
            homes = [*dict.fromkeys([work, *map(home_of, files)])]
            for home in homes:
                copy.add(home, whole=is_script)
            for file in files:
                copy.add(path_for(file)[0])
            if isinstance(script, Path):
                driver = copy.script(script)
                homes += [file.parent for file in files if _is_live_function(file)]
            else:  # An example must find its function, even a private one.
                homes = [*dict.fromkeys(folder for file in files for folder in path_for(file))]
                driver = scratch / "call_driver.m"
                driver.write_text(_running([script[f.name] for f in functions], seed))
            logging = _LOG if is_script else _LOG_OWN
            own = [file.name for file in syntax.functions_in(first)] if is_script else []
            logs = {
                function.name: _wrap(function, k, work, copy, logging, own)
                for k, function in enumerate(functions, 1)
            }
            target = Target(_RUNNER.stem, _RUNNER, (*homes, *helpers, _RUNNER.parent))
            call = Call((str(copy.of(work)), str(driver), np.array([[seed]], float)), by_shape(3))
            (outcome,) = session.run(target, [call], 1, Convention())
            stopped = "" if outcome.status is CallStatus.RETURNED else outcome.message
        except LoadError as error:  # It called into a package that is not installed.
            stopped = str(error)
        finally:
            session.close(is_spoilt=True)
        calls = {name: _read(log, copy, first.anchor) for name, log in logs.items() if log.exists()}
    return Capture(calls, stopped)


def _as_data(text: str) -> str:
    return f"char ({list(text.encode(errors='replace'))})"


def _running(examples: Sequence[Sequence[str]], seed: int) -> str:
    lines = []
    for number, pieces in enumerate(examples, 1):
        lines.append(_START_EXAMPLE.format(number=number, seed=seed))
        lines += [f'eval ({_as_data(piece)}, "");\n' for piece in pieces]
    return "".join(lines)


def _wrap(
    function: Signature,
    number: int,
    work: Path,
    copy: RunnableCopy,
    logging: str,
    shadowed: Collection[str],
) -> Path:
    """Put a function that logs each call where Octave looks first, and return its log.

    A script's own functions come first still: `shadowed` has the names of their files.
    """
    assert function.file
    logging = logging.format(number=number, limit=MAX_BYTES)
    for file in filter(Path.exists, copy.places_of(function.file)):
        if not (file.stem.isascii() and file.stem.isidentifier()):
            break
        real = file.rename(file.with_name(f"pyoctave_real_{number}.m"))
        copy.origins[real] = function.file
        wrapper = _WRAPPER.format(name=file.stem, real=name_of(real), logging=logging)
        places = [file]
        is_on_the_path = function.file.parent == home_of(function.file)
        if (is_on_the_path or _is_live_function(function.file)) and file.name not in shadowed:
            places.append(copy.of(work) / file.name)
        for place in places:
            place.write_text(wrapper)
            place.with_suffix(".m.wrapper").touch()  # So that no error is said to be in it.
    return copy.root.parent / f"{number}.calls"


def _is_live_function(file: Path) -> bool:
    return syntax.source_of(file).name == f"{file.stem}.mlx"


def _points(log: Path) -> list[Arguments]:
    points = []
    with (
        contextlib.suppress(FileNotFoundError, EOFError),
        log.with_suffix(".points").open("rb") as stream,
    ):
        while True:
            points.append(tuple(unpack(receive(stream))))
    return points


def _read(log: Path, copy: RunnableCopy, anchor: str) -> Calls:
    """m/script/pyoctave_capture.m gives the layout. A script that was killed may cut it short."""
    made: dict[bytes, tuple[Arguments, Arguments]] = {}
    took: dict[bytes, float] = {}
    folders: list[Path] = []
    variables: dict[str, Value] = {}
    kept = total = 0
    with log.open("rb") as stream, contextlib.suppress(EOFError):
        search, variables = unpack(receive(stream))
        copied = [folder for folder in map(Path, search.ravel()) if copy.root in folder.parents]
        folders = [from_copy(folder, copy.root, anchor) for folder in copied]
        while True:
            so_far, counts, *values = unpack(receive(stream))
            total, kept, rest = int(so_far.item()), kept + len(counts), iter(values)
            for inputs, nout, seconds in counts.tolist():
                arguments, outputs = (tuple(islice(rest, int(n))) for n in (inputs, nout))
                key = hashlib.sha256(pack(arguments)).digest()
                if key not in made or len(outputs) >= len(made[key][1]):
                    made[key], took[key] = (arguments, outputs), seconds
    folders = [folder for folder in folders if folder.is_dir() or syntax.outer_file(folder)]
    slow = {place: seconds for place, seconds in enumerate(took.values()) if seconds > SLOW_SECONDS}
    return Calls(list(made.values()), folders, variables, total - kept, _points(log), slow)
