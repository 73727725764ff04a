"""`pyoctave-ml train`, from the user's file to the model that Octave loads."""

import re

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from typer.testing import CliRunner

from pyoctave_ml import load
from pyoctave_ml.cli import app
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import DATA, OCTAVE_REF
from pyoctave_ml.training.model import hold_out
from tests.support import run_cli, run_octave

HEADER, *ROWS = (line.split(",") for line in (DATA / "iris.csv").read_text().splitlines())
X = np.array([row[:4] for row in ROWS], float)
Y = np.repeat([1, 2, 3], 50)


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def train(*arguments):
    done = CliRunner().invoke(app, ["train", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def model(*arguments):
    train(*arguments, "--save", "model.mat")
    return load("model.mat")


def write(rows, separator=","):
    with open("data.csv", "w", encoding="utf-8") as file:  # noqa: PTH123
        file.writelines(separator.join(map(str, row)) + "\n" for row in rows)
    return "data.csv"


def confusion(output):
    rows = output.split("predicted")[1].splitlines()[2:5]
    return [list(map(int, row.split()[-3:])) for row in rows]


def test_iris_is_reported_as_octave_judges_the_saved_model(tmp_path):
    done = run_cli("train", "--save", "model.mat")
    assert done.returncode == 0, done.stderr
    assert "Iteration 50/50" in done.stderr
    scipy.io.savemat("iris.mat", {"X": np.c_[np.ones(150), X], "y": np.c_[Y] * 1.0})
    run_octave(
        f"""
        addpath('{OCTAVE_REF}'); load iris.mat; load model.mat
        p = predictOneVsAll(X, all_theta); counts = accumarray([y p], 1);
        own = mean(predictOneVsAll(X, oneVsAll(X, y, 3, 0.1)) == p);
        last = classes{{p(end)}}; save -v6 answer.mat counts own last all_theta
        """,
        tmp_path,
    )
    answer = load("answer.mat")
    assert confusion(done.stdout) == answer["counts"].tolist()
    assert f"accuracy: {answer['counts'].trace() / 150:.2%}" in done.stdout
    assert answer["last"] == "virginica"
    assert answer["own"] >= 147 / 150  # Two builds of Octave differ on a few flowers too.
    np.testing.assert_array_equal(answer["all_theta"], load("model.mat")["all_theta"])


def test_a_refusal_is_one_line_and_exit_2():
    done = run_cli("train", "missing.csv")
    assert done.returncode == 2
    assert re.fullmatch(r"train: cannot read missing.csv: .*\n", done.stderr)


@pytest.mark.parametrize(
    ("rows", "separator", "options"),
    [
        (ROWS, " ", []),
        ([["Irises, 1936"], [], HEADER, *ROWS], "\t", ["--label", "SPECIES"]),
        ([[c.replace(".", ",") for c in row] for row in [HEADER, *ROWS]], ";", []),
        ([[row[4], *row[:4]] for row in ROWS], ",", ["--label", 1]),
        ([[row[4], *row[:4]] for row in ROWS], ",", []),
        ([[*row[:4], f'"{row[4]}, #1"'] for row in ROWS], ",", []),
        ([[*x, y - 1] for x, y in zip(X, Y, strict=True)], ",", []),
        ([[*x, (2, 10, 30)[y - 1]] for x, y in zip(X, Y, strict=True)], ",", []),
        ([["", *HEADER], *([k, *row] for k, row in enumerate(ROWS))], ",", []),
        ([[1, *row] for row in ROWS], ",", []),
        ([["# " + ",".join(HEADER)], *ROWS], ",", ["--label", "species"]),
        ([[*HEADER, "note"], *([*row, "x"] for row in ROWS)], ",", ["--ignore", "note"]),
        ([[*HEADER, "note"], *([*row, ""] for row in ROWS)], ",", ["--ignore", "note"]),
        (
            [[*HEADER, "note"], [*ROWS[0], "odd"], *([*r, ""] for r in ROWS[1:])],
            ",",
            ["--ignore", 6],
        ),
    ],
)
def test_each_layout_of_a_table_gives_the_same_model(rows, separator, options):
    got = model(write(rows, separator), *options)
    np.testing.assert_array_equal(got["all_theta"], model()["all_theta"])


def test_saved_variables_give_the_same_model(tmp_path):
    scipy.io.savemat("iris.mat", {"X": X, "y": np.c_[Y] * 1.0})
    run_octave(
        """
        load iris.mat; names = {"a", "bé", "ccc"}(y); padded = char(names); both = [y X];
        save words.mat X names padded; save -binary one.mat both; A = X; B = 1; save two.mat A B y
        """,
        tmp_path,
    )
    expected = model()["all_theta"]
    for arguments in (
        ["iris"],
        ["one.mat", "--label", 1],
        ["two.mat", "--features", "A"],
        ["words.mat", "--label", "padded"],
        ["words.mat", "--label", "names"],
    ):
        got = model(*arguments)
        np.testing.assert_array_equal(got["all_theta"], expected)
    assert got["classes"].tolist() == [["a"], ["bé"], ["ccc"]]
    for arguments, cause in (
        (["two.mat"], "--features. Its variables are: A, B, y"),
        (["words.mat"], "--label"),
        (["words.mat", "--label", "z"], "no variable 'z'"),
        (["two.mat", "--features", "A", "--label", "B"], "150 rows, but B has 1"),
        (["two.mat", "--features", "B", "--label", "A"], "A must be a vector"),
    ):
        with pytest.raises(CannotRun, match=cause):
            train(*arguments)


def test_sparse_features_give_the_dense_model():
    scipy.io.savemat("sparse.mat", {"X": scipy.sparse.csc_array(X), "y": Y})
    scipy.io.savemat("scaled.mat", {"X": X / X.max(axis=0), "y": Y})
    short = ["--iterations", 3]  # Long runs magnify the rounding of another order of sums.
    sparse, dense = (model(*file, *short, "--holdout", 0.2) for file in (["sparse.mat"], []))
    np.testing.assert_allclose(sparse["all_theta"], dense["all_theta"], rtol=1e-9)
    sparse, dense = model("sparse.mat", *short, "--normalize"), model("scaled.mat", *short)
    rescaled = sparse["all_theta"] * [1, *X.max(axis=0)]
    np.testing.assert_allclose(rescaled, dense["all_theta"], rtol=1e-9)


def test_held_out_rows_are_not_trained_on():
    held_out = hold_out(Y, 0.2, 7)
    assert np.bincount(Y[held_out]).tolist() == [0, 10, 10, 10]
    assert (held_out != hold_out(Y, 0.2, 8)).any()
    options = ["--normalize", "--lambda", 3]
    rest = write(row for row, held in zip(ROWS, held_out, strict=True) if not held)
    np.testing.assert_array_equal(
        model("--holdout", 0.2, "--seed", 7, *options)["all_theta"],
        model(rest, *options)["all_theta"],
    )
    assert np.sum(confusion(train("--holdout", 0.2))) == 30


def test_lambda_shrinks_the_weights():
    strong, weak = (abs(model("--lambda", k)["all_theta"][:, 1:]).sum() for k in (100, 0.1))
    assert strong < weak / 5


def test_normalized_weights_fit_the_raw_features():
    raw = X * [1e5, 1, 1e-3, 10] + 500
    file = write(np.c_[raw, Y])
    assert "--normalize" in train(file)
    all_theta = model(file, "--normalize")["all_theta"]
    assert np.mean((np.c_[np.ones(150), raw] @ all_theta.T).argmax(axis=1) + 1 == Y) > 0.95


def test_many_classes_get_a_list_of_mistakes():
    rows = [[k, f"class {k // 4}"] for k in range(160)]
    assert "taken for class" in train(write(rows), "--iterations", 2)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("1,a\n2,b", ["--label", "kind"], "no column 'kind'. Give a number from 1 to 2"),
        ("1,a\n2,b", ["--label", 0], "no column '0'"),
        ("x,x,y\n1,1,a\n2,2,b", ["--label", "x"], "2 columns are named"),
        ("a,1\nb,2", [], "line 1, column 1: 'a' is not a number.*--label 1"),
        ("1,a\nNaN,b", [], "line 2, column 1 is nan"),
        ("1,a\n2,?\n3,b", [], "line 2, column 2: the label is missing"),
        ("1,a\n2,\n3,b", [], "line 2, column 2: the label is missing"),
        ("1,1\n2,NaN\n3,2", [], "line 2, column 2: the label is missing"),
        ("1,a\n2,#NV\n3,b", [], "line 2, column 2: '#NV' looks like a spreadsheet's error"),
        ("1,#a\n2,#N/D\n3,#b", [], "line 2, column 2: '#N/D' looks like"),
        ("a,1.5\n#a,2.5\nb,3.5", [], "'#a' differs from 'a'"),
        ("1,1.5\n#3,2.5\n2,3.5", ["--label", 1], "line 2 may be a comment or a row"),
        ("#name,2019\na,2.5\nb,3.5", [], "line 1 may be a comment or a row"),
        ("a,oops,1.5\nb,2,2.5\nb,3,3.5", [], "line 1, column 2: 'oops'"),
        ("tag,a\n#red,1.5\n#red,\nb,2.5", [], r"line 3, column 2 \(a\) is empty"),
        (",,a\n1,2,a\n3,4,b", [], "line 1"),
        ("none given,none given,a\n1,2,a\n3,4,b", [], "line 1, column 1"),
        ("Iris of Hawaii 1.5\na 2.5\nb 3.5", [], "line 1 has 4"),
        ("1,1\n2,2.5", [], "line 2, column 2: 2.5 is neither"),
        ("1,a\n2,a", [], "two classes are needed"),
        ("1\n2", [], "no column of features"),
        ("\n".join(f"1.5,{k}" for k in range(50)), [], "50 different labels"),
        ("1,a\n2,b\n3,Total", [], "line 3, column 2: 'Total' looks like a summary"),
        ("1,cat\n2,dog\n3,Cat", [], "line 3, column 2: 'Cat' differs from 'cat'"),
        ("1,cat\n2,dog\n3,cat.", [], "line 3, column 2: 'cat.' differs from 'cat'"),
        ("1,a\n2,b", ["--holdout", 20], "such as 0.2"),
        ("1,a\n2,b", ["--holdout", 0.5], "is none"),
        ("1,a\n2,b", ["--lambda", "inf"], "finite"),
        ("1,a\n2,b", ["--save", "./data.csv"], "would replace the data"),
        ("1,a\n2,b", ["--save", "."], "is a folder"),
        ("1,a\n2,b", ["--save", "a.png", "--plot", "a.png"], "same file"),
        ("1,a\n2,b", ["--plot", "a.doc"], "must end in"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, text, options, cause):
    with pytest.raises(CannotRun, match=cause):
        train(write([[text]]), *options)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"data.csv": text + "\n"}


def test_labels_stay_text(tmp_path):
    names = ["$x^$", "[bold]A", "[bold]a", "_b\x1b[2J"]
    file = write([["$p^$", "q", "kind"], *([k, k % 3, names[k // 3]] for k in range(12))])
    output = train(file, "--match-case", "--plot", "a.svg", "--save", "a.mat", "--holdout", 0.3)
    assert output.count("[bold]A") == 3
    assert "\x1b" not in output
    assert load("a.mat")["classes"].ravel().tolist() == names
    picture = (tmp_path / "a.svg").read_text()
    assert all(part in picture for part in ("Decision boundary", "Cost of each class", "_b?[2J"))


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize(
    "header", [[], [["tag", "a", "b"]], [["Flowers of May 2024"], ["tag", "a", "b"]]]
)
@pytest.mark.parametrize(
    "tags",
    [["#red", "green"], ["#1", "#2"], ["#000000", "#FF0000"], ["#", "%", "a"], ["#AI", "#ML"]],
)
def test_labels_may_start_like_comments(separator, header, tags):
    rows = [[tag, k + 0.5, 1.5] for tag in tags for k in range(3)]
    comments = [["# Measured in May"], ["% by hand"]]
    output = train(write([*comments, *header, *rows, *comments], separator), "--iterations", 1)
    assert f"{len(rows)} examples" in output
    assert f"Classes ({len(tags)}): {', '.join(sorted(tags))}" in output


@pytest.mark.parametrize("separator", ",;\t ")
def test_labels_in_the_last_column_may_start_like_comments(separator):
    rows = [["a", "b", "tag"], [1, 2, "#red"], [3, 4, "#red"], [5, 6, "#blue"]]
    assert model(write(rows, separator))["classes"].tolist() == [["#blue"], ["#red"]]


def test_only_labels_must_be_utf8(tmp_path):
    file = tmp_path / "data.csv"
    file.write_text("größe,kind\n1,tea\n2,café", encoding="cp1252")
    with pytest.raises(CannotRun, match=r"line 3, column 2 \(kind\): .* Save the file as UTF-8"):
        train(file)
    file.write_text("größe,kind\n1,tea\n2,coffee", encoding="cp1252")
    assert "\\x" not in train(file)


def test_labels_that_the_output_cannot_encode():
    done = run_cli("train", write([[1, "é"], [2, "b"]]), env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0, done.stderr
    assert "\\xe9" in done.stdout


def test_more_features_get_only_the_costs(tmp_path):
    train("--plot", "new/a.svg")
    picture = (tmp_path / "new/a.svg").read_text()
    assert "virginica" in picture
    assert "Decision boundary" not in picture
