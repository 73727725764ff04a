"""Small classes that were once graded unfairly. Each is a folder of `cases`."""

import codecs
import shutil
import sys
from pathlib import Path

import pytest

from pyoctave_ml.grading.grader import grade
from pyoctave_ml.grading.marks import Status
from tests.grading.kit import grades, notebook, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

CASES = Path(__file__).with_name("cases")
TWICE = "function y = twice(x)\n  y = 2 * x;\nend\n"


class Graded:
    def __init__(self, out, submissions, against=None, **options):
        self.results = grade(submissions, against and str(against), out, jobs=1, **options)
        self.rows = grades(out)
        self.scores = {name: (row["score"], row["max_score"]) for name, row in self.rows.items()}
        self.sheets = {sheet.name: sheet for sheet in self.results.sheets()}

    def mark(self, student, function):
        return next(mark for mark in self.sheets[student].marks if mark.function == function)


@pytest.fixture
def run(tmp_path):
    def run(case, submissions="class", against=None, provide=None, cases=30, **options):
        folder = CASES / case
        given = [folder / provide] if provide else []
        options |= {"provide": given, "cases": cases}
        return Graded(
            tmp_path / "out", folder / submissions, against and folder / against, **options
        )

    return run


def test_a_blank_is_called_unfilled(run):
    graded = run("blank-called-wrong", suite="ex1", only="featureNormalize", cases=12)
    assert graded.mark("one", "featureNormalize").status is Status.TEMPLATE
    assert graded.scores == {"one": ("0", "1")}


def test_a_caller_is_not_charged_again(run):
    options = {"against": "solution", "suite": "ex7", "only": "computeCentroids,runkMeans"}
    graded = run("caller-charged-again", **options, cases=48)
    assert graded.scores == {"uses-mean": ("2", "2"), "uses-sum": ("2", "2")}


def test_a_download_from_canvas(run):
    options = {"suite": "ex2", "only": "sigmoid,costFunction,predict", "cases": 10}
    graded = run("canvas-download", "unzipped", **options)
    assert graded.scores == {"studentone_1001": ("3", "3"), "studenttwo_1002": ("3", "3")}
    assert [row["late"] for row in graded.rows.values()] == ["", "late"]
    assert graded.mark("studenttwo_1002", "sigmoid").file == "sigmoid.m"


def test_an_edge_earns_a_remark_and_costs_what_the_teacher_says(run, tmp_path):
    options = {"suite": "ex1", "only": "normalEqn,gradientDescentMulti", "cases": 60}
    graded = run("edge-costs-half", **options)
    assert graded.scores == {"one": ("2", "2")}
    assert "at an edge (a singular system" in graded.mark("one", "normalEqn").message
    points = write(tmp_path, {"p.toml": "edge_credit = 0.5"}) / "p.toml"
    assert run("edge-costs-half", **options, points=points).rows["one"]["normalEqn"] == "0.5"


def test_handed_out_code_earns_nothing(run):
    graded = run("given-code-earns-points", suite="ex6", cases=12)
    assert graded.scores == {"blank": ("0", "2")}
    assert "Handed out, and not graded: linearKernel." in graded.results.listing
    assert any("dataset3Params or processEmail" in note for note in graded.results.warnings)


