"""The process that runs Python files: `python -m worker [SCRATCH]`."""

from __future__ import annotations

import builtins
import functools
import os
import platform
import time
import warnings
from itertools import islice
from pathlib import Path

import numpy as np

from .calls import Convention, call
from .outcomes import flatten
from .serving import Server
from .source import LoadError, load_function
from .wire import pack, unpack

_load = functools.cache(load_function)


def answer(packed: bytes) -> bytes:
    """Run a request's calls until its slice of time is used; bridge/m/pyoctave_answer.m's twin."""
    request, *values = unpack(packed)
    root, *search = (Path(folder) for folder in request["folders"].ravel())
    try:
        function = _load(Path(request["file"]), request["name"], root, tuple(search))
    except LoadError as error:
        return pack([request["token"], error.kind, str(error)])
    convention = Convention(request["vectors"], request["integers"])
    rest, outcomes, end = iter(values), [], time.monotonic() + request["slice"].item()
    for roles in request["roles"].split(","):
        outcomes.append(call(function, tuple(islice(rest, len(roles))), roles, convention))
        if time.monotonic() > end:
            break
    return pack([request["token"], "", "", *flatten(outcomes)])


def main() -> None:
    server = Server()
    os.environ["MPLBACKEND"] = "Agg"
    builtins.input = lambda prompt="", /: ""
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    server.serve(f"Python {platform.python_version()}", answer)


if __name__ == "__main__":
    main()
