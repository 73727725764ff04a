"""A child process that answers frames, under a wall-clock deadline."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import psutil

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.runtime.protocol.frames import MAX_FRAME, receive, send

START_SECONDS = 120
RESTART = b""  # No other request is empty.


class Hung(Exception):
    """The process missed its deadline, and was killed."""


class Died(Exception):
    """The process ended, or sent something that is no reply."""


def kill_descendants(pid: int) -> None:
    """Kill by descent, never by name: the user may have an Octave of their own open."""
    with contextlib.suppress(psutil.Error):
        descendants = psutil.Process(pid).children(recursive=True)
        for process in descendants:
            with contextlib.suppress(psutil.Error):
                process.kill()


class Process:
    """Starts at once, in a scratch folder that goes when the process does.

    `launch` is given that folder, and returns the command and its whole environment.
    """

    def __init__(
        self,
        launch: Callable[[Path], tuple[Sequence[str], Mapping[str, str]]],
        max_reply: int = MAX_FRAME,
    ) -> None:
        self.scratch = scratch = Path(tempfile.mkdtemp(prefix="pyoctave-ml-")).resolve()
        self._log, self._max_reply, self._greeting = scratch / "log", max_reply, ""
        try:
            (scratch / "work").mkdir()
            command, environment = launch(scratch)
            with self._log.open("wb") as log:
                # A session of its own keeps the terminal's Ctrl-C for us to act on.
                self._child = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    cwd=scratch / "work",
                    env={**environment, "PWD": str(scratch / "work")},
                    start_new_session=True,
                )
        except BaseException:
            shutil.rmtree(scratch)
            raise
        self._owner = os.getpid()
        self.close = weakref.finalize(self, _dispose, self._child, scratch, self._owner)

    @property
    def alive(self) -> bool:
        return self._owner == os.getpid() and self.close.alive and self._child.poll() is None

    def greeting(self) -> str:
        """Wait for start-up, and return the language and version that the process gives."""
        if not self._greeting:
            try:
                self._greeting = self._exchange(None, START_SECONDS).decode(errors="replace")
            except (Hung, Died) as error:
                said = self._log.read_text("utf-8", "replace") if self.close.alive else ""
                self.close()
                cause = " ".join(said.strip().splitlines()[-3:])[:500] or error
                raise CannotRun(f"a worker process did not start: {cause}") from None
        return self._greeting

    def restart(self) -> None:
        """Have a relay start another Octave, which is far quicker than another relay. It then
        greets again, and this does not wait for that."""
        if not self._greeting:  # It is still starting, so its Octave has run nothing.
            return
        self._greeting = ""
        assert self._child.stdin
        try:
            send(self._child.stdin, RESTART)
        except OSError:
            self.close()

    def ask(self, request: bytes, seconds: float) -> bytes:
        """Return the reply. After any failure the process is gone, so no reply comes late."""
        self.greeting()
        try:
            return self._exchange(request, seconds)
        except BaseException:
            self.close()
            raise

    def _exchange(self, request: bytes | None, seconds: float) -> bytes:
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            _kill(self._child)

        timer = threading.Timer(seconds, expire)
        timer.daemon = True
        timer.start()
        assert self._child.stdin and self._child.stdout
        try:
            if request is not None:
                send(self._child.stdin, request)
            return receive(self._child.stdout, self._max_reply)
        except (EOFError, OSError, ValueError) as error:
            if expired.is_set():
                raise Hung(f"no answer in {seconds:g} s") from None
            raise Died(str(error) if isinstance(error, EOFError) else "the process ended") from None
        finally:
            timer.cancel()


def _kill(child: subprocess.Popen[bytes]) -> None:
    if child.poll() is None:
        with contextlib.suppress(psutil.Error):
            psutil.Process(child.pid).suspend()  # So that it starts nothing while we list.
        kill_descendants(child.pid)
        child.kill()


def _dispose(child: subprocess.Popen[bytes], scratch: Path, owner: int) -> None:
    if os.getpid() != owner:  # A fork inherits the object, not the process.
        return
    _kill(child)
    child.wait()
    for stream in (child.stdin, child.stdout):
        with contextlib.suppress(OSError):
            assert stream
            stream.close()
    shutil.rmtree(scratch, ignore_errors=True)
