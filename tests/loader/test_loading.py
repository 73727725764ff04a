import sys
import traceback

import pytest

from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.python.loader import load_function

BOOM = "\nopen('absent.txt')\n"
G = "def g():\n    return 7" + BOOM
F = "\ndef f():\n    return g()" + BOOM
K = "\ndef f():\n    return K\n"
MAIN = "if __name__ == '__main__':\n    open('absent.txt')\n"

GIVE_SEVEN = {
    "sibling": {"a.py": "from utils import g, gone" + F, "utils.py": G},
    "module": {"a.py": "import utils\ndef f():\n    return utils.g()", "utils.py": G},
    "star": {"a.py": "from utils import *" + F, "utils.py": "from b import *" + BOOM, "b.py": G},
    "star with __all__": {"a.py": G + "from b import *" + F, "b.py": "__all__ = []\ng = 1"},
    "unneeded star": {"a.py": "from no_such_package import *\n" + G + F},
    "inside a function": {"a.py": "def f():\n    from b import g\n    return g()", "b.py": G},
    "relative": {"p/q/a.py": "from ..b import g" + F, "p/b.py": G, "p/__init__.py": BOOM},
    "relative module": {"p/a.py": "from . import b\ng = b.g" + F, "p/b.py": G},
    "package": {"p/__init__.py": "from p.b import g" + F, "p/b.py": G},
    "dotted": {"a.py": "import p.b\ndef f():\n    return p.b.g()", "p/b.py": G},
    "circle": {
        "a.py": "import b\nK = 7\ndef f():\n    return b.g()",
        "b.py": "import a\ndef g():\n    return a.K",
    },
    "sys.path": {
        "ex1/a.py": "import sys, os\nhere = os.path.dirname(__file__)\n"
        "sys.path.insert(0, os.path.join(here, '..', 'x'))\nfrom b import g" + F,
        "x/b.py": G,
        "ex1/b.py": "g = 1",
    },
    "parent": {"ex1/a.py": "import sys\nsys.path.append('..')\nfrom b import g" + F, "b.py": G},
    "set from outside": {
        "a.py": "import b\nb.N = 7\nfrom b import g" + F,
        "b.py": "N = 1\ndef g():\n    return N",
    },
    "set by a sibling's function": {
        "a.py": "from b import g, use\nuse(7)" + F,
        "b.py": "N = 1\ng = lambda: N\ndef use(n):\n    global N\n    N = n",
    },
    "filled by a sibling": {
        "a.py": "import b\nT = [1]\nb.fill(T)\nK = T[0]\nb.show(T, open('absent'))" + K,
        "b.py": "def fill(a):\n    a[0] = 7\ndef show(a, b):\n    print(a)",
    },
    "sibling's demonstration": {
        "a.py": "import b\nX = b.load()\nb.show(X)\ng = b.g" + F,
        "b.py": G + "load = lambda: open('absent')\ndef show(X):\n    print(X)",
    },
    "a grader that holds it": {
        "a.ipynb": ["import b\ngrader = b.Grader()", G + F, "grader[1] = f\ngrader.grade()"],
        "b.py": "class Grader(dict):\n    def grade(self):\n        self[0] = open('absent')",
    },
    "libraries by way of a sibling": {
        "a.py": "from b import *\nX = np.append(np.loadtxt('absent'), 1)\nf = lambda: np.abs(7)",
        "b.py": "import numpy as np" + BOOM,
    },
    "libraries by way of a star": {
        "a.py": "from numpy import *\nlinalg.inv(open('absent'))\nf = lambda: linalg.norm([7])"
    },
    "a driver that uses the library": {
        "a.py": "import numpy as np\nnp.load('absent').close()\nf = lambda: np.abs(7)\n"
        "def main():\n    np.set_printoptions(3)\n    np.load('absent')\nmain()"
    },
    "data that is there": {"a.py": "K = int(open('k.txt').read())" + K, "k.txt": "7"},
    "under if": {"a.py": "if True:\n    open('absent')\n    K = 7\nelse:\n    K = 1" + K},
    "only under the guard": {"a.py": K + MAIN + "    N = 6\n    K = N + 1"},
    "the guard rebinds": {"a.py": "K = 7" + K + MAIN + "    K = 1"},
    "a result takes its name": {"a.py": G + F + "f = f()"},
    "annotations": {"a.py": "import no_such_package as p\ndef f(x: p.T = 7) -> p.T:\n    return x"},
    "a number passed on": {"a.py": "K = 7\ndef g(a, b):\n    a *= 2\ng(K, open('absent'))" + K},
    "a copy changed": {
        "a.py": "import numpy as np\nT = np.full(1, 7)\nX = T.copy()\nX[0] = open('absent')\n"
        "f = lambda: T[0]"
    },
    "a script that draws": {
        "a.py": "import numpy as np\nX = np.random.permutation(open('absent'))\n"
        "K = 7 + 0 * np.random.rand()" + K
    },
    "windows": {"A.PY": b"\xef\xbb\xbfdef f():\r\n    return 7\r\n"},
    "declared encoding": {"a.py": "# coding: gbk\n# 函数\nf = lambda: 7".encode("gbk")},
    "notebook": {
        "a.ipynb": [
            "%matplotlib inline\n!pip install a \\\n  b\nfiles = !ls\nlen?\n%time N = 17",
            "%%bash\nK=1",
            "%%time\nK = (N\n  % 10)\nif K:\n    !ls",
            "print 'unrelated'\ndef h(:\n    K = 2",
            K + BOOM,
        ]
    },
    "%run": {"a.ipynb": ["%run ./b.py", F], "b.py": G},
    "a mended cell": {"a.ipynb": ["def f(:", "f = lambda: 7"]},
}


