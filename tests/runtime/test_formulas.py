"""Each operation of a formula, and its text, is held to Octave."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyoctave_ml.harness import OctaveFunction
from pyoctave_ml.harness.inputs.handles.reading import Inexpressible, formula_of
from pyoctave_ml.runtime.protocol.formulas import handle_of, in_octave, nodes, vetted
from pyoctave_ml.runtime.protocol.operations import BINARY, CONSTANTS, ELEMENTWISE, FUNCTIONS
from pyoctave_ml.runtime.python.handles import computed
from tests.docs.pages import read

# In each, x and y are numbers, u and v columns of three, and A and B are 3 x 3.
BODIES = [
    *(f"{name}" for name in CONSTANTS),
    *(f"{name}({value})" for name in ELEMENTWISE for value in "xA"),
    *(f"{a} {symbol} {b}" for symbol in BINARY if symbol != "^" for a, b in ("xy", "AB")),
    *(
        f"{name}({a})"
        for name in ("sum", "prod", "mean", "any", "all")
        for a in ("u'", "A", "A, 2")
    ),
    *(f"{name}({a})" for name in ("cumsum", "cumprod", "sumsq") for a in ("u'", "A", "A, 2")),
    *(
        f"{name}({a})"
        for name in ("max", "min")
        for a in ("u'", "A", "A, x", "A, [], 2", "[x NaN]")
    ),
    *(f"{name}(A, {b})" for name in ("atan2", "hypot", "power", "mod", "rem") for b in "By"),
    *(f"norm({a})" for a in ("u", "u, 1", "u, Inf", "A", "A, 1", "A, 'fro'", "x", "u', 'inf'")),
    *(f"{name}(A)" for name in ("det", "inv", "trace", "diag", "diff", "size", "numel", "length")),
    *("x ^ y", "A ^ 2", "A * u", "u' * v", "u * v'", "A \\ u", "u' / A", "x \\ u", "u + v'"),
    *("dot(u, v)", "dot(A, B)", "cross(u, v)", "polyval(u, A)", "diag(u)", "diff(u')"),
    *("zeros(2)", "ones(size(u))", "eye(2, 3)", "size(u, 2)", "reshape(A, [], 1)", "(u + 1i)'"),
    *("[x, y; y, x]", "[u, A]", "[[], x]", "[u; x].'", "0:0.1:0.3", "3:-1:1", "x:y", "2.5i * x"),
    *("u(2)", "u(end)", "A(4)", "A(2, end)", "A(:, 1)", "A(2, :)", "A(:)", "u(2:end)", "u([1 2])"),
    *("A([1 2; 3 4])", "A(A > 0)", "u(u > 0)", "A(u > 0, :)", "u(min(end, 2))", "A([1 2], [2 3])"),
    *("(x > 0) + (y > 0)", "-(u > 0)", "x > 0 && y > 0", "x > 0 || y > 0", "(u > 0)' * (v > 0)"),
    *("any([0 NaN])", "[1 2; 2 4] \\ [x; y]", "inv([1 2; 2 4])", "mod(0.3, 0.1)"),
    *("-x ^ 2", "2 ^ -x", "x - (y - 1)", "x / (y / 2)", "!(x == y)", "(-x) .^ 2", "-u'"),
]
PARAMETERS = ["x", "y", "u", "v", "A", "B"]
SHAPES = [(1, 1), (1, 1), (3, 1), (3, 1), (3, 3), (3, 3)]


@pytest.fixture(scope="module")
def octave(tmp_path_factory):
    """Gives each handle's value for each row of arguments."""
    file = tmp_path_factory.mktemp("formulas") / "evaluate.m"
    file.write_text(
        "function y = evaluate (texts, rows)\n  for k = 1:numel (texts)\n    f = eval (texts{k});\n"
        "    y(k, :) = cellfun (@(row) f (row{:}), rows, 'UniformOutput', false);\n  end\nend\n"
    )
    with OctaveFunction(file) as function:
        yield lambda texts, rows: function(tuple(texts), tuple(rows))


