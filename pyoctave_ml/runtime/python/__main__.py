"""The process that runs Python files: `python -m runtime.python [SCRATCH]`."""

from __future__ import annotations

import builtins
import functools
import json
import os
import platform
import time
import warnings
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ..protocol.copies import to_copy
from ..protocol.draws import Draws
from ..protocol.frames import Server
from ..protocol.outcomes import flatten
from ..protocol.problems import LoadError
from ..protocol.roles import Convention, from_letters
from ..protocol.scripts import SCRIPT
from ..protocol.wire import pack, unpack
from .calls import call
from .draws import with_draws
from .handles import with_callees
from .loader import departures, load_function
from .watching import Watcher

_chdir = os.chdir
_watcher = functools.cache(Watcher)


def _change_folder(copies: Path | None, path: str | Path | int) -> None:
    """Code that names its own folder in full gets to the copy too."""
    if isinstance(path, (str, Path)) and (copy := to_copy(Path(path).resolve(), copies)).is_dir():
        path = copy
    _chdir(path)


def _loaded(file: Path, name: str, *where: Any) -> tuple[Callable[..., object], list[str]]:
    if name == SCRIPT:
        from .scripts import Script

        return Script(file), []
    return load_function(file, name, *where), departures(file, name, *where)


def answer(packed: bytes) -> bytes:
    """Run a request's calls until its slice of time is used; octave/m/pyoctave_answer.m's twin."""
    request, *values = unpack(packed)
    root, *search = (Path(folder) for folder in request["folders"].ravel())
    copies = Path(request["copies"]) if request["copies"] else None
    os.chdir = functools.partial(_change_folder, copies)
    place = Path(request["file"]), request["name"], root, tuple(search), copies
    convention = Convention._make(request[name] for name in Convention._fields)
    outcomes = []

    def load(file: str, name: str) -> Callable[..., object]:
        return load_function(Path(file), name, root, tuple(search), copies)

    try:
        rest = iter(with_callees(values, load))
        function, unlike_an_import = _loaded(*place)
        if "only_loads" in request:
            return pack([request["token"]])
        watcher = _watcher(function, copies) if request["watched"].item() else None
        run = watcher.call if watcher else functools.partial(call, function)
        end = time.monotonic() + request["slice"].item()
        draws = map(Draws.from_value, np.ravel(request.get("draws", ())))
        for roles in map(from_letters, request["roles"].split(",")):
            once = functools.partial(run, tuple(islice(rest, len(roles))), roles, convention)
            outcomes.append(with_draws(next(draws, None), function, once))
            if time.monotonic() > end:
                break
    except LoadError as error:
        return pack([request["token"], error.kind.value, str(error), error.package])
    if watcher:
        outcomes[0] = outcomes[0]._replace(
            outputs=(*outcomes[0].outputs, json.dumps([watcher.blocks, watcher.compared]))
        )
    return pack([request["token"], "", "\n".join(unlike_an_import), "", *flatten(outcomes)])


def main() -> None:
    server = Server()
    os.environ["MPLBACKEND"] = "Agg"
    builtins.input = lambda prompt="", /: ""
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    server.serve(f"Python {platform.python_version()}", answer)


if __name__ == "__main__":
    main()
