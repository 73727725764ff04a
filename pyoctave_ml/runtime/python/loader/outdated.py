"""Telling code that was right for an older Python or library from code with a wrong name."""

from __future__ import annotations

import dis
import sys
from types import ModuleType, TracebackType
from typing import NamedTuple

import numpy as np

from ...protocol.problems import Problem

# Among a loaded file's built-in names: the libraries that it imports with a star.
STARRED = "<starred libraries>"

# By what had them. The modules are under "import".
_PYTHON_2 = {
    "builtins": "apply basestring cmp execfile long raw_input reduce reload unichr unicode xrange",
    "import": "ConfigParser Queue StringIO Tkinter __builtin__ cPickle cStringIO urllib2",
    "dict": "has_key iteritems iterkeys itervalues viewitems viewkeys viewvalues",
    "generator": "next",
    "itertools": "ifilter ifilterfalse imap izip izip_longest",
    "string": "letters lowercase uppercase",
    "sys": "maxint",
}
_REMOVED = {
    "numpy": """Inf Infinity NAN NINF NZERO NaN PINF PZERO alen alltrue asfarray asscalar bool8 cast
        cfloat complex complex_ cumproduct find_common_type float float_ in1d infty int int0
        issubsctype longfloat mat math msort object product rank round_ row_stack sometrue str
        string_ trapz uint0 unicode unicode_""",
    "ndarray": "itemset newbyteorder ptp tostring",
    "scipy.integrate": "cumtrapz quadrature romberg simps trapz",
    "scipy.linalg": "expm2 expm3 kron pinv2 tri tril triu",
    "scipy.misc": """central_diff_weights comb derivative factorial imread imresize imsave imshow
        logsumexp toimage""",
    "scipy.ndimage": "imread",
    "scipy.signal": "blackman cwt gaussian hamming hann hanning ricker",
    "scipy.stats": "binom_test chisqprob itemfreq nanmean nanmedian nanstd",
    "DataFrame": "append as_matrix get_value iteritems ix set_value",
    "Series": "append as_matrix iteritems ix nonzero ravel reshape",
}
_LIBRARIES = {"numpy": "NumPy", "scipy": "SciPy", "pandas": "pandas"}


class Outdated(NamedTuple):
    problem: Problem
    cause: str


def outdated(error: BaseException) -> Outdated | None:
    """Whether the error is for a name that once existed. Its text is never read."""
    if (step := error.__traceback__) is None:
        return None
    while step.tb_next:
        step = step.tb_next
    frame = step.tb_frame
    if isinstance(error, ModuleNotFoundError):
        return _python_2("import", error.name or "")
    if isinstance(error, ImportError) and error.name in sys.modules:
        return _attribute(sys.modules[error.name], _name_at(step))
    if type(error) is NameError:
        name = _name_at(step)
        starred = frame.f_builtins.get(STARRED, ())
        modules = [sys.modules.get(each.replace("pylab", "numpy")) for each in sorted(starred)]
        found = (_attribute(module, name) for module in modules)
        return next(filter(None, found), None) or _python_2("builtins", name)
    if not isinstance(error, AttributeError):
        return None
    if frame.f_code.co_name == "__getattr__" and frame.f_globals.get("__name__") == "numpy":
        # NumPy blanks the error's `name` and `obj` for the very names that it has removed.
        return _attribute(np, frame.f_locals[frame.f_code.co_varnames[0]])
    return _attribute(getattr(error, "obj", None), getattr(error, "name", None) or "")


def _name_at(step: TracebackType) -> str:
    """The name that the failing instruction asked for. Only newer Pythons put it in the error."""
    instructions = dis.get_instructions(step.tb_frame.f_code)
    failing = [each for each in instructions if each.offset <= step.tb_lasti][-1]
    return str(failing.argval) if failing.opcode in dis.hasname else ""


def _attribute(holder: object, name: str) -> Outdated | None:
    if isinstance(holder, ModuleType):
        owners = [(holder.__name__, holder.__name__)]
    else:
        owners = [(each.__name__, each.__module__) for each in type(holder).__mro__]
    for owner, module in owners:
        library = _LIBRARIES.get(module.split(".")[0])
        if library and _is_removed(owner, name):
            cause = f"it uses {owner}.{name}, which {library} has removed"
            if owner == "scipy":
                cause += "; SciPy no longer repeats NumPy's names"
            return Outdated(Problem.REMOVED_NAME, cause)
        if found := _python_2(owner, name):
            return found
    return None


def _is_removed(owner: str, name: str) -> bool:
    if owner == "scipy":
        return name in (*np.__all__, "rand", "randn") or _is_removed("numpy", name)
    return name in _REMOVED.get(owner, "").split()


def _python_2(owner: str, name: str) -> Outdated | None:
    if name not in _PYTHON_2.get(owner, "").split():
        return None
    shown = name if owner in ("builtins", "import") else f"{owner}.{name}"
    return Outdated(Problem.PYTHON_2, f"this is Python 2; convert it to Python 3: it uses {shown}")