def drawn():
    """Plain numbers of either sign, and the halves and zeros at which functions turn."""
    rng = np.random.default_rng(0)
    plain = [tuple(3 * rng.normal(size=shape) for shape in SHAPES) for _ in range(6)]
    halves = [tuple(rng.integers(-5, 6, shape) / 2 for shape in SHAPES) for _ in range(8)]
    return plain + [row for row in halves if np.linalg.det(row[4]) * np.linalg.det(row[5])]


def is_alike(got, expected):
    if (got.shape, got.dtype == bool) != (expected.shape, expected.dtype == bool):
        return False
    kept = np.isfinite(expected) | (expected.dtype.kind != "c")  # A complex Inf has many spellings.
    return np.allclose(got[kept], expected[kept], 1e-11, 1e-13, equal_nan=True)


def faults(octave, bodies):
    texts, rows = [f"@({', '.join(PARAMETERS)}) {body}" for body in bodies], drawn()
    found = {}
    for body, text, answers in zip(bodies, texts, octave(texts, rows), strict=True):
        handle = handle_of(*formula_of(text, (), (), 1)[1:], {})
        for row, expected in zip(rows, answers, strict=True):
            with np.errstate(all="ignore"):
                (got,) = computed(handle, {}, row)
            if not is_alike(got, expected):
                found[body] = got, expected
    return found


def test_every_operation_gives_octaves_values(octave):
    assert faults(octave, BODIES) == {}


def test_a_wrong_operation_would_be_seen(octave, monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "round", np.round)
    assert faults(octave, ["round(A)"])


def test_the_whole_table_is_tried_and_documented():
    trees = (formula_of(f"@({', '.join(PARAMETERS)}) {body}", (), (), 1) for body in BODIES)
    tried = {node[0] for tree in trees for node in nodes(tree) if isinstance(node, list)}
    assert {*FUNCTIONS, *BINARY} <= tried
    words = read("docs/handles.md").replace("`", " ").split()
    assert set(FUNCTIONS) - set(words) == {"uminus"}


TREES = st.recursive(
    st.sampled_from(["x", "y", 2.0, 0.5]),
    lambda inner: (
        st.tuples(st.sampled_from([*BINARY, "&&", "||", "colon"]), inner, inner).map(list)
        | st.tuples(st.sampled_from(["uminus", "not", "ctranspose", "sin"]), inner).map(list)
        | st.tuples(st.sampled_from(["horzcat", "vertcat"]), inner, inner).map(list)
    ),
)


@given(TREES)
def test_the_text_of_a_tree_reads_back_as_that_tree(body):
    formula = ["@", ["x", "y"], body]
    assert formula_of(in_octave(formula), (), (), 1) == formula


@pytest.mark.parametrize(
    "formula",
    [
        ["@", ["x"], ["system", ["text", "ls"]]],
        ["@", ["x"], ["apply", "system", ["text", "ls"]]],
        ["@", ["x"], ["apply", ["pi"], 1.0]],
        ["@", ["x"], "x; disp(1)"],
        ["@", ["x) disp(1); @(y"], 1.0],
        ["@", ["x"], ["field", "a; disp(1)", "x"]],
        ["@", ["x"], ["own", "f(1); g", "x"]],
    ],
)
def test_a_formula_that_says_more_than_its_tree_is_refused(formula):
    with pytest.raises(ValueError, match="formula"):
        vetted(formula, ())


def test_text_stays_text(octave):
    hostile = "'); error('ran\n\"é"
    assert octave([in_octave(["@", ["x"], ["text", hostile]])], [(1,)])[0, 0] == hostile


@pytest.mark.parametrize(
    "text", ["@(x) besselj(0, x)", "@(varargin) 1", "@(x) " + "-(" * 120 + "x" + ")" * 120]
)
def test_what_no_formula_holds_is_named(text):
    with pytest.raises(Inexpressible):
        formula_of(text, (), (), 1)
