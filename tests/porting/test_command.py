"""One folder with a little of everything goes through the command, once."""

import os
import re
import shutil
import zlib
from types import SimpleNamespace

import pytest

from pyoctave_ml.translate.porting import port
from tests.layouts.kit import live_script
from tests.porting.kit import contents, folder_of, function, run_python, status
from tests.support import run_cli

DRIVER = """%% Data
X = load ("points.txt");
%% Results
total = ridge ([0.5; 2], X, 0.25) + geo.area (3.5) + copy (2.5);
addpath lib
cubed = cube (twice (1.5));
show (X);
function y = cube (x)
  y = x * x * x;
end
"""
FILES = {
    "driver.m": DRIVER,
    "points.txt": "1.5 2\n3 4.25\n5 7\n",
    "unused.txt": "1\n",
    "ridge.m": function(
        "J = ridge (theta, X, lambda)",
        "% Cost of ridge regression.",
        "m = size (X, 1);",
        "r = X * theta;",
        "J = r' * r + lambda * tidy (theta' * theta);  % spared",
    ),
    "private/tidy.m": function("y = tidy (x)", "y = x .+ 1;"),
    "+geo/area.m": function("a = area (r)", "a = r * r;"),
    "copy.m": function("y = copy (x)", "y = x / 2;"),
    "show.m": function("show (X)", "plot (X(:, 1), X(:, 2));"),
    "partly.m": function("y = partly (x)", "y = 2 * x;", "eval ('y = y + 1;');"),
    "broken.m": "function y = broken (x)\n  y = (x + ;\nend\n",
    "Shape.m": "classdef Shape\n  properties\n    side\n  end\nend\n",
    # Its timing agrees only if the noise is measured, and passes only if that is recorded.
    "test_lab.mlx": live_script("tic; a = 3;", "b = a * 4.5; seconds = toc;"),
    "lib/twice.m": function("y = twice (x)", "y = 2 * x;"),
    "extra/other.m": function("y = other (x)", "y = x;"),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    root = tmp_path_factory.mktemp("porting")
    marker = root / "marker"
    unsafe = {"hand_in.m": "send\n", "send.m": function("send ()", f"system ('touch {marker}');")}
    before = contents(folder_of(root, FILES | unsafe))
    inputs = ("--inputs", "partly(x: scalar)")
    done = run_cli("port", "matlab", "-o", "python", "--cases", "20", *inputs, cwd=root)
    assert done.stdout, done.stderr
    return SimpleNamespace(root=root, out=root / "python", done=done, before=before, marker=marker)


def test_each_file_has_its_own_and_none_hides_a_module(run):
    names = {name for name in contents(run.out) if not name.startswith((".", "tests/"))}
    assert names == {
        *("driver.py", "ridge.py", "tidy.py", "geo/area.py", "copy_.py", "show.py", "partly.py"),
        *("broken.py", "Shape.py", "test_lab.py", "hand_in.py", "send.py", "twice.py"),
        *("octave_helpers.py", "points.txt", "pyproject.toml"),
    }
    assert contents(run.root / "matlab") == run.before


def test_the_report_has_every_function_and_script(run):
    rows = [line.split() for line in run.done.stdout.splitlines() if re.match(r" \S", line)]
    verdicts = {row[0]: row[-1] for row in rows if row and row[-1] in ("agree", "differ")}
    agreeing = ("ridge", "geo.area", "copy", "twice", "cube", "driver", "test_lab")
    assert verdicts == dict.fromkeys(agreeing, "agree") | {"partly": "differ"}, run.done.stdout
    assert run.done.returncode == 1


def test_the_summary_has_what_was_not_translated_or_run(run):
    for line in (
        "partly.m, line 3: eval",
        "broken.m, line 2: a file that cannot be parsed",
        "Shape.m, line 1: classdef",
        "hand_in (not run, since it may run commands)",
        "nothing calls into them: extra",
    ):
        assert line in run.done.stdout
    assert not run.marker.exists()


def test_each_file_says_at_its_top_how_it_fared(run):
    for name, words in {
        "ridge": "it agreed with Octave on",
        "driver": "it agreed with Octave",
        "partly": "DOES NOT AGREE",
        "broken": "NOT CHECKED",
        "tidy": "NOT CHECKED on its own",
        "hand_in": "NOT CHECKED: not run",
        "Shape": "NOT TRANSLATED",
    }.items():
        assert words in status(run.out / f"{name}.py")


def test_the_code_is_tidy_and_runs_by_itself(run):
    for words in (["check"], ["format", "--check"]):
        done = run_python("-m", "ruff", *words, "--isolated", "--no-cache", cwd=run.out)
        assert done.returncode == 0, done.stdout
    assert "# noqa: F841" in (run.out / "ridge.py").read_text()
    assert (run.out / "driver.py").read_text().endswith("plt.show()\n")
    assert "plt" not in (run.out / "test_lab.py").read_text()
    done = run_python("driver.py", cwd=run.out, env=os.environ | {"MPLBACKEND": "agg"})
    assert done.returncode == 0, done.stderr
    failed = run_python("-c", "from broken import broken; broken(1)", cwd=run.out)
    assert "NotImplementedError" in failed.stderr


def test_no_file_names_a_folder_of_this_machine(run):
    for name, data in contents(run.out).items():
        text = zlib.decompress(data.partition(b"\n")[2]) if name.endswith(".rec") else data
        assert name == "send.py" or run.root.name.encode() not in text, name


def test_pytest_is_green_without_octave_and_guards_the_code(run, tmp_path):
    out = shutil.copytree(run.out, tmp_path / "moved")
    options = {"cwd": out, "env": os.environ | {"OCTAVE_EXECUTABLE": "absent"}}
    done = run_python("-m", "pytest", "-q", **options)
    assert done.returncode == 0 and "5 passed, 1 xfailed" in done.stdout, done.stdout
    (out / "tidy.py").write_text((out / "tidy.py").read_text().replace("x + 1", "x + 2"))
    done = run_python("-m", "pytest", "-qx", **options)
    assert done.returncode == 1 and "ridge: differ" in done.stdout, done.stdout


def test_a_script_from_outside_finds_the_folder(tmp_path):
    folder = folder_of(tmp_path, {"twice.m": function("y = twice (x)", "y = round (2 * x);")})
    (folder / "randp.m").write_text(function("randp (p)", "% Octave has one of this name."))
    (tmp_path / "outside.m").write_text("y = twice (1.5);\n")
    ported = port(folder, tmp_path / "python", script=tmp_path / "outside.m", cases=10)
    assert ported and ported.report.asked == ["twice", "outside"], ported
    assert "oc.rounded" in (ported.output / "twice.py").read_text()
    assert "octave_helpers" not in str(ported), "its lines are not the user's"


def test_a_function_of_each_element_takes_a_number_too(tmp_path):
    loops = "for i = 1:rows (z), for j = 1:columns (z), g(i, j) = exp (-z(i, j)); end, end"
    folder = folder_of(tmp_path, {"sigmoid.m": function("g = sigmoid (z)", "g = z;", loops)})
    assert (ported := port(folder, tmp_path / "python", suite="ex2", cases=20)), ported


def test_a_matrix_that_is_measured_may_come_as_a_number(tmp_path):
    files = {
        "mixed.m": function("y = mixed (A)", "[m, n] = size (A);", "y = A * m + n;"),
        "main.m": "y = mixed ([1.5 2; 3 4; 5 6]);",
    }
    ported = port(folder_of(tmp_path, files), tmp_path / "python", inputs="A: real", cases=20)
    assert ported, ported
