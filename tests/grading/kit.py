"""Small submissions, and ways to mark them."""

import csv
import functools
import io
import json
import textwrap
import time
import zipfile

from pyoctave_ml.grading.isolation.sandbox import Isolation
from pyoctave_ml.grading.marking import mark_submission
from pyoctave_ml.grading.preparing import prepare
from pyoctave_ml.grading.rubric import Rubric
from pyoctave_ml.grading.submissions import Submission
from tests.support import ROOT

PATIENCE = 300
CLASS = ROOT / "examples" / "class"
SOLUTION = CLASS / "solution"
RIGHT_M = {file.name: file.read_text() for file in SOLUTION.glob("*.m")}
SIGMOID = "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"
WRONG_SIGMOID = SIGMOID.replace("-z", "z")
PREDICT = "def predict(theta, X):\n    return sigmoid(X @ theta) >= 0.5\n"
COST = """
def costFunction(theta, X, y):
    h = sigmoid(X @ theta)
    return np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h)), X.T @ (h - y) / len(y)
"""


@functools.cache
def assignment(only="sigmoid", cases=30, against=str(SOLUTION), **options):
    return prepare(against, only=only, cases=cases, **options)[0]


def mark(files, task=None, rubric=None, **isolation):
    """The marks of one submission, by function."""
    contents = {name: _bytes(text) for name, text in files.items()}
    task, rubric = task or assignment(), rubric or Rubric()
    sheet = mark_submission(task, rubric, Isolation(**isolation), Submission(contents))
    return {each.function: each for each in sheet.marks}


def sigmoid_that(body):
    """A right sigmoid in Python, which runs `body` first."""
    indented = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return {"sigmoid.py": SIGMOID.replace("(z):\n", f"(z):\n{indented}\n")}


def octave_sigmoid_that(body):
    return {"sigmoid.m": f"function g = sigmoid(z)\n{body}\ng = 1 ./ (1 + exp(-z));\nend\n"}


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(_bytes(text))
    return folder


def grades(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
        return {row["submission"]: row for row in csv.DictReader(stream)}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def until(condition):
    """Wait for an event. The deadline only keeps a failure from hanging for ever."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def _bytes(text):
    return text if isinstance(text, bytes) else text.encode()
