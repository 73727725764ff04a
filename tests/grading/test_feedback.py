"""What a student is told: the mistake's name, and an example that runs."""

import html
import re
import subprocess
import sys

import numpy as np
import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.grader import grade
from pyoctave_ml.grading.handout import own_feedback
from pyoctave_ml.grading.preparing import prepare
from pyoctave_ml.harness import Recording, record
from tests.grading.kit import RIGHT_M, SIGMOID, assignment, grades, mark, notebook, write
from tests.support import run_cli, run_octave

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

COST = f"""{SIGMOID}
def costFunctionReg(theta, X, y, lam):
    h, w, m = sigmoid(X @ theta), np.r_[0, theta[1:]], len(y)
    J = -(y @ np.log(h) + (1 - y) @ np.log(1 - h)) / m + lam / (2 * m) * (w @ w)
    return J, X.T @ (h - y) / m + lam / m * w
"""
NUMBER = r"-?\d+\.?\d*(?:e[-+]?\d+)?"


@pytest.mark.parametrize(
    ("old", "new", "cause", "start"),
    [
        ("np.r_[0, theta[1:]]", "theta", "a penalised bias", "The penalty"),
        ("np.r_[0, theta[1:]]", "0 * theta", "no penalty", "The term"),
        ("(h - y) / m", "(h - y)", "no 1/m", "The sum"),
        ("(h - y)", "(y - h)", "a flipped sign", "The sum"),
        (
            "lam / (2 * m) * (w @ w)\n    return J, X.T",
            "0\n    return J, -X.T",
            "no penalty; a flipped sign",
            "In J",
        ),
        ("(w @ w)", "(w @ w) ** 1.01", "", ""),
    ],
)
def test_a_known_mistake_is_named_and_no_other_is(old, new, cause, start):
    task = assignment("costFunctionReg", suite="ex2", against=None)
    result = mark({"a.py": COST.replace(old, new)}, task)["costFunctionReg"]
    assert result.cause == cause and result.remedy.startswith(start)


def test_the_teachers_wrong_solutions(tmp_path):
    function = "function s = spread(x)\ns = {};\nend".format
    files = {"solution/spread.m": function("max(x) - min(x)")}
    files["wrong/no-minimum/spread.py"] = "def spread(x): return max(x)"
    files["wrong/no-minimum/message.txt"] = "\ufeffTake away\r\nthe <least>."
    options = {"inputs": "x: n x 1", "cases": 20, "mistakes": write(tmp_path, files) / "wrong"}
    task, _ = prepare(str(tmp_path / "solution"), **options)
    named, other = (mark({"spread.m": function(f)}, task)["spread"] for f in ("max(x)", "std(x)"))
    assert (named.cause, named.remedy, other.cause) == ("no minimum", "Take away the <least>.", "")
    write(tmp_path, {"wrong/no-minimum/spread.py": "def spread(x): return max(x) - min(x)"})
    with pytest.raises(CannotRun, match="gives no wrong answer"):
        prepare(str(tmp_path / "solution"), **options)


def test_the_lines_on_the_page_run_as_they_are_and_give_what_it_shows(tmp_path):
    wrong = COST.replace("np.r_[0, theta[1:]]", "theta")
    in_octave = "function [J, grad] = costFunctionReg(theta, X, y, lambda)\n"
    in_octave += "J = 1 + sum(sigmoid(theta)); grad = 2 * theta;\n"
    files = {
        "python/src/my costs.py": wrong,
        "module/costs.py": wrong,
        "notebook/a.ipynb": notebook(wrong),
        "octave/ex2/costFunctionReg.m": in_octave,
        "octave/lib/sigmoid.m": RIGHT_M["sigmoid.m"],
        "inside/hw.m": f"function hw()\n{in_octave}function g = sigmoid(z)\ng = z / 3;\n",
    }
    folder, out = write(tmp_path / "class", files), tmp_path / "out"
    grade(folder, None, out, suite="ex2", only="costFunctionReg", cases=40, jobs=1)
    for student in folder.iterdir():
        page = (out / "feedback" / f"{student.name}.html").read_text()
        code = html.unescape(re.search(r"<pre.*?>(.*?)</pre>", page, re.DOTALL)[1])
        language, file = re.search(r"run this in (\w+).* of (.*):</p>", page).groups()
        if language == "Octave":
            printed = run_octave(code, (student / file).parent)
        else:
            command = [sys.executable, "-c", f"{wrong}\n{code}" if file == "a.ipynb" else code]
            printed = subprocess.check_output(command, cwd=(student / file).parent, text=True)
        shown = " ".join(re.findall(r'class="got".*?>(.*?)</dd>', page, re.DOTALL))
        numbers = [re.findall(NUMBER, text.replace("float64", "")) for text in (shown, printed)]
        assert np.allclose(*(np.array(each, float) for each in numbers), 1e-3, 1e-4), student
        assert not re.search(r"\d{7}|stage|functions/|pyoctave_", page.partition("<body>")[2])


def test_a_handout_gives_the_same_feedback_and_its_answers_earn_nothing(tmp_path):
    options = ["--suite", "ex2", "--only", "sigmoid", "--cases", "12"]
    assert run_cli("handout", *options, "-o", "hw.rec", cwd=tmp_path).returncode == 0
    record(None, tmp_path / "plain.rec", suite="ex2", only="sigmoid", cases=12)
    checks = (c for name in ("hw.rec", "plain.rec") for c in Recording.read(tmp_path / name).checks)
    table = {
        tuple(each.case.arguments[0].ravel().tolist()): each.outputs[0].ravel().tolist()
        for check in checks
        for each in check.all_cases()
    }
    lookup = f"import numpy as np\nTABLE = {table}\n"
    lookup += "def sigmoid(z): return np.reshape(TABLE[tuple(np.ravel(z))], np.shape(z))"
    write(tmp_path / "class", {"lookup.py": lookup, "flipped.py": SIGMOID.replace("-z", "z")})
    for recording in ("hw.rec", "plain.rec"):
        sheet, rubric = own_feedback(tmp_path / "class/lookup.py", tmp_path / recording, None)
        assert rubric.score(sheet) == 1
    done = run_cli(
        "feedback", "class/flipped.py", "--against", "hw.rec", "-o", "me.html", cwd=tmp_path
    )
    cause = "Likely cause: a flipped sign."
    assert done.returncode == 1 and cause in done.stdout and "from flipped import" in done.stdout
    grade(tmp_path / "class", None, tmp_path / "out", suite="ex2", only="sigmoid", cases=12, jobs=1)
    assert grades(tmp_path / "out")["lookup.py"]["score"] == "0"
    assert all(
        cause in (tmp_path / p).read_text() for p in ("me.html", "out/feedback/flipped.py.html")
    )
    with pytest.raises(CannotRun, match="students have the answers"):
        prepare(str(tmp_path / "hw.rec"))
