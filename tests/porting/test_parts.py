"""The steps of `port` that need no Octave."""

import ast

import pytest

from pyoctave_ml.translate.porting import assembling
from pyoctave_ml.translate.porting.data import data_named
from pyoctave_ml.translate.porting.drafting import drafts_of
from pyoctave_ml.translate.porting.hazards import Hazard, hazard_in
from pyoctave_ml.translate.porting.sources import find_sources
from pyoctave_ml.translate.porting.statuses import without_paths
from pyoctave_ml.translate.program import Program
from tests.porting.kit import folder_of, function, run_python


def sources_of(root, files):
    return find_sources(folder_of(root, files), None, []).files


@pytest.mark.parametrize(
    ("code", "hazard"),
    [
        ("system ('ls');", Hazard.COMMANDS),
        ("eval ('[s, t] = unix (c);');", Hazard.COMMANDS),
        ("name = 'urlread'; feval (name, page);", Hazard.NETWORK),
        ("delete old.txt", Hazard.REMOVES),
        ("save /home/me/x.mat x", Hazard.WRITES),
        ("csvwrite ('C:\\Users\\x.csv', x);", Hazard.WRITES),
        ("save x.mat x; disp ('system'); % system ('ls')", None),
        ("system = 3; y = system (1); load /home/me/x.mat", None),
    ],
)
def test_what_is_not_run_unasked(code, hazard):
    assert hazard_in([code]) is hazard


def test_names_can_be_imported_and_hide_nothing(tmp_path):
    stems = ["copy", "numpy", "class", "2nd try", "octave_helpers", "a-b", "a_b"]
    found = sources_of(tmp_path, {f"{stem}.m": "x = 1;\n" for stem in stems})
    expected = ["m2nd_try", "a_b", "a_b_", "class_", "copy_", "numpy_", "octave_helpers_"]
    assert [source.python for source in found] == expected


def test_a_folder_below_gives_only_what_is_called(tmp_path):
    files = {f"lib/{name}.m": function(f"y = {name} (x)", "y = x;") for name in ("used", "idle")}
    found = sources_of(tmp_path, files | {"main.m": "addpath lib\ny = used (1);\n"})
    assert [(s.label, s.python) for s in found] == [("main.m", "main"), ("lib/used.m", "used")]


def test_a_call_is_followed_through_run_and_addpath(tmp_path, write):
    write("tools/mail.m", "sendmail (who);\n")
    files = {"a.m": "run ('b.m')\n", "b.m": "addpath ../tools\nmail\n", "c.m": "disp ('b')\n"}
    hazards = [source.hazard for source in sources_of(tmp_path, files)]
    assert hazards == [Hazard.NETWORK, Hazard.NETWORK, None]


def test_data_is_found_however_it_is_named(tmp_path, write):
    code = """load weights; a = load ('data\\a.txt'); b = load (sprintf ('run%d.txt', 1));
    c = load (fullfile ('set', name)); d = load (['day' num2str(k) '.csv']); load ../far.txt
    printf ('%s', '*', '.', '/');"""
    wanted = {"weights.mat", "data/a.txt", "run1.txt", "set/x.txt", "day2.csv"}
    write("far.txt", "1")
    files = dict.fromkeys([*wanted, "data/b.txt", "notes.txt"], "1") | {"main.m": code}
    data = data_named(tmp_path / "matlab", sources_of(tmp_path, files), tmp_path / "a" / "py")
    assert (set(data.inside), data.outside) == (wanted, ["../far.txt"])


def test_a_crash_in_one_file_leaves_the_rest(tmp_path, monkeypatch):
    files = {f"{name}.m": function(f"y = {name} (x)", "y = x;") for name in "ab"}
    real = Program.source
    monkeypatch.setattr(Program, "source", lambda s, m: 1 / 0 if m.name == "a" else real(s, m))
    (a, b), _ = drafts_of(tmp_path, sources_of(tmp_path, files), notebook=False)
    assert "ZeroDivisionError" in a.gaps[1] and "raise NotImplementedError" in a.text
    assert not b.gaps and "return y" in b.text


def test_each_helper_comes_with_all_that_it_needs_and_no_more(tmp_path):
    names = [name for module, name in assembling._definitions() if not module]
    for name in names:
        (tmp_path / f"with_{name}.py").write_text(assembling.helpers_module([name]), "utf-8")
    done = run_python("-m", "ruff", "check", "--isolated", "--select=F", "-n", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    exec(whole := assembling.helpers_module(names), {})
    assert "pyoctave_ml" not in ast.unparse(ast.parse(whole))
    assert assembling.helpers_module(["untranslated"]).count("def ") == 1


def test_a_message_loses_its_folders():
    message = "cannot open '/home/a b/x.txt' in 1/2 of a/b/c (C:\\me\\f.m, line 3)"
    assert without_paths(message) == "cannot open 'x.txt' in 1/2 of a/b/c (f.m, line 3)"
