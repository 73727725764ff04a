"""The pytest plugin, in a project of its own."""

import os
import subprocess
import sys


def run_pytest(folder, *arguments, **environment):
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    return done.stdout + done.stderr


def test_recording_under_xdist_then_running_without_octave(m_file, write, tmp_path):
    m_file("y = f (x)", "y = round (x);")
    write(
        "test_port.py",
        """
        import numpy as np, pytest

        @pytest.mark.parametrize("f", [lambda x: np.trunc(x + np.copysign(0.5, x)), np.round])
        def test_f(parity, f):
            parity(f, "matlab", inputs="x: n x 1", recording="f.rec")
        """,
    )
    assert "run pytest --parity-record" in run_pytest(tmp_path)
    assert "1 failed, 1 passed" in run_pytest(tmp_path, "--parity-record", "-n", "2")
    replayed = run_pytest(tmp_path, OCTAVE_EXECUTABLE="absent")
    assert "1 failed, 1 passed" in replayed
    assert "f: differ" in replayed
    test = tmp_path / "test_port.py"
    m_file("y = f (x)", "y = round (x);", "other")
    test.write_text(test.read_text().replace('"matlab"', '"other"'))
    assert "made from another reference" in run_pytest(tmp_path)
    test.write_text(test.read_text().replace('"other"', '"matlab"').replace("n x 1", "1 x n"))
    assert "made with other options" in run_pytest(tmp_path)
    assert "2 failed" in run_pytest(tmp_path, "--parity-live", OCTAVE_EXECUTABLE="absent")


def test_it_costs_nothing_where_unused(write, tmp_path):
    write(
        "test_other.py",
        """
        import sys

        def test_light():
            assert "pyoctave_ml.pytest_plugin" in sys.modules
            assert not {"numpy", "pyoctave_ml.harness"} & set(sys.modules)
        """,
    )
    assert "1 passed" in run_pytest(tmp_path)
