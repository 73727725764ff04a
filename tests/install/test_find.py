import os
import subprocess
import sys
from pathlib import Path

import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.runtime.octave import find
from pyoctave_ml.runtime.octave.find import Installation, Octave, find_bubblewrap, find_octave
from tests.support import run_cli, run_octave


def program(path):
    path = path.with_suffix(".exe") if os.name == "nt" else path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o755)
    return path


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A machine with no Octave, on which starting a process is an error."""
    monkeypatch.delenv("OCTAVE_EXECUTABLE", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PYOCTAVE_ML_CACHE", str(tmp_path / "cache"))
    monkeypatch.setitem(find._USUAL_FOLDERS, sys.platform, [str(tmp_path / "Octave-*")])
    monkeypatch.delattr(subprocess, "Popen")
    return tmp_path


def test_no_octave_gives_the_remedy(bare):
    with pytest.raises(CannotRun, match=r"^[^\n]*pyoctave-ml octave --install[^\n]*$"):
        find_octave()


def test_each_place_wins_over_the_one_before(bare, monkeypatch):
    for name in "Octave-9.4/octave-cli", "Octave-10.3/octave-cli", "bin/octave", "bin/octave-cli":
        expected = program(bare / name)
        assert find_octave().executable == expected
    ours = program(Installation().programs / "octave-cli")
    assert find_octave().executable == expected
    Installation().receipt.touch()
    assert find_octave().executable == ours
    monkeypatch.setenv("OCTAVE_EXECUTABLE", str(named := program(bare / "my octave/octave")))
    assert find_octave().executable == named
    assert "--no-window-system" in find_octave().command


def test_a_wrong_variable_is_not_passed_over(bare, monkeypatch):
    program(bare / "bin/octave-cli")
    monkeypatch.setenv("OCTAVE_EXECUTABLE", str(bare))
    with pytest.raises(CannotRun, match=r"OCTAVE_EXECUTABLE is .* not a program"):
        find_octave()


@pytest.mark.parametrize("home", ["env", "env/Library"])
def test_only_condas_octave_gets_a_home(tmp_path, home):
    octave = Octave(program(tmp_path / home / "bin/octave-cli"))
    assert octave.environment == {}
    (tmp_path / "env/conda-meta").mkdir()
    assert octave.environment["OCTAVE_HOME"] == str(tmp_path / home)


def test_bubblewrap_is_found_beside_our_octave(bare):
    ours = program(Installation().programs / "bwrap")
    assert find_bubblewrap() is None
    Installation().receipt.touch()
    assert find_bubblewrap() == ours


def test_another_program_is_no_octave():
    with pytest.raises(CannotRun, match="not a working Octave"):
        Octave(Path(sys.executable)).version()


def test_the_command_names_the_real_octave(tmp_path):
    version, path = run_octave("disp(version)", tmp_path).strip(), find_octave().executable
    assert run_cli("octave").stdout == f"GNU Octave {version} at {path}\n"
    assert run_cli("octave", "--path").stdout == f"{path}\n"
