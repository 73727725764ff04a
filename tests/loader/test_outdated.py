"""Code for an older Python or library cannot run here. A wrong name is the port's own fault."""

import numpy as np
import pytest

from pyoctave_ml.harness import check
from pyoctave_ml.runtime.protocol.outcomes import CallStatus
from pyoctave_ml.runtime.protocol.problems import LoadError, Problem
from pyoctave_ml.runtime.protocol.roles import Convention
from pyoctave_ml.runtime.python.calls import call
from pyoctave_ml.runtime.python.loader import load_function

NUMPY = "import numpy as np"


@pytest.fixture
def run(write):
    def run(top, line):
        file = write({"port.py": f"{top}\ndef f():\n    {line}\n"})
        return call(load_function(file, "f", file.parent), (), (), Convention())

    return run


@pytest.mark.parametrize(
    ("top", "line", "name"),
    [
        ("", "return [k for k in xrange(3)]", "xrange"),
        ("", "return reduce(max, [1, 2])", "reduce"),
        ("", "return {}.has_key(1)", "dict.has_key"),
        ("from collections import Counter", "return Counter().iteritems()", "dict.iteritems"),
        ("import sys", "return sys.maxint", "sys.maxint"),
        ("from itertools import izip", "return izip", "itertools.izip"),
        ("import cPickle", "return cPickle", "cPickle"),
        ("K = unicode(1)", "return K", "unicode"),
    ],
)
def test_python_2_is_named(run, top, line, name):
    with pytest.raises(LoadError, match=rf"port.py, line \d: this is Python 2.* {name}$") as raised:
        run(top, line)
    assert raised.value.kind is Problem.PYTHON_2


@pytest.mark.parametrize(
    ("top", "line", "name"),
    [
        (NUMPY, "return np.float(1)", "numpy.float"),
        (NUMPY, "return np.mat(1)", "numpy.mat"),
        (NUMPY, "return np.product(1)", "numpy.product"),
        (NUMPY, "return np.ones(2).ptp()", "ndarray.ptp"),
        (NUMPY + "; K = np.Inf", "return K", "numpy.Inf"),
        ("from numpy import asfarray", "return asfarray(1)", "numpy.asfarray"),
        ("from numpy import *", "return mat(ones(2))", "numpy.mat"),
        ("from scipy import *", "return zeros(2)", "scipy.zeros"),
        ("import scipy as sp", "return sp.zeros(2)", "scipy.zeros"),
        ("", "from scipy.linalg import pinv2", "scipy.linalg.pinv2"),
    ],
)
def test_a_removed_name_is_named(run, top, line, name):
    with pytest.raises(LoadError, match=rf"port.py, line \d: it uses {name}, which") as raised:
        run(top, line)
    assert raised.value.kind is Problem.REMOVED_NAME


@pytest.mark.parametrize(
    ("top", "line"),
    [
        ("", "return xrnage(3)"),
        ("", "return zeros(3)"),
        (NUMPY, "return mat(3)"),
        (NUMPY, "return np.zeroes(3)"),
        (NUMPY, "return np.ones(3).iteritems()"),
        (NUMPY, "return np.ones(3).append(1)"),
        ("from scipy import *", "return zeroes(3)"),
        ("", "long = long + 1"),
        ("", "raise NameError(\"name 'xrange' is not defined\")"),
    ],
)
def test_a_name_that_never_existed_is_the_ports_fault(run, top, line):
    assert run(top, line).status is CallStatus.RAISED


def test_such_a_port_is_undecided(write):
    port = write({"port.py": "def twice(x):\n    return sum(x for _ in xrange(2))\n"})
    for candidate, problem in (
        (port, Problem.PYTHON_2),
        ({"twice": lambda x: 2 * np.float(x)}, Problem.REMOVED_NAME),
    ):
        (result,) = check(candidate, {"twice": lambda x: 2 * x}, inputs="x: real", cases=5).results
        assert (result.verdict, result.problem) == ("undecided", problem)
