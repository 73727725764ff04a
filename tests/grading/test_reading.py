"""What is told from a submission's text alone: forbidden calls, and its version of Python."""

import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.forbidden import forbidden_call, forbidden_in
from pyoctave_ml.grading.python_versions import as_python_3
from pyoctave_ml.grading.restoring import restored
from pyoctave_ml.grading.scope import library_of
from tests.grading.kit import notebook, write

FORBIDDEN = forbidden_in(["lu, np.linalg.solve", "f=\\,scipy.sparse"], ["f"])["f"]


def octave(body, more=""):
    return {"f.m": f"function y = f(A)\n{body}\nend\n{more}"}


def python(top, body):
    return {"a.py": f"{top}\ndef f(A):\n    {body}\n"}


@pytest.mark.parametrize(
    ("files", "call"),
    [
        (octave("y = lu(A);"), "lu"),
        (octave("g = @lu; y = g(A);"), "lu"),
        (octave("y = feval('lu', A);"), "lu"),
        (octave("y = eval('lu(A)');"), "lu"),
        (octave("y = A \\ A;"), "mldivide"),
        (octave("y = g(A);", "function y = g(A)\ny = lu(A);\nend"), "lu"),
        (octave("y = g(A);") | {"lib/g.m": "function y = g(A)\ny = lu(A);\nend"}, "lu"),
        (octave("lu = A; y = lu(1); disp('lu(A) \\ b'); % lu(A)"), None),
        (octave("y = A;", "function check(A)\nlu(A);\nend\n%!assert (f(1), lu(1))"), None),
        (octave("y = lu(A);") | {"lu.m": "function y = lu(A)\ny = A;\nend"}, None),
        (octave("y = lu(A);") | {"lu.m": "function y = lu(A)\ny = builtin('lu', A);\nend"}, "b"),
        (python("import scipy.linalg", "return scipy.linalg.lu(A)"), "scipy.linalg.lu"),
        (python("import scipy.linalg as la", "return la.lu(A)"), "scipy.linalg.lu"),
        (python("from scipy.linalg import lu as g", "return g(A)"), "scipy.linalg.lu"),
        (python("from scipy.linalg import *", "return lu(A)"), "scipy.linalg.lu"),
        (python("from scipy import linalg\ng = linalg.lu", "return g(A)"), "scipy.linalg.lu"),
        (python("", "from numpy import linalg; return linalg.solve(A, A)"), "numpy.linalg.solve"),
        (python("import scipy", "return getattr(scipy.linalg, 'lu')(A)"), "lu"),
        (python("import scipy", "return scipy.sparse.linalg.splu(A)"), "scipy.sparse.linalg.splu"),
        ({"a.py": "from scipy.linalg import lu as f"}, "scipy.linalg.lu"),
        ({"a.ipynb": notebook("from scipy import linalg", "f = linalg.lu")}, "scipy.linalg.lu"),
        (
            python("from b import lu", "return lu(A)") | {"b.py": "from scipy.linalg import lu"},
            "sci",
        ),
        (python("from b import lu", "return lu(A)") | {"b.py": "def lu(A): return A"}, None),
        (python("from scipy.linalg import lu\nprint(lu([[1]]))", "lu = A; return lu"), None),
        (python("import scipy.linalg\ndef solve(A): return A", "return solve(A)"), None),
        (python("import scipy.linalg", "return scipy.linalg.lu_factor(A)"), None),
    ],
)
def test_forbidden_calls(tmp_path, files, call):
    with library_of(write(tmp_path, files), ["f"]) as library:
        found = forbidden_call(
            library.own_code(library.named("f"), ["f"]), FORBIDDEN, library.defines
        )
    assert found[1].startswith(call) if call else not found


@pytest.mark.parametrize("text", ["g=lu", "lu()", ""])
def test_what_cannot_be_forbidden_is_refused(text):
    with pytest.raises(CannotRun, match="--forbid"):
        forbidden_in([text], ["f"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("print 'a', b[1:2],  # c\n", "print( 'a', b[1:2],)  # c\n"),
        (
            "if a <> 1L: print a; print '%d' % (\n  b)\n",
            "if a != 1: print( a); print( '%d' % (\n  b))\n",
        ),
        ("for k in xrange(3):\r\n\tprint k\r\n", "for k in range(3):\r\n        print( k)\r\n"),
        (
            "try: raise E, 'a'\nexcept E, e: d.iteritems()",
            "try: raise E( 'a')\nexcept E as  e: d.items()",
        ),
        ("print('xrange(3)'); print\nprint = f\n", None),
        ("from six.moves import xrange\nxrange(3); six.iteritems(d)\n", None),
        ("long = 3; f(long)\nraise E(a, b)\n", None),
        ("print 'never closed", "print( 'never closed)"),
    ],
)
def test_python_2_is_rewritten_and_python_3_is_not(old, new):
    assert as_python_3(old) in ([new or old, old] if "never" in old else [new or old])


def test_files_are_restored_without_losing_any():
    given = {
        "f.m": b"1",
        "f.M.txt": b"2",
        "utils (1).py": b"3",
        "hw 1.py": b"import utils",
        "g - Copy.m": b"5",
    }
    files, notes = restored(given | {"a.ipynb": notebook("%matplotlib inline\nprint 1").encode()})
    assert files.pop("a.ipynb") == notebook("%matplotlib inline\nprint( 1)").encode()
    assert files == {
        "f.m": b"1",
        "f (1).m": b"2",
        "utils.py": b"3",
        "hw 1.py": b"import utils",
        "g.m": b"5",
    }
    assert len(notes) == 4
