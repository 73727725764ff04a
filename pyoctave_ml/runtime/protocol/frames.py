"""Frames on a pipe, and the loop that answers them."""

from __future__ import annotations

import os
import queue
import shutil
import struct
import sys
import threading
from collections.abc import Callable
from typing import IO

_LENGTH = struct.Struct("<Q")
MAX_FRAME = 2**30


def send(stream: IO[bytes], frame: bytes) -> None:
    stream.write(_LENGTH.pack(len(frame)))
    stream.write(frame)
    stream.flush()


def receive(stream: IO[bytes], limit: int = MAX_FRAME) -> bytes:
    """Read one frame, or raise `EOFError`."""
    header = stream.read(_LENGTH.size)
    if len(header) < _LENGTH.size:
        raise EOFError("the process ended")
    (length,) = _LENGTH.unpack(header)
    if length > limit:
        raise EOFError(f"its reply is larger than {limit // 2**20} MiB")
    frame = stream.read(length)
    if len(frame) < length:
        raise EOFError("the process ended")
    return frame


class Server:
    """Takes the standard streams for frames, so that user code cannot read or print into them."""

    def __init__(self, stop_children: Callable[[], None] = lambda: None) -> None:
        self._incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._stop_children = stop_children
        self._nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(self._nowhere, 0)
        os.dup2(2, 1)
        threading.Thread(target=self._listen, daemon=True).start()

    def serve(self, greeting: str, answer: Callable[[bytes], bytes]) -> None:
        """Say that start-up is over, then answer requests for ever."""
        request = self.exchange(greeting.encode())
        while True:
            request = self.exchange(answer(request))

    def exchange(self, reply: bytes) -> bytes:
        """Send the greeting or a reply, and wait for a request. Only start-up is logged."""
        os.dup2(self._nowhere, 1)
        os.dup2(self._nowhere, 2)
        send(self._outgoing, reply)
        return self._requests.get()

    def _listen(self) -> None:
        """Read in a thread, to notice that the parent was killed even while user code hangs."""
        try:
            while True:
                self._requests.put(receive(self._incoming))
        finally:
            self._stop_children()
            for scratch in sys.argv[1:]:
                shutil.rmtree(scratch, ignore_errors=True)
            os._exit(0)
