import json

import pytest

from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.python.loader import (
    listing,
    outline,
    survey,
    with_code_appended,
)

PORT = """
import numpy as np, scipy.special
from scipy.special import expit
def f(a): pass
def f(a, b=1, *rest, c): pass
if True:
    def g(x): pass
square = lambda x: x * x
sigmoid = expit
soft = scipy.special.softmax
alias = g
each = np.vectorize(g)
PI, N = np.pi, 3
result = f(1)
g = g(2)
class C:
    def method(self): pass
raise SystemExit
"""
ANY = ("varargin",)


def test_a_file_lists_its_functions(write):
    file = write({"port.py": PORT})
    found = {each.name: each for each in survey(file).functions}
    assert {name: each.inputs for name, each in found.items()} == {
        **dict.fromkeys(["expit", "sigmoid", "soft", "each"], ANY),
        **dict.fromkeys(["g", "square", "alias"], ("x",)),
        "f": ("a", "b", "varargin"),
    }
    assert (found["f"].file, found["f"].line) == (file, 5)
    assert [name for name, each in found.items() if each.imported] == ["expit"]


def test_a_folder_lists_every_file_that_is_the_users(write, tmp_path):
    listed = ["a.py", "deep/er/B.PY"]
    skipped = [".ipynb_checkpoints/a.py", "__MACOSX/a.py", "._a.py", "env/lib/a.py"]
    write(dict.fromkeys(listed + skipped, "from x import y\ndef f(): pass"))
    write({"env/pyvenv.cfg": "", "old.py": "print 1", "n.ipynb": ["1 +", "def g(x): pass"]})
    found = survey(tmp_path)
    assert [(each.file.name, each.name) for each in found.functions] == [
        ("a.py", "f"),
        ("n.ipynb", "g"),
        ("B.PY", "f"),
    ]
    assert [problem.kind for problem in found.problems] == ["python2"]


def test_a_package_lists_what_it_imports(write, tmp_path):
    write({"__init__.py": "from .a import f", "a.py": "from x import y\ndef f(): pass"})
    found = [(each.name, each.imported) for each in survey(tmp_path).functions]
    assert found == [("f", True), ("f", False)]


def test_a_function_in_a_broken_cell_is_listed_with_its_problem(write):
    found = survey(write({"a.ipynb": ["def f(x):\n    print x"]}))
    assert [each.name for each in found.functions] == ["f"]
    assert "a.ipynb, cell 1, line 2" in str(found.problems[0])


def test_what_cannot_be_surveyed_is_a_problem(write, tmp_path, monkeypatch):
    assert "no such file" in str(survey(tmp_path / "absent.py").problems[0])
    monkeypatch.setattr(listing, "MAX_FILES", 1)
    write({"a.py": "", "b.py": ""})
    assert "name a smaller folder" in str(survey(tmp_path).problems[0])


@pytest.mark.parametrize("content", ["def f(x):\n    print x\ndef g(): pass", "def f(\ndef g("])
def test_an_unreadable_file_says_what_it_seems_to_define(write, content):
    file = write({"a.py": content, "b.ipynb": json.dumps(content) + ","})
    for problem in survey(file.parent).problems:
        assert problem.defines == ("f", "g")
    with pytest.raises(LoadError) as caught:
        outline(file)
    assert (caught.value.file, caught.value.defines) == (file, ("f", "g"))


def test_an_outline_gives_calls_blanks_and_imports(write):
    cells = [
        "import scipy.io, numpy as np\nfrom . import near\nfrom os.path import join",
        "def blank(x):\n    grad = np.zeros(len(x))\n    return 0, grad",
        "def cost(x):\n    import pandas\n    h = sigmoid(x)\n    return -np.log(h)",
        "square = lambda x: power(x, 2)",
    ]
    found = outline(write({"a.ipynb": cells}))
    assert found.imports == {"scipy", "numpy", "os", "pandas"}
    assert {
        each.signature.name: (each.calls, each.computes_nothing) for each in found.functions
    } == {
        "near": (set(), False),
        "join": (set(), False),
        "blank": ({"np", "zeros", "len"}, True),
        "cost": ({"sigmoid", "np", "log"}, False),
        "square": ({"power"}, False),
    }


@pytest.mark.parametrize("files", [{"a.py": "f = lambda: 1"}, {"a.ipynb": ["f = lambda: 1"]}])
def test_appended_code_has_the_last_word(write, files):
    file = write(files)
    file.write_bytes(with_code_appended(file.read_bytes(), file.suffix, b"def f(new): pass"))
    assert survey(file).functions[0].inputs == ("new",)
