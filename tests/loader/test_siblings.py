"""Imports in folders that are packages, but whose files are run as scripts."""

import pytest

from pyoctave_ml.runtime.python.loader import load_function

F = "\ndef f():\n    return g()\n"
RIGHT, WRONG = "def g():\n    return 7\n", "def g():\n    return 0\n"
BESIDE = {"ex2/__init__.py": "__version__ = '1'", "ex2/ex2.py": RIGHT}

LAYOUTS = {
    "another exercise": {
        "ex4/a.py": "from ex2.b import g" + F,
        "ex2/b.py": RIGHT,
        **dict.fromkeys(("__init__.py", "ex2/__init__.py", "ex4/__init__.py"), ""),
    },
    "namesake": {"ex2/a.py": "from ex2 import g" + F, **BESIDE},
    "namesake by a star": {"ex2/a.py": "from ex2 import *" + F, **BESIDE},
    "namesake as a module": {"ex2/a.py": "import ex2\ng = ex2.g" + F, **BESIDE},
    "namesake by its full name": {"ex2/a.py": "from ex2.ex2 import g" + F, **BESIDE},
    "the package has the name": {
        "ex2/a.py": "from ex2 import g" + F,
        "ex2/__init__.py": RIGHT,
        "ex2/ex2.py": WRONG,
    },
    "the package has the file": {
        "ex2/a.py": "from ex2 import b\ng = b.g" + F,
        "ex2/b.py": RIGHT,
        "ex2/__init__.py": "",
        "ex2/ex2.py": WRONG,
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_import_finds_what_its_author_meant(write, layout):
    file = write(LAYOUTS[layout])
    assert load_function(file, "f", file.parent)() == 7
