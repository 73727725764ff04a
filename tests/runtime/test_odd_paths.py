"""Octave starts wherever it, this package and the temporary folder are."""

import os
import shutil

import pytest

from pyoctave_ml.files import PACKAGE
from pyoctave_ml.runtime.octave.find import find_octave
from tests.support import run_cli

# Without a pty, metakernel splits the command by Windows's rules and talks through pipes.
AS_ON_WINDOWS = """
    import os, sys, types

    if any(word.endswith(".relay") for word in sys.orig_argv):
        from metakernel import pexpect
        from pexpect.popen_spawn import PopenSpawn

        pexpect.pty, pexpect.PopenSpawn = None, PopenSpawn
        pexpect.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
        open(os.environ["SIGN_OF_PIPES"], "w").close()
"""


@pytest.mark.skipif(os.name == "nt", reason="makes a symbolic link")
@pytest.mark.parametrize("as_on_windows", [False, True])
def test_a_space_an_accent_and_an_apostrophe(tmp_path, write, m_file, as_on_windows):
    home = tmp_path / "Zoë O'Neil (x86)"
    shutil.copytree(PACKAGE, home / PACKAGE.name)
    (home / "octave-cli").symlink_to(find_octave().executable)
    (home / "temp").mkdir()
    if as_on_windows:
        write(home / "sitecustomize.py", AS_ON_WINDOWS)
    m_file("y = twice (x)", "y = 2 * x;")
    write("port.py", "def twice(x): return 2 * x")
    done = run_cli(
        *("check", "port.py", "--against", "matlab", "--inputs", "x:real", "--cases", 5),
        cwd=tmp_path,
        env={
            "OCTAVE_EXECUTABLE": str(home / "octave-cli"),
            "PYTHONPATH": str(home),
            "TMPDIR": str(home / "temp"),
            "SIGN_OF_PIPES": str(tmp_path / "pipes"),
        },
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "pipes").exists() == as_on_windows
