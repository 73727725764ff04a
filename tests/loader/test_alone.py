"""The loader as the sandbox runs it: in a process of its own, under another package name."""

import os
import shutil
import subprocess
import sys

from matplotlib.figure import Figure

from pyoctave_ml.files import PACKAGE
from pyoctave_ml.harness import load_python

PORT = """
import matplotlib.pyplot as plt
def f():
    figure, axes = plt.subplots()
    axes.plot([1, 2])
    figure.savefig('a.png')
    plt.savefig('b.png')
    plt.pause(1000)
    plt.waitforbuttonpress()
    plt.show()
    return plt.get_fignums()
"""
LOAD = """
import pathlib, sys
sys.modules['pyoctave_ml'] = None
from alone.python.loader import load_function
print(load_function(pathlib.Path('port.py'), 'f', pathlib.Path())())
"""


def test_it_runs_alone_and_plots_do_nothing(write, tmp_path):
    write({"port.py": PORT})
    for folder in ("protocol", "python"):
        shutil.copytree(PACKAGE / "runtime" / folder, tmp_path / "alone" / folder)
    done = subprocess.run(
        [sys.executable, "-c", LOAD],
        cwd=tmp_path,
        env=os.environ | {"MPLBACKEND": "Agg"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.stdout == "[]\n", done.stderr
    assert not list(tmp_path.glob("*.png"))


def test_the_program_that_loads_a_port_still_saves_its_own_figures(write, tmp_path, monkeypatch):
    write({"port.py": PORT})
    monkeypatch.chdir(tmp_path)
    load_python("port.py", "f")()
    Figure().savefig("mine.png")
    assert [file.name for file in tmp_path.glob("*.png")] == ["mine.png"]
