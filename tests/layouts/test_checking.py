"""Each layout as a reference, a script and a port, in real Octave."""

import numpy as np
import pytest

from pyoctave_ml.harness import CannotRun, check, record
from tests.grading.kit import contents, write
from tests.layouts.kit import function, live_script, notebook
from tests.support import run_octave

SQ, TWICE = function("sq", "y = x .^ 2;"), function("twice", "y = 2 * x;")
FEW = {"cases": 12, "vectors": "1d"}
COLUMN = {"inputs": "x: n x 1", **FEW}
# Its line 3 never runs.
CAPPED = function("capped", "if any(x(:) > 1e200)\n    x = 0 * x;\n  end\n  y = sq(x) .+ 1;")


def verdicts(report):
    return {result.function: result.verdict for result in report.results}


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_function_defined_in_octaves_way(tmp_path):
    write(tmp_path, {"m/hw1.m": f"1;\n{SQ}sq([1 2 3])\n"})
    assert verdicts(check({"sq": np.square}, "m", script="m/hw1.m", **FEW)) == {"sq": "agree"}


@pytest.mark.parametrize(("against", "path"), [("m", ()), ("m/+geo", "m")])
def test_a_function_in_a_package(tmp_path, against, path):
    write(tmp_path, {"m/+geo/twice.m": TWICE, "demo.m": "geo.twice([1 2 3]);"})
    report = check({"twice": lambda x: 2 * x}, against, script="demo.m", path=path, **FEW)
    assert report and verdicts(report) == {"geo.twice": "agree"}
    assert report.results[0].coverage[0].never_ran == []


def test_the_fixture_replays_a_package_and_misses_no_newer_function(tmp_path, parity):
    write(tmp_path, {"m/+geo/twice.m": TWICE, "demo.mlx": live_script("geo.twice([1.5 2 3]);")})
    record("m", "m.rec", script="demo.mlx", **FEW)
    port = {"twice": lambda x: 2 * x}
    assert verdicts(parity(port, tmp_path / "m.rec")) == {"geo.twice": "agree"}
    write(tmp_path, {"m/+geo/+plane/sq.m": SQ})
    with pytest.raises(pytest.fail.Exception, match=r"geo\.plane\.sq"):
        parity(port, tmp_path / "m.rec")


