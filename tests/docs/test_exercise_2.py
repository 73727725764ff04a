"""Run the code of docs/tutorials/exercise-2.md, in both languages."""

import contextlib
import io
import re

import numpy as np
import pytest
import scipy.optimize
from scipy.io import loadmat

from tests.docs.pages import blocks, read
from tests.support import ROOT, run_octave

PAGE = "docs/tutorials/exercise-2.md"
TRAPS = re.findall(r"^\| (.+) \| `([^`]+)` \| `([^`]+)` \| `([^`]+)` \|$", read(PAGE), re.MULTILINE)


@pytest.fixture(scope="module")
def octave(tmp_path_factory):
    """What the Octave code prints, and the value of each trap."""
    file = tmp_path_factory.mktemp("page") / "traps.mat"
    values = "; ".join(trap[1] for trap in TRAPS)
    saving = (
        f"traps = {{{values}}}; save('-v6', '{str(file).replace(chr(39), chr(39) * 2)}', 'traps')"
    )
    printed = run_octave("\n".join([*blocks(PAGE, "octave"), saving]), ROOT)
    return printed, loadmat(file)["traps"][:, 0]


@pytest.fixture(scope="module")
def python():
    """What the Python code prints, and its variables."""
    variables = {"scipy": scipy}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec("\n".join(blocks(PAGE, "python")), variables)
    return printed.getvalue(), variables


def test_no_row_is_left_out():
    assert len(TRAPS) == read(PAGE).count("\n| ") - 1 > 10


def test_both_languages_print_what_the_page_shows(octave, python):
    assert [octave[0]] == [python[0]] == blocks(PAGE, "text")


def same(ours, theirs):
    if isinstance(ours, tuple):
        return False
    ours, theirs = np.squeeze(ours), np.squeeze(theirs)
    return ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=1e-8, atol=1e-10)


@pytest.mark.parametrize("number", range(len(TRAPS)), ids=[trap[0] for trap in TRAPS])
def test_each_trap_is_real_and_its_remedy_works(number, octave, python):
    _, _, wrong, right = TRAPS[number]
    assert same(eval(right, python[1]), octave[1][number])
    assert not same(eval(wrong, python[1]), octave[1][number])
