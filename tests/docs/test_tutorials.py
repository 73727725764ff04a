"""Run the commands of the tutorials."""

import re
import shlex
import shutil
import subprocess
import sys

from tests.support import ROOT, run_cli


def test_the_guide(tmp_path):
    """Each command is followed by its exit code, where that is not 0."""
    folder = shutil.copytree(ROOT / "examples" / "scores", tmp_path / "scores")
    (folder / "tests" / "scores.rec").unlink()
    guide = (ROOT / "docs" / "guide.md").read_text(encoding="utf-8")
    commands = re.findall(r"^((?:pyoctave-ml|pytest)\b.*?)(?: +# exit (\d))?$", guide, re.MULTILINE)
    assert len(commands) >= 5
    for command, code in commands:
        program, *arguments = shlex.split(command)
        if program == "pytest":
            done = subprocess.run([sys.executable, "-m", "pytest", *arguments], cwd=folder)
        else:
            done = run_cli(*arguments, cwd=folder)
        assert done.returncode == int(code or 0), (command, done)
    assert (folder / "tests" / "test_scores.py").read_text() in guide