START, CALL = "clear all\nx = load('x.txt');", "capped(x)\nsq('a', 'b')"
SCRIPTS = {
    "hw.m": (f"{START}\n{CALL}\n{CAPPED}{SQ}", "hw.m: 7", "hw.m, line 9", "hw.m, line 4"),
    "hw.mlx": (
        live_script(START, CALL, CAPPED + SQ),
        "hw.mlx: 7",
        "hw.mlx, line 9",
        "hw.mlx, line 4",
    ),
    "hw.ipynb": (
        notebook(function("sq", "y = 0;"), START, CAPPED, SQ, CALL),
        "hw.ipynb, cell 4: 3",
        "hw.ipynb, cell 4, line 5",
        "hw.ipynb, cell 6, line 2",
    ),
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_functions_inside_a_script_keep_the_users_lines(tmp_path, name):
    text, never_ran, old_idiom, failing = SCRIPTS[name]
    before = contents(write(tmp_path, {name: text, "x.txt": "1.5 2.5 3"}))
    port = {"capped": lambda x: x**2 + 1, "sq": lambda x: x**3}
    report = check(port, name, script=name, **FEW)
    assert verdicts(report) == {"capped": "agree", "sq": "differ"}
    assert contents(tmp_path) == before
    capped = next(result for result in report.results if result.function == "capped")
    assert capped.coverage[0].never_ran == [never_ran]
    stopped, remark = report.notes
    assert stopped.endswith(f": sq: function called with too many inputs ({failing})")
    assert remark.startswith(f"{old_idiom}, uses .+")
    assert ".functions" not in str(report)


def test_a_scripts_function_comes_before_a_file_and_a_port_need_not_have_it(tmp_path):
    script = f"twice(sq([1.5 2 3]) + tool(1));\n{SQ}{function('tool', 'y = x;')}"
    write(tmp_path, {"m/twice.m": TWICE, "m/sq.m": function("sq", "y = 0;"), "m/hw.m": script})
    recording = record("m", "m.rec", script="m/hw.m", **FEW)
    report = check({"twice": lambda x: 2 * x, "sq": np.square}, recording)
    assert report and verdicts(report) == {"twice": "agree", "sq": "agree"}
    write(tmp_path, {"m/hw.m": script + "% changed"})
    assert "hw.m changed" in str(check({"sq": np.square}, "m.rec"))


def test_a_script_that_starts_with_its_function_which_knows_its_file(tmp_path):
    here = 'fileparts(mfilename("fullpath"))'
    sq = function("sq", f'y = x .^ load([{here}, "/po...\nwer.txt"]) + hidden(x);')
    files = {"power.txt": "2", "private/hidden.m": function("hidden", "y = 0;")}
    write(tmp_path, files | {"hw.m": f"{sq}sq([1.5 2])\n"})
    report = check({"sq": np.square}, ".", script="hw.m", **FEW)
    assert report and verdicts(report) == {"sq": "agree"}


def test_a_function_may_call_one_that_the_script_took_from_another_script(tmp_path):
    files = {"m/lib.m": f"1;\n{SQ}", "m/f.m": function("f", "y = sq(x);")}
    write(tmp_path, files | {"m/go.m": "run lib.m\nf([1.5 2])"})
    assert check({"f": np.square}, "m", script="m/go.m", **FEW)


def test_a_driver_that_is_a_function_with_others_below_it(tmp_path):
    write(tmp_path, {"main.m": "function main\nsq([1.5 2]);\nfunction y = sq(x)\ny = x .^ 2;\n"})
    assert verdicts(check({"sq": np.square}, "main.m", script="main.m", **FEW)) == {"sq": "agree"}


LIBRARY = {
    "m/+geo/area.m": function("area", "y = geo.plane.scaled(feval('helper', x));"),
    "m/+geo/private/helper.m": function("helper", "y = x + one(x);"),
    "m/+geo/private/one.m": function("one", "y = 1;"),
    "m/+geo/+plane/scaled.m": function("scaled", "y = 2 * x;\n  y(x == 17.25) = 0;"),
    "m/+solid/area.m": function("area", "y = helper(x);"),
    "m/+solid/private/helper.m": function("helper", "y = 3 * x;"),
    "m/top.m": function("top", "y = hidden(x);"),
    "m/private/hidden.m": function("hidden", "y = -x;"),
}


def test_packages_with_private_folders_and_namesakes(tmp_path):
    port = {
        "port/geo.py": "def area(x):\n    return 2 * (x + 1) * (x != 16.25)\n",
        "port/solid.py": "def area(x):\n    return 3 * x\ndef top(x):\n    return -x\n",
    }
    write(tmp_path, LIBRARY | port)
    report = check("port", "m", **COLUMN)
    assert report, report
    assert list(verdicts(report)) == ["top", "geo.area", "solid.area"]
    assert all(not result.coverage[0].never_ran for result in report.results)
    assert report.results[1].coverage[0].lines == 5
    (tmp_path / "port/solid.py").unlink()
    assert (
        "not in port" in check("port", "m", only="solid.area", **COLUMN).not_checked["solid.area"]
    )


def test_the_search_reaches_into_a_package(tmp_path):
    rare = function("rare", "y = x;\n  if x > 17.25 && x < 17.26\n    y = 0;\n  end")
    write(tmp_path, {"m/+a/+b/rare.m": rare})
    report = check({"rare": lambda x: x}, "m", inputs="a.b.rare(x: in [0, 100])")
    assert verdicts(report) == {"a.b.rare": "differ"}
    assert report.results[0].difference.lines == ["rare.m: 4"]


def test_a_private_function_is_checked_when_it_is_named(tmp_path):
    write(tmp_path, LIBRARY | {"demo.m": "top([1.5 2]); geo.area([1.5 2]);"})
    port = {"hidden": np.negative, "one": lambda x: 2}
    report = check(port, "m", script="demo.m", only="hidden,one", **FEW)
    assert verdicts(report) == {"hidden": "agree", "one": "differ"}


def test_a_port_in_octave_may_be_laid_out_in_any_way(tmp_path):
    old = "y = [ones(size(x), 1), x](:, 2) .** 2;"
    files = {"m/sq.m": SQ, "m/twice.m": TWICE, "port/+mine/sq.m": function("sq", old)}
    write(tmp_path, files | {"port/hw.mlx": live_script("1", function("twice", "y = 2 * z;"))})
    report = check("port", "m", **COLUMN)
    assert verdicts(report) == {"sq": "agree", "twice": "differ"}
    assert [note.partition(", which")[0] for note in report.results[0].notes] == [
        "sq.m, line 2, uses size(A) as one dimension",
        "sq.m, line 2, uses .**",
    ]
    assert "(hw.mlx, line 3)" in report.results[1].difference.error


def test_what_is_printed_to_repeat_a_difference_runs(tmp_path):
    write(tmp_path, {"hw.m": f"1\n{CAPPED}{SQ}"})
    report = check({"capped": np.square}, "hw.m", only="capped", **COLUMN)
    (lines,) = (v for k, v in report.results[0].difference.paste.items() if "Octave" in k)
    assert "y =" in run_octave("\n".join(lines), tmp_path)


def test_a_live_function_is_a_function_file(tmp_path):
    caller = function("plus1", "y = twice(x) + 1;")
    write(
        tmp_path, {"m/twice.mlx": live_script(TWICE), "m/plus1.m": caller, "go.m": "plus1([1.5 2])"}
    )
    report = check(
        {"twice": lambda x: 2 * x, "plus1": lambda x: 2 * x + 1}, "m", script="go.m", **FEW
    )
    assert verdicts(report) == {"plus1": "agree", "twice": "agree"}


def test_a_syntax_error_is_placed_in_its_cell(tmp_path):
    write(tmp_path, {"a.ipynb": notebook("x = 1;", function("sq", "y = x +* 2;"))})
    with pytest.raises(CannotRun, match=r"\(a.ipynb, cell 3, line 2\)"):
        record("a.ipynb", only="sq", **COLUMN)


def bounds(one, two):
    body = f"if nargout < 2, low = {one}; else low = {two}; high = max(x); end"
    return function("bounds", body, "[low, high]")


def test_each_form_of_a_function_that_minds_nargout(tmp_path):
    files = {
        "m/bounds.m": bounds("max(x) - min(x)", "min(x)"),
        "wrong/bounds.m": bounds("min(x)", "min(x)"),
        "both.m": "w = bounds([1.5; 4; 2]); [a, b] = bounds([2.5; 7; 3]);",
    }
    write(tmp_path, files)
    recording = record("m", **COLUMN)

    def results(port, against=recording):
        return [(r.inputs[-1], r.verdict) for r in check(port, against).results]

    def pair(x):
        return x.min(), x.max()

    def aware(x, nargout=1):
        return pair(x) if nargout == 2 else np.ptp(x)

    assert results("m") == results(aware) == [("2", "agree"), ("1", "agree")]
    assert results("wrong") == [("2", "agree"), ("1", "differ")]
    assert results(pair) == [("2", "agree")]
    assert "when nargout is 1" in str(check(pair, recording))
    assert results(lambda x: np.ptp(x)) == [("1", "agree")]
    assert results(lambda x: (np.ptp(x), x.max())) == [("2", "differ")]
    by_script = record("m", script="both.m", **FEW)
    assert results(aware, by_script) == [("2", "agree"), ("1", "agree")]
    assert results(lambda x: np.ptp(x), by_script) == [("2", "differ")]


def test_varargin_and_varargout_in_a_package(tmp_path):
    each = "function varargout = each(varargin)\n  varargout = cellfun(@sum, varargin, 'un', 0);\n"
    write(tmp_path, {"m/+p/each.m": each, "go.m": "[a, b] = p.each([1.5 2], [3.5 4 5]);"})
    recording = record("m", script="go.m", **FEW)
    assert check(lambda *given: tuple(map(np.sum, given)), recording)
    assert check(lambda *given: (np.sum(given[0]), 0), recording).verdict == "differ"
