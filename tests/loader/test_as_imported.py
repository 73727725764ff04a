"""A function behaves as it would when imported, or has a departure that says how it does not."""

import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest

from pyoctave_ml.runtime.python.loader import departures, load_function

NP = "import numpy as np\n"
K = "\ndef f():\n    return K\n"
MAIN = "\nif __name__ == '__main__':\n    "
CONFIG = {
    "config.py": "K = 2\nT = [1]\ndef get():\n    return K\ndef use(k):\n    global K\n    K = k"
}
LOCAL = CONFIG | {"local.py": "import config\nconfig.K = 3"}
VIA_CONFIG = "\ndef f():\n    return config.K\n"
REGISTRY = "T = {}\ndef register(g):\n    T[g.__name__] = g\n    return g\n"
PLUGIN = "N = 5\n@register\ndef g():\n    return N\n"
DIVIDES = "\ndef f():\n    return float(np.float64(1) / 0)\n"
DRAWS = "\ndef f():\n    return np.random.rand()\n"

# A text is a.py alone. The function is `f` of the first file.
SAME = {
    "a sibling sets a sibling": {"a.py": "import config, local" + VIA_CONFIG} | LOCAL,
    "at one remove": {"a.py": "import config, b" + VIA_CONFIG, "b.py": "import local"} | LOCAL,
    "by from": {"a.py": "import config\nfrom local import config as c" + VIA_CONFIG} | LOCAL,
    "taken after": {"a.py": "import local\nfrom config import K" + K} | LOCAL,
    "taken before": {"a.py": "from config import K\nimport local" + K} | LOCAL,
    "taken before by a sibling": {
        "a.py": "import b, local\nf = lambda: b.f()",
        "b.py": "from config import K" + K,
    }
    | LOCAL,
    "taken, then set": {"a.py": "from b import f", "b.py": "from config import K\nimport local" + K}
    | LOCAL,
    "under try": {
        "a.py": "import config\ntry:\n    import local\nexcept ImportError:\n    pass" + VIA_CONFIG
    }
    | LOCAL,
    "under a false if": {"a.py": "import config\nif config.K > 2:\n    import local" + VIA_CONFIG}
    | LOCAL,
    "under the guard": {"a.py": "import config" + MAIN + "import local" + VIA_CONFIG} | LOCAL,
    "in a setup": {"a.py": "import config\ndef setup():\n    import local\nsetup()" + VIA_CONFIG}
    | LOCAL,
    "in the call": {
        "a.py": "import config\ndef f():\n    K = config.K\n    import local\n"
        "    return K, config.K"
    }
    | LOCAL,
    "by a setter": {
        "a.py": "import config, b" + VIA_CONFIG,
        "b.py": "from config import use\nuse(4)",
    }
    | CONFIG,
    "by setattr": {
        "a.py": "import config, b" + VIA_CONFIG,
        "b.py": "import config\nsetattr(config, 'K', 4)",
    }
    | CONFIG,
    "by a star": {
        "a.py": "import config, b\nf = lambda: config.T",
        "b.py": "from config import *\nT.append(4)",
    }
    | CONFIG,
    "only once": {
        "a.py": "from b import g, h\nf = lambda: g() + h()",
        "b.py": "import config\nconfig.K += 1\ng = lambda: config.K\nh = lambda: config.K",
    }
    | CONFIG,
    "a second name": {
        "a.py": "from b import A, get\nA.append(1)\nf = get",
        "b.py": "T = []\nA = T\nget = lambda: T",
    },
    "a registry": {
        "a.py": "import b, r\nf = lambda: r.T['g']()",
        "r.py": REGISTRY,
        "b.py": "from r import register\n" + PLUGIN,
    },
    "a registry in a circle": {
        "a.py": REGISTRY + "import b\nf = lambda: T['g']()",
        "b.py": "from a import register\n" + PLUGIN,
    },
    "set in a circle": {"a.py": "N = 1\nimport b\nK = 2 * N" + K, "b.py": "import a\na.N = 4"},
    "subclasses": {
        "a.py": "import b, r\nf = lambda: len(r.B.all)",
        "b.py": "from r import B\nclass C(B): pass",
        "r.py": "class B:\n    all = []\n    def __init_subclass__(cls):\n"
        "        cls.all.append(cls)",
    },
    "a metaclass": "K = []\nclass M(type):\n    def __init__(c, *a):\n"
    "        K.append(1)\n"
    "class A(metaclass=M): pass\nclass B(A): pass" + K,
    "a method patched": {
        "a.py": "import b, r\nf = lambda: r.B().m()",
        "b.py": "from r import B\nN = 3\nB.m = lambda self: N",
        "r.py": "class B:\n    m = lambda self: 1",
    },
    "a package sets it": {"p/a.py": "K = 1" + K, "p/__init__.py": "from . import a\na.K = 2"},
    "a package sets another": {
        "a.py": "from p.b import f",
        "p/b.py": "K = 1" + K,
        "p/__init__.py": "from . import b\nb.K = 2",
    },
    "a package's plugin": {
        "p/a.py": REGISTRY + "f = lambda: T['g']()",
        "p/__init__.py": "from . import b",
        "p/b.py": "from .a import register\n" + PLUGIN,
    },
    "a star under try": {
        "a.py": "K = 1\ntry:\n    from config import *\nexcept ImportError:\n    pass" + K
    }
    | CONFIG,
    "a star and a guard": {"a.py": "K = 1\nfrom b import *" + K, "b.py": MAIN + "K = 2"},
    "a guard hides a builtin": "f = lambda: max(1, 2)" + MAIN + "max = 3",
    "NumPy patched": NP + "old = np.cbrt\nnp.cbrt = lambda x: 2 * old(x)\nf = lambda: np.cbrt(8)",
    "NumPy patched by a sibling": {
        "a.py": NP + "import b\nf = lambda: np.e",
        "b.py": NP + "np.e = 3",
    },
    "NumPy patched for a sibling": {
        "a.py": NP + "np.e = 3\nfrom b import f",
        "b.py": NP + "f = lambda: np.e",
    },
    "NumPy patched by a call": {
        "a.py": NP + "import b\nb.go()\nf = lambda: np.e",
        "b.py": NP + "def go():\n    np.e = 3",
    },
    "NumPy by a second name": NP + "m = np\nm.e = 3\nf = lambda: np.e",
    "NumPy as an argument": NP + "def go(m):\n    m.e = 3\ngo(np)\nf = lambda: np.e",
    "NumPy from a star": {"a.py": "from b import *\nnp.e = 3\nf = lambda: np.e", "b.py": NP},
    "a builtin replaced": "import builtins\nbuiltins.round = lambda x: 9\nf = lambda: round(1)",
    "a builtin added": {"a.py": "import b" + K, "b.py": "import builtins\nbuiltins.K = 4"},
    "seterr": NP + "np.seterr(all='raise')" + DIVIDES,
    "seterr in a sibling": {
        "a.py": NP + "import b" + DIVIDES,
        "b.py": "from numpy import *\nseterr(divide='raise')",
    },
    "seterr undone": NP
    + "np.seterr(all='raise')\ndef off():\n    np.seterr(all='ignore')\noff()"
    + DIVIDES,
    "a seed": NP + "np.random.seed(1)" + DRAWS,
    "a seed in a sibling": {"a.py": NP + "import b" + DRAWS, "b.py": NP + "np.random.seed(1)"},
    "a seed by a star": "from numpy.random import *\nseed(1)\nrand()\nK = rand()" + K,
    "its own seed": NP + "np.random.seed(0)\nnp.random.rand()\ndef f():\n    np.random.seed(1)\n"
    "    return np.random.rand()",
    "a setup": "def setup():\n    global K\n    K = 2\nsetup()" + K,
    "globals().update": "K = 1\nglobals().update(K=2)" + K,
    "globals() by a name": "K = 1\ng = globals()\ng['K'] = 2" + K,
    "vars()": "K = 1\nvars()['K'] = 2" + K,
    "its own module": "import sys\nK = 1\nsetattr(sys.modules[__name__], 'K', 2)" + K,
    "exec": "A = 2\nK = 1\nexec('K = A')" + K,
    "del": "K = 1\ndel K" + K,
    "del uncovers a builtin": "abs = 1\ndel abs\nf = lambda: abs(-2)",
    "a conditional def": "import sys\nif sys.maxsize:\n    f = lambda: 1\nelse:\n    f = lambda: 2",
    "a default replaced": "def f(k=1):\n    return k\nf.__defaults__ = (2,)",
    "singledispatch": "import functools\n@functools.singledispatch\ndef g(x):\n"
    "    return 1\nN = 2\n@g.register(int)\ndef _(x):\n    return N\nf = lambda: g(0)",
    "out by position": NP + "K = np.arange(3)\nnp.clip(K, 0, 1, K)" + K,
    "copy=False": NP + "K = np.full(1, np.nan)\nnp.nan_to_num(K, copy=False)" + K,
    "a view by copy=False": NP + "K = np.ones(1)\nv = K.astype(float, copy=False)\nv[0] = 2" + K,
    "an unbound method": "K = []\nlist.append(K, 1)" + K,
    "operator": "import operator\nK = []\noperator.iadd(K, [1])" + K,
    "an unfamiliar library": "import struct\nK = bytearray(1)\n"
    "struct.pack_into('b', K, 0, 7)\nf = lambda: K[0]",
    "a function from a table": "K = []\ndef g(a):\n    a.append(1)\nfor h in [g]:\n    h(K)" + K,
    "partial": "from functools import partial\nK = []\ndef g(a):\n    a.append(1)\n"
    "h = partial(g, K)\nh()" + K,
    "a notebook's guard": {"a.ipynb": ["K = 1" + K, MAIN + "K = 2"]},
}
DEPARTS = {
    "takes K from under": K + MAIN + "K = 2",
    r"takes K .*\(b.py\)": {"a.py": "import b\nf = lambda: b.f()", "b.py": K + MAIN + "K = 2"},
    "takes f for a function, but a.py, line 3": "def f():\n    return 1\nf = f()",
    "takes g for a function": {"a.ipynb": ["def g():\n    return 1\nf = lambda: g()", "g = g()"]},
    "look up a name": "K = 2\nf = lambda: globals().get('K', 1)",
    r"by its text \(a.py, line 2": {"a.py": "import config\nf = lambda: vars(config).get('K')"}
    | CONFIG,
    "seed at a.py, line 2": NP + "np.random.seed(0)\nX = np.random.rand()" + DRAWS,
    "seed at b.py": {
        "a.py": NP + "import b\nK = np.random.rand()" + K,
        "b.py": NP + "np.random.seed(1)",
    },
    "change of folder": {
        "a.py": "import os\nos.chdir('d')\nK = open('k').read()" + K,
        "k": "1",
        "d/k": "2",
    },
    "warnings into errors": "import warnings\nwarnings.simplefilter('error')\n"
    "f = lambda: warnings.warn('a')",
    "imports by a call": {
        "a.py": "import config, importlib\nimportlib.import_module('local')" + VIA_CONFIG
    }
    | LOCAL,
    "b.py, line 1 after local.py, line 2": {
        "a.py": "import c, local\nfrom b import f",
        "c.py": "import b",
        "b.py": "from config import K" + K,
    }
    | LOCAL,
    "a statement that fails .b.py, line 2": {
        "a.py": "import config, b" + VIA_CONFIG,
        "b.py": "import config\nconfig.K = open('absent')",
    }
    | CONFIG,
}
DRIVER = """
import no_such_package, warnings, os
import matplotlib.pyplot as plt
warnings.filterwarnings('ignore')
np.seterr(divide='ignore')
np.set_printoptions(precision=3)
no_such_package.options.width = 3
plt.rcParams['font.size'] = 3
os.chdir('C:/Users/me')
np.random.seed(0)
X = np.loadtxt('absent.txt')
theta = np.random.rand(2)
for i in range(10**12):
    theta -= f() * X
plt.plot(T, X)
print(T, theta)
def main():
    np.seterr(all='ignore')
    np.load('absent')
main()
if __name__ == '__main__':
    no_such_package.show(X)
"""
# Each case is imported for real in a process of its own, forked to spare it NumPy's start.
IMPORT = """
import importlib, json, os, sys, numpy
for folder, name in json.load(sys.stdin):
    if os.fork():
        os.wait()
        continue
    os.chdir(folder)
    sys.path.insert(0, folder)
    try:
        if name.endswith('.ipynb'):
            names = {'__name__': '__main__'}
            for cell in json.load(open(name))['cells']:
                exec(''.join(cell['source']), names)
        else:
            names = vars(importlib.import_module(name[:-3].replace('/', '.')))
        result = names['f']()
    except Exception as error:
        result = type(error)
    print(repr(result), flush=True)
    os._exit(0)
"""


