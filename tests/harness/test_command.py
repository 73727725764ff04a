"""`pyoctave-ml check` as people run it."""

import json
import re
import subprocess
import sys

from tests.support import run_cli, run_octave


def test_the_default_check(tmp_path):
    done = run_cli("check", "--cases", 40, "--seed", 7, "--plot", tmp_path / "drift.png")
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"fmincg +logic, bit for bit +generated +40 +0 +agree", done.stdout)
    assert re.search(r"oneVsAll +long run, within noise +iris +1 .* agree", done.stdout)
    assert re.search(r"agree \(Octave \d+\.\d+.*, seed 7\)", done.stdout)
    assert (tmp_path / "drift.png").read_bytes().startswith(b"\x89PNG")


def test_the_lines_to_paste_give_the_values_shown(write, tmp_path):
    port = write("it's [red]/port.py", "import numpy as np\ndef sigmoid(z): return np.tanh(z)")
    done = run_cli("check", port, "--json")
    assert done.returncode == 1
    (difference,) = (result["difference"] for result in json.loads(done.stdout)["results"])
    in_octave, in_python = ("\n".join(lines) for lines in difference["paste"].values())
    printed = subprocess.check_output([sys.executable, "-c", in_python], text=True)
    assert difference["got"][:8] in printed
    assert difference["expected"][:8] in run_octave(in_octave, tmp_path)


def test_what_cannot_run_exits_with_2_and_one_line():
    for arguments, environment, remedy in [
        ([], {"OCTAVE_EXECUTABLE": "absent"}, "set it to the path of octave-cli"),
        (["absent.py"], {}, "does not exist"),
        (["--suite", "ex9"], {}, "choose from"),
    ]:
        done = run_cli("check", *arguments, env=environment)
        assert (done.returncode, done.stdout) == (2, "")
        assert remedy in done.stderr
        assert done.stderr.count("\n") == 1
