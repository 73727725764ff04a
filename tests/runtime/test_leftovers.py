"""However a command ends, it leaves no process or file behind and touches nothing of the user's."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import run_cli


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_stopping_a_busy_check(tmp_path, m_file, write, name):
    busy, scratch = tmp_path / "busy", tmp_path / "scratch"
    scratch.mkdir()
    m_file("g = sigmoid (z)", f"fclose (fopen ('{busy}', 'w')); while (true), end")
    port = write("port.py", "def sigmoid(z): return z")
    command = ["check", port, "--against", tmp_path / "matlab", "--timeout", "600"]
    with subprocess.Popen(
        [sys.executable, "-m", "pyoctave_ml", *command],
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as check:
        wait_until(busy.exists)
        descendants = psutil.Process(check.pid).children(recursive=True)
        assert any("octave" in process.name() for process in descendants)
        check.send_signal(getattr(signal, name))
        assert check.wait(20) not in (0, 1)
        assert b"Traceback" not in check.stderr.read()
    wait_until(lambda: all(map(is_gone, descendants)) and not list(scratch.iterdir()), 20)


def test_the_users_folder_and_start_up_file_are_left_alone(tmp_path, write):
    write("home/.octaverc", "exit (5)")
    write("work/.octaverc", "exit (5)")
    workspace = write("work/octave-workspace", "precious")
    environment = {"HOME": str(tmp_path / "home"), "TMPDIR": str(write("tmp/kept", "").parent)}
    environment |= {"OCTAVE_EXECUTABLE": run_cli("octave", "--path").stdout.strip()}
    before = set(tmp_path.rglob("*"))
    done = run_cli("check", "--only", "sigmoid", cwd=workspace.parent, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    assert workspace.read_text() == "precious"
    assert set(tmp_path.rglob("*")) == before