def test_misnamed_files_are_never_a_silent_zero(tmp_path):
    files = {
        "class/resubmit/twice.m": TWICE.replace("2 *", "3 *"),
        "class/resubmit/twice (1).m": TWICE,
        "class/only-a-copy/twice (2).m": TWICE,
        "class/txt/twice.m.txt": TWICE,
        "class/utf16/twice.m": codecs.BOM_UTF16_LE + TWICE.encode("utf-16-le"),
        "class/nb.ipynb.json": notebook("def twice(x):\n    return 2 * x"),
        "class/pasted/answer.txt": TWICE,
        "class/prose/README.md": TWICE,
        "solution/twice.m": TWICE,
    }
    write(tmp_path, files)
    folders = (tmp_path / name for name in ("out", "class", "solution"))
    graded = Graded(*folders, inputs="x: real", cases=12)
    scores = {name: score for name, (score, _) in graded.scores.items()}
    assert scores == dict.fromkeys(["nb.ipynb.json", "only-a-copy", "txt", "utf16"], "1") | {
        "pasted": "",
        "prose": "0",
        "resubmit": "",
    }
    assert "twice (1).m (right) and twice.m (wrong)" in graded.mark("resubmit", "twice").message
    assert "answer.txt seems to define it" in graded.mark("pasted", "twice").message
    assert graded.sheets["txt"].notes == ["twice.m.txt was read as twice.m."]


def test_newer_python_is_undecided_and_nonsense_is_not(tmp_path):
    folder = shutil.copytree(CASES / "newer-python", tmp_path / "case")
    write(folder, {"subs/never.py": "def twice(x):\n    return 2 * x\nprint(f'{x'"})
    graded = Graded(tmp_path / "out", folder / "subs", folder / "sol", inputs="x: n x 1", cases=12)
    assert graded.mark("never.py", "twice").status is Status.SYNTAX
    if sys.version_info >= (3, 12):
        assert graded.scores["one.py"] == ("1", "1")
    else:
        assert graded.scores["one.py"] == ("", "1")
        assert "one.py needs Python 3.12" in graded.mark("one.py", "twice").message


def test_notebooks_and_their_helpers_are_read(run):
    graded = run("notebooks-and-helpers", "subs", "sol", inputs="x: n x 1", cases=12)
    assert list(graded.scores.values()) == [("1", "1")] * 6


def test_old_octave_earns_its_points_with_a_remark(run):
    only = "predict,lrCostFunction,oneVsAll"
    graded = run("old-octave-zero", suite="ex3", only=only, provide="given", cases=3)
    assert graded.scores == {"one": ("3", "3")}
    assert "uses .+" in graded.mark("one", "lrCostFunction").notes[0]


def test_ten_classes_are_no_edge(run):
    graded = run("onevsall-verdicts", suite="ex3", only="oneVsAll", provide="given", cases=6)
    assert graded.scores == {"never-trains-10": ("0", "1"), "right-fminunc": ("1", "1")}
    assert "all_theta(10," in graded.mark("never-trains-10", "oneVsAll").message


def test_either_range_of_random_weights_is_right(run):
    graded = run("random-weights", suite="ex4", only="randInitializeWeights")
    assert graded.scores == {"scaled": ("1", "1"), "zeros": ("0", "1")}
    zeros = graded.mark("zeros", "randInitializeWeights")
    assert zeros.status is Status.WRONG and "np." not in zeros.remedy + zeros.example.code


def test_what_nobody_handed_in_is_left_out_unless_it_has_points(run, tmp_path):
    graded = run("stray-file-required", against="solution", cases=10)
    assert graded.scores == {"one": ("1", "1"), "two": ("1", "1")}
    assert "Nobody handed in scratch" in graded.results.findings[0]
    points = write(tmp_path, {"p.toml": "scratch = 2"}) / "p.toml"
    graded = run("stray-file-required", against="solution", cases=10, points=points)
    assert graded.scores["one"] == ("1", "3") and not graded.results.findings


def test_more_features_than_examples_is_an_edge(run, tmp_path):
    options = {"suite": "ex7", "only": "findClosestCentroids"}
    graded = run("wide-is-ordinary", **options)
    assert graded.scores == {"one": ("1", "1")}
    assert graded.mark("one", "findClosestCentroids").edges == ["more features than examples"]
    points = write(tmp_path, {"p.toml": 'harmless = ["one example"]'}) / "p.toml"
    assert run("wide-is-ordinary", **options, points=points).scores == {"one": ("0", "1")}