def files_of(case):
    return {"a.py": case} if isinstance(case, str) else case


def outcome(function):
    try:
        return repr(function())
    except Exception as error:
        return repr(type(error))


@pytest.fixture(scope="module")
def imported(write_into, tmp_path_factory):
    """For each case: its file, its folder, and what `f()` gives after a real import."""
    if not hasattr(os, "fork"):
        pytest.skip("the real imports need fork")
    cases = {}
    for title, case in (SAME | DEPARTS).items():
        folder = tmp_path_factory.mktemp("case")
        cases[title] = write_into(folder, files_of(case)), folder
    request = [(str(root), file.relative_to(root).as_posix()) for file, root in cases.values()]
    done = subprocess.run(
        [sys.executable, "-B", "-c", IMPORT],
        input=json.dumps(request),
        capture_output=True,
        text=True,
        check=True,
    )
    results = zip(cases.items(), done.stdout.splitlines(), strict=True)
    return {title: (*place, result) for (title, place), result in results}


@pytest.mark.parametrize("title", SAME)
def test_it_behaves_as_imported(imported, title):
    file, root, expected = imported[title]
    assert outcome(load_function(file, "f", root)) == expected
    assert departures(file, "f", root) == []


@pytest.mark.filterwarnings("ignore:a")
@pytest.mark.parametrize("clause", DEPARTS)
def test_what_differs_has_a_departure(imported, clause):
    file, root, expected = imported[clause]
    assert outcome(load_function(file, "f", root)) != expected
    (departure,) = departures(file, "f", root)
    assert re.match(f"it .*{clause}", departure)


