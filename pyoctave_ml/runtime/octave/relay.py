"""The process that holds an oct2py session: the only importer of oct2py.

Importing oct2py starts an Octave, edits the environment, swallows Ctrl-C and deletes
`./octave-workspace` at exit. In a process of its own, in a scratch folder, none of that reaches
the user, and a hang or a crash is cured by replacing the process.
"""

import contextlib
import gc
import os
import shlex
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from pyoctave_ml.runtime.process import RESTART, kill_descendants
from pyoctave_ml.runtime.protocol.frames import Server


class _Restart(BaseException):
    """Not an `Exception`, so that it passes through oct2py."""


def main() -> None:
    server = Server(lambda: kill_descendants(os.getpid()))
    # oct2py imports pandas if it can, which takes longer than Octave does to start.
    sys.modules["pandas"] = None  # type: ignore[assignment]
    try:
        gc.disable()  # The imports make no garbage, and looking for it takes a tenth of their time.
        from octave_kernel.kernel import STDIN_PROMPT, OctaveEngine

        _split_commands_as_they_are_quoted()
        # It would start a second Octave, only to ask its version.
        OctaveEngine._validate_executable = lambda self, executable: ""  # type: ignore[method-assign]
        from oct2py import octave

        gc.freeze()
        gc.enable()
        # A call would first send these to Octave. Nothing plots.
        OctaveEngine.plot_settings = None  # type: ignore[assignment]

        while True:
            # The whole conversation is one call. Between two, Octave would read its path again.
            octave._engine.stdin_handler = partial(_pass_on, server)
            with contextlib.suppress(_Restart):
                octave.feval("pyoctave_converse", STDIN_PROMPT, nout=0)
                raise EOFError("Octave has stopped answering")
            kill_descendants(os.getpid())
            os.chdir(tempfile.mkdtemp())  # Away from any file that the last Octave left.
            octave.restart()
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        kill_descendants(os.getpid())
        os._exit(1)


def _pass_on(server: Server, prompt: str) -> str:
    """Octave asks for input when its reply is ready, as m/pyoctave_converse.m describes."""
    folder = Path(os.environ["OCT2PY_TEMP_DIR"])
    reply = (folder / "reply").read_bytes()
    # A file that is new is not flushed to disk, as one that is emptied and written again may be.
    for name in ("reply", "request"):
        (folder / name).unlink(missing_ok=True)
    if (request := server.exchange(reply)) == RESTART:
        raise _Restart
    (folder / "request").write_bytes(request)
    return ""


def _split_commands_as_they_are_quoted() -> None:
    """octave_kernel quotes a path with a space or an accent as a POSIX shell does, on any system.

    On Windows metakernel would keep those quotes as part of the path, so it is given the words.
    """
    from metakernel import pexpect

    def spawn(command: str, args: None, **options: Any) -> object:
        program, *arguments = shlex.split(command)
        return pexpect.spawn(program, arguments, **options)

    pexpect.spawnu = spawn  # type: ignore[assignment]


if __name__ == "__main__":
    main()
