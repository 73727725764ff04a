"""The process that holds an oct2py session: the only importer of oct2py.

Importing oct2py starts an Octave, edits the environment, swallows Ctrl-C and deletes
`./octave-workspace` at exit. In a process of its own, in a scratch folder, none of that reaches
the user, and a hang or a crash is cured by replacing the process.
"""

import os
import sys

import numpy as np

from pyoctave_ml.bridge.process import kill_descendants
from pyoctave_ml.worker.serving import Server


def main() -> None:
    server = Server(lambda: kill_descendants(os.getpid()))
    # oct2py imports pandas if it can, which takes longer than Octave does to start.
    sys.modules["pandas"] = None  # type: ignore[assignment]
    try:
        from oct2py import octave

        def answer(request: bytes) -> bytes:
            reply = octave.feval("pyoctave_answer", np.frombuffer(request).reshape(-1, 1))
            return np.asarray(reply, dtype=float).tobytes()

        server.serve(octave.feval("pyoctave_setup"), answer)
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        kill_descendants(os.getpid())
        os._exit(1)


if __name__ == "__main__":
    main()