@pytest.mark.parametrize("name", ["a.py", "a.ipynb", "b.py"])
def test_an_ordinary_port_has_no_departure(write, tmp_path, name):
    code = NP + "import config\nT = [1]\nf = lambda: np.sum(T) * config.K" + DRIVER
    write({"a.py": code, "a.ipynb": [code], "b.py": "from a import f, theta"} | CONFIG)
    assert load_function(tmp_path / name, "f", tmp_path)() == 2
    assert departures(tmp_path / name, "f", tmp_path) == []


@pytest.mark.parametrize("order", ["fg", "gf"])
def test_each_function_has_its_own_departures(write, tmp_path, order):
    file = write({"a.py": "g = lambda: 1" + K + MAIN + "K = 2"})
    assert {name: len(departures(file, name, tmp_path)) for name in order} == {"f": 1, "g": 0}


@pytest.mark.parametrize("order", ["fg", "gf"])
def test_a_change_is_made_once_and_in_its_place(write, tmp_path, order):
    code = "import config\nN = config.K\nconfig.K += 1\ng = lambda: N" + VIA_CONFIG
    file = write({"a.py": code} | CONFIG)
    loaded = {name: load_function(file, name, tmp_path) for name in order}
    assert (loaded["f"](), loaded["g"]()) == (3, 2)


def test_a_patched_library_is_patched_for_that_port_alone(write, tmp_path):
    code = NP + "np.e += 1\nnp.seterr(all='raise')\nf = g = lambda: (np.e, np.geterr()['over'])"
    file, usual = write({"a.py": code}), (np.e, np.geterr())
    loaded = [load_function(file, name, tmp_path) for name in "fg"]
    assert [each() for each in loaded * 2] == [(usual[0] + 1, "raise")] * 4
    assert (np.e, np.geterr()) == usual
