"""Calling a handle in an Octave of its own, when no formula can express it."""

from __future__ import annotations

import atexit
import os
import subprocess

import numpy as np

from ..protocol.frames import receive, send
from ..protocol.values import Handle, Server, Value
from ..protocol.wire import pack, unpack

_running: dict[Server, _Octave] = {}


class _Octave:
    """octave/m/pyoctave_evaluate.m, which ends when its input closes. It keeps one handle."""

    def __init__(self, server: Server) -> None:
        self.process = subprocess.Popen(
            server.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=server.folder,
            env={**os.environ, **dict(server.environment)},
        )
        self.handle: Handle | None = None

    def ask(self, handle: Handle, arguments: list[Value]) -> list[Value]:
        assert self.process.stdin and self.process.stdout
        new, self.handle = "" if handle is self.handle else handle, handle
        send(self.process.stdin, pack([new, np.array([[handle.usage.most]], float), *arguments]))
        return unpack(receive(self.process.stdout))


@atexit.register
def stop_octaves() -> None:
    while _running:
        with _running.popitem()[1].process as process:
            process.kill()


def call_in_octave(handle: Handle, arguments: list[Value]) -> list[Value]:
    assert handle.server
    if handle.server not in _running:
        stop_octaves()
        _running[handle.server] = _Octave(handle.server)
    try:
        error, *outputs = _running[handle.server].ask(handle, arguments)
    except BaseException:  # After a deadline, the next reply would be this one's.
        stop_octaves()
        raise
    if error:
        raise ValueError(f"in Octave, {handle.text} fails: {error}")
    return outputs