@pytest.mark.parametrize("files", GIVE_SEVEN.values(), ids=GIVE_SEVEN)
def test_it_loads_and_leaves_no_trace(write, tmp_path, files):
    file, path = write(files), sys.path.copy()
    before = set(tmp_path.rglob("*"))
    assert load_function(file, "f", tmp_path)() == 7
    assert (set(tmp_path.rglob("*")), sys.path) == (before, path)


@pytest.mark.parametrize(
    ("files", "kind", "message"),
    [
        ({"a.py": "\ndef f(:"}, "syntax", "a.py, line 2: SyntaxError"),
        ({"a.py": "def f():\n    print 'a'"}, "python2", "a.py, line 2: this is Python 2"),
        ({"a.py": "try: 1\nexcept E, e: 2"}, "python2", "a.py, line 2"),
        ({"a.py": "def f():\n    break"}, "syntax", "a.py, line 2"),
        ({"a.py": "f = 1".encode("utf-16")}, "syntax", "a.py.*as UTF-8"),
        ({"a.py": "\n\nf = 'é'".encode("latin-1")}, "syntax", "a.py.*as UTF-8"),
        ({"a.py": "f = " + "-" * 50_000 + "1"}, "syntax", "nested too deeply"),
        ({"a.py": "#" * 2**22}, "error", "limit of 2 MB"),
        ({"a.py": "from nowhere import g" + F}, "missing_package", "line 1: the package nowhere"),
        ({"a.py": "from nowhere import *" + F}, "missing_package", "nowhere"),
        ({"a.py": "def f():\n    import nowhere"}, "missing_package", "line 2: the package"),
        ({"a.py": "from utils import g" + F}, "error", "utils.py, which it imports, is missing"),
        ({"a.py": "from g import g" + F}, "error", "g.py"),
        ({"a.py": "from .b import g" + F}, "error", "b.py is missing"),
        ({"a.py": "from b import g" + F, "b.py": ""}, "error", "cannot import name 'g'"),
        ({"a.py": "import b\nf = lambda: b.g()", "b.py": "print 1"}, "python2", "b.py, line 1"),
        (
            {"a.py": "import b\nf = lambda: b.g()", "b.py": "from nowhere import g"},
            "missing_package",
            "b.py, line 1",
        ),
        ({"a.py": "K = [1]\nK[0] = open('absent')" + K}, "error", "line 2: FileNotFoundError"),
        ({"a.py": "import sys\nK = sys.exit()" + K}, "error", "SystemExit"),
        ({"a.py": "f = 1"}, "error", "no function f"),
        ({"a.ipynb": ["K = 1" + K, "K = 2\nprint K"]}, "python2", "a.ipynb, cell 2, line 2"),
        ({"a.ipynb": ["f = lambda: 1", "def f(:"]}, "syntax", "cell 2"),
        ({"a.ipynb": "[1"}, "syntax", "not a readable notebook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_has_its_kind_and_place(write, tmp_path, files, kind, message):
    file = write(files)
    for _ in range(2):
        with pytest.raises(LoadError, match=message) as caught:
            load_function(file, "f", tmp_path)
        assert caught.value.kind == str(caught.value.kind) == f"{caught.value.kind}" == kind
        assert caught.value.package == ("nowhere" if kind == "missing_package" else "")


def test_each_folder_has_its_own_helpers(write, tmp_path):
    for number in 1, 2:
        files = {"a.py": "from b import g" + F, "b.py": f"g = lambda: {number}"}
        file = write({f"ex{number}/{name}": text for name, text in files.items()})
        assert load_function(file, "f", tmp_path)() == number


def test_search_folders_hold_helpers(write, tmp_path):
    file = write({"port/a.py": "from b import g" + F, "elsewhere/b.py": G})
    assert load_function(file, "f", file.parent, [tmp_path / "elsewhere"])() == 7


def test_a_traceback_has_the_real_line(write, tmp_path):
    file = write({"a.py": BOOM + "def f():\n    1 / 0"})
    with pytest.raises(ZeroDivisionError) as caught:
        load_function(file, "f", tmp_path)()
    last = traceback.extract_tb(caught.tb)[-1]
    assert (last.filename, last.lineno) == (str(file), 4)
