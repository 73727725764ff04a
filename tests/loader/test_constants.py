"""A loaded function sees the constants that running its whole file gives."""

import itertools

import numpy as np
import pytest

from pyoctave_ml.runtime.python.loader import load_function

BUILDS = [
    "K = 1\nK = K + 1\nK *= 3",
    "A = 1\nK = A * 2\nA = 5",
    "K = {}\nK['a'] = 1\nK.update(b=2)\ndel K['a']",
    "K = []\nfor i in range(3):\n    K.append(i)",
    "K = 0\nwhile K < 5:\n    K += 2",
    "K = 1\nfor K in []:\n    pass",
    "K = [1]\nB = K\nB.append(2)",
    "B = [1]\nK = B\nB.append(2)\nB = None",
    "K = B = []\nB.append(1)",
    "K = [1]\nB = K\nB += [2]",
    "K = [[1], [2]]\nfor row in K:\n    row.append(0)",
    "K = [[1], [2]]\n[row.append(0) for row in K]",
    "K = [[1], [2]]\nrows = [row for row in K]\nrows[0].append(3)",
    "K = [[1], [2]]\nB = K.copy()\nB[0].append(3)",
    "K = [1]\nD = {'k': K}\nD['k'].append(2)",
    "B = [1]\nK = []\nK.append(B)\nB.append(2)",
    "B = [1]\nK = {}\nK['b'] = B\nB.append(2)",
    "K = []\nadd = K.append\nadd(1)",
    "K = np.zeros((2, 2))\nv = K.ravel()\nv[0] = 1",
    "K = np.zeros((2, 2))\nK.T[0, 1] = 1\nK.shape = (4,)",
    "K = np.zeros((2, 2))\nnp.fill_diagonal(K, 3)",
    "K = np.ones(2)\nnp.add(K, 1, out=K)",
    "K = np.ones(2)\nnp.add(K, 1, K)",
    "K = np.array([2, 1])\nK.sort()",
    "K = [1]\ndef fill(a, b):\n    b.append(a)\nfill(2, K)\nfill(3, b=K)",
    "K = [1]\ndef g(a):\n    a[0] = 2\ndef h(b):\n    g(b)\nh(K)",
    "K = [1]\ndef g(*a):\n    a[0][0] = 2\ng(K)",
    "K = [1]\ng = lambda a: a.append(2)\ng(K)",
    "K = [1]\ndef g(a):\n    a[0] = 2\nh = g\nh(K)",
    "K = [[1]]\ndef g(a):\n    a[0] = 2\nlist(map(g, K))",
    "K = [1]\ndef g(a=K):\n    a[0] = 2\ng()",
    "K = [1]\ndef get():\n    return K\nget().append(2)",
    "K = 1\ndef g():\n    global K\n    K = 2\ndef h():\n    g()\nh()",
    "K = 1\ndef g():\n    global K\n    K = 2",
    "K = []\ndef note(g):\n    K.append(g.__name__)\n    return g\n@note\ndef h(): pass",
    "K = []\nclass C:\n    def __init__(self, a):\n        self.a = a\nC(K).a.append(1)",
    "class C:\n    n = 1\n    def copy(self):\n        self.n += 1\nc = C()\nc.copy()\nK = c.n",
    "def make():\n    a = []\n    def g():\n        a.append(1)\n        return len(a)\n"
    "    return g\ng = make()\ng()\nK = g()",
    "A = 1\ndef g():\n    return A\nK = g()\nA = 2",
    "A = 1\ndef g(a=A):\n    return a\nA = 2\nK = g()",
    "np.random.seed(0)\nA = np.random.rand(2)\nK = np.random.rand(2)",
    "def g():\n    np.random.seed(1)\ng()\nA = np.random.rand()\nK = np.random.rand()",
    "import random\nrandom.seed(0)\nA = random.random()\nK = random.random()",
    "rng = np.random.default_rng(0)\nA = rng.random()\nK = rng.random()",
    "rng = np.random.default_rng(0)\ndef g():\n    return rng.random()\nA = g()\nK = g()",
    "it = iter([1, 2, 3])\nA = next(it)\nK = next(it)",
    "it = iter([1, 2, 3])\nA = list(it)\nK = list(it)",
    "K = 1\nif K > 0:\n    K = -1\n    K -= 1\nelse:\n    K = 7",
    "try:\n    import no_such_package\n    K = 1\nexcept ImportError:\n    K = 2",
    "K = 1\ntry:\n    1 / 0\n    K = 2\nexcept ZeroDivisionError:\n    pass",
    "K = 1\n[K := i for i in range(3)]",
    "K = 1\nexec('K = 2')",
    "K = 1\nglobals()['K'] = 2",
    "A = 1\ndef g():\n    return A\ndef pick():\n    return np.vectorize(g)\nh = pick()\nA = 2\n"
    "f = lambda: h()",
    "T = {}\ndef note(g):\n    T[0] = g\n@note\ndef h():\n    return K\nK = 4\nf = lambda: T[0]()",
    "A = 3\nK = eval('A') + ('A' in globals())",
    "import os\nos.environ['PORT_K'] = '3'\nK = os.environ.pop('PORT_K')",
    "e = 1\nfrom math import *\nK = e",
    "from numpy import *\nK = sum([[1, 2]], 1)",
    "import dataclasses\n@dataclasses.dataclass\nclass C:\n    a: int = 2\nK = C().a",
]
UNSAFE = """
import no_such_package
data = np.loadtxt('absent.txt')
print(K, data)
np.savetxt('out.txt', K)
for i in range(3):
    data[i] = input()
def train(X, rate):
    X[0] = rate
theta = train(data, K)
raise SystemExit
"""


@pytest.mark.parametrize("build", BUILDS)
def test_a_constant_has_the_value_of_a_whole_run(write, tmp_path, build):
    safe = f"import numpy as np\ndef f():\n    return K\n{build}\n"
    exec(safe, expected := {})
    loaded = load_function(write({"port.py": safe + UNSAFE}), "f", tmp_path)
    np.testing.assert_equal(loaded(), expected["f"]())


def test_a_method_may_fill_a_global(write, tmp_path):
    code = "K = []\nclass C:\n    def go(self):\n        K.append(1)\nc = C()\nc.go()\n"
    file = write({"port.py": code + "open('absent')\nf = lambda: K"})
    assert load_function(file, "f", tmp_path)() == [1]


@pytest.mark.parametrize("order", list(itertools.permutations("fgh")))
def test_the_order_of_loading_does_not_matter(write, tmp_path, order):
    code = "A = [1]\nB = A[0] * 2\nA[0] = 3\nC = A[0]\nA = 5\n"
    file = write({"port.py": code + "f = lambda: A\ng = lambda: B\nh = lambda: C"})
    loaded = {name: load_function(file, name, tmp_path) for name in order}
    assert [loaded[name]() for name in "fgh"] == [5, 2, 3]


def test_functions_of_a_file_share_their_state(write, tmp_path):
    file = write(
        {"port.py": "N = 0\ndef up():\n    global N\n    N += 1\ndef get():\n    return N"}
    )
    load_function(file, "up", tmp_path)()
    assert load_function(file, "get", tmp_path)() == 1
