"""tools/run.py in a scratch checkout. Its real installations are left to CI."""

import importlib.util
import shutil
import sys

import pytest

from tests.support import ROOT


@pytest.fixture
def tool(tmp_path):
    (tmp_path / "tools").mkdir()
    (tmp_path / "pyproject.toml").write_text("# one")
    copy = shutil.copy(ROOT / "tools/run.py", tmp_path / "tools")
    spec = importlib.util.spec_from_file_location("run", copy)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_an_unknown_job_gets_the_usage(tool, capsys):
    assert tool.main("tset") == 2
    assert "check|test|benchmark" in capsys.readouterr().err


def test_an_old_python_is_refused_before_anything_is_made(tool):
    tool.OLDEST = (9, 0)
    with pytest.raises(tool.SetupFailed, match=r"Python 9\.0 or newer, not 3\."):
        tool.main("check")
    assert not tool.VENV.exists()


def test_only_a_half_made_venv_is_made_again(tool):
    works = tool.works
    # As on a Python without ensurepip, which is also quicker.
    tool.works = lambda *command: "venv" not in command and works(*command)
    tool.VENV.mkdir()
    tool.make_venv()
    (kept := tool.VENV / "kept").touch()
    tool.make_venv()
    assert kept.exists()
    tool.UNFINISHED.touch()
    tool.make_venv()
    assert not kept.exists()
    assert works(tool.PYTHON, "--version")


def test_pip_runs_only_when_something_changed(tool):
    asked = []
    tool.VENV.mkdir()
    tool.PYTHON, tool.works = sys.executable, lambda *command: True
    tool.run = lambda *command: asked.append(command[-1]) or True
    for extra in "", "", "[test]", "[test]":
        tool.install_packages(extra)
    (tool.ROOT / "pyproject.toml").write_text("# two")
    tool.install_packages("")
    assert asked == [".", ".[test]", "."]
