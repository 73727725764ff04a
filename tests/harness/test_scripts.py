"""Inputs captured from a script."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from pyoctave_ml.harness import check
from pyoctave_ml.harness.inputs.captured.variation import as_made, vary
from pyoctave_ml.harness.inputs.code_facts import CodeFacts
from pyoctave_ml.harness.inputs.rng import Rng
from pyoctave_ml.runtime.protocol.outcomes import CallStatus, Outcome
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.protocol.values import cell, leaves


def spy(seen, function):
    return lambda *arguments: (seen.append(arguments), function(*arguments))[1]


def test_variation_keeps_what_made_the_calls_valid(m_file, write, tmp_path):
    m_file("s = score (X, y, w, K)", "s = sum (X * w) + sum (accumarray (y, 1, [K, 1]) .^ 2);")
    write("data/points.txt", "0.5 2.1\n1.5 3.3\n2.2 1.4\n4.1 0.3\n1.1 1.2\n0.7 2.6\n0.2 3.1\n")
    script = write(
        "matlab/main.m",
        """
        clear all; close all; clc
        X = [ones(7, 1), load('../data/points.txt')];
        name = input ('Your name? ', 's'); figure; plot (X(:, 2)); pause;
        s = score (X, [1; 2; 4; 3; 1; 2; 4], [0.5; -1.2; 2.5], 4)
        save result.txt s
        delete ('../data/points.txt');
        exit
        """,
    )
    before, seen = {p: p.read_bytes() for p in tmp_path.rglob("*.*")}, []
    port = spy(seen, lambda X, y, w, K: (X @ w).sum() + (np.bincount(y.ravel()) ** 2).sum())
    report = check({"score": port}, script.parent, script=script, vectors="1d")
    assert report, report
    assert not report.notes
    assert {p: p.read_bytes() for p in tmp_path.rglob("*.*")} == before
    for X, y, w, K in seen:
        assert (X[:, 0] == 1).all()
        assert X.shape == (len(y), len(w))
        assert set(y.ravel()) <= set(range(1, K + 1))
        assert np.abs(X).max() < 100
    shapes = {X.shape for X, *_ in seen}
    assert len(shapes) > 20
    assert any(rows == 1 for rows, _ in shapes)
    assert any(rows == columns > 1 for rows, columns in shapes)
    assert any((X < 0).any() for X, *_ in seen)


def test_signs_stay_where_the_reference_needs_them(m_file, write):
    m_file("g = geometricMean (x)", "g = prod (x) ^ (1 / numel (x));")
    script, seen = write("matlab/main.m", "geometricMean ([2.5 1.2 7.1 3.3])"), []
    port = spy(seen, lambda x: np.exp(np.log(x).mean()))
    assert check({"geometric_mean": port}, script.parent, script=script)
    assert min(x.min() for (x,) in seen) >= 0


def test_digits_that_the_reference_lost_are_no_fault_of_the_port(m_file, write):
    m_file("J = loss (z)", "J = -sum (log (1 - 1 ./ (1 + exp (-z))));")
    script = write("matlab/main.m", "loss ([2.5 14.2 -3.1 9.7])")
    assert check({"loss": lambda z: np.logaddexp(0, z).sum()}, script.parent, script=script)
    with_epsilon = {"loss": lambda z: -np.log(1 - 1 / (1 + np.exp(-z)) + 1e-7).sum()}
    assert check(with_epsilon, script.parent, script=script).verdict == "differ"


def test_the_scripts_globals_and_path_are_kept_and_other_state_is_undecided(m_file, write):
    m_file("y = scaled (x)", "global GAIN; y = helper (x) * GAIN;")
    m_file("y = helper (x)", "y = x + 1;", "matlab/lib")
    m_file("y = counted (x)", "persistent n = 0; y = x + ++n;")
    script = write(
        "matlab/main.m",
        "addpath lib; global GAIN; GAIN = 5; scaled (1.5); counted (1); counted (1);",
    )
    port = {"scaled": lambda x: 5 * (x + 1), "counted": lambda x: x + 1}
    report = check(port, script.parent, script=script, cases=30)
    assert {r.function: r.verdict for r in report.results} == {
        "counted": "undecided",
        "scaled": "agree",
    }
    assert "global" in check(port, script.parent, inputs="x: real", only="scaled").results[0].reason


def test_only_the_signs_that_a_decomposition_leaves_open_are_free(m_file, write):
    m_file("[V, P] = axesOf (X)", "[U, S, V] = svd (X, 0); V = V(:, 1); P = U(:, 1) * V';")
    script = write("matlab/main.m", "[V, P] = axesOf (randn (6, 3));")

    def verdict(change):
        def axes_of(X):
            U, _, Vt = np.linalg.svd(X)
            return change(Vt[0], np.outer(U[:, 0], Vt[0]))

        return check(axes_of, script.parent, script=script, cases=60).verdict

    assert verdict(lambda V, P: (-V, P)) == "agree"
    assert verdict(lambda V, P: (V, -P)) == verdict(lambda V, P: (abs(V), P)) == "differ"


def test_thresholds_modes_and_defaults_in_the_code_are_reached(m_file, write):
    m_file("t = tax (income)", "t = 0.2 * income + 0.25 * max (income - 125140, 0);")
    m_file(
        "y = spread (x, how)",
        "switch (how)\n case 'max', y = max (x);\n case 'std', y = std (x); end",
    )
    m_file("y = scale (x, k)", "if (nargin < 2), k = 3; end\n y = k * x;")
    script = write("matlab/main.m", "tax (30000); spread ([1.5 4 2], 'max'); scale ([1.5 2], 0.5);")
    wrong = {
        "tax": lambda income: 0.2 * income,
        "spread": lambda x, how: getattr(np, how)(x),
        "scale": lambda x, k=4: k * x,
    }
    assert [r.verdict for r in check(wrong, script.parent, script=script).results] == ["differ"] * 3
    assert check({"scale": lambda x, k: k * x}, script.parent, script=script, only="scale")


def test_objects_uncalled_functions_and_a_script_that_stops(m_file, write):
    m_file("y = apply (f, x)", "y = f (x);")
    m_file("y = later (x)", "y = x;")
    m_file("draw (x)", "plot (x);")
    script = write("matlab/main.m", "apply (inline ('x'), 1); draw (1);")
    port = dict.fromkeys(["apply", "later", "draw"], lambda *arguments: 0)
    report = check(port, script.parent, script=script)
    assert report.verdict == "undecided"
    assert "cannot cross" in report.results[0].reason
    assert set(report.not_checked) == {"later", "draw"}
    write("matlab/main.m", "error ('no data'); later (1);")
    assert "no data" in check(port, script.parent, script=script, only="later").results[0].reason


def test_calls_outlive_a_script_that_hangs(m_file, write):
    m_file("y = twice (x)", "y = 2 * x;")
    script = write("matlab/main.m", "while (true), twice (rand ()); end")
    report = check({"twice": lambda x: 2 * x}, script.parent, script=script, timeout=0.3)
    assert report, report
    assert report.results[0].cases > 600
    assert "stopped early" in report.notes[0]


def test_calls_that_do_not_fit_the_built_in_contract_win(m_file, write):
    m_file("g = sigmoid (z)", "g = [z.a, 1 / (1 + exp (-z.a))];")
    script = write("matlab/main.m", "sigmoid (struct ('a', 0.3));")
    port = {"sigmoid": lambda z: np.array([z["a"], 1 / (1 + np.exp(-z.a))])}
    assert check(port, script.parent).verdict == "undecided"
    assert check(port, script.parent, script=script)


ELEMENTS = st.sampled_from([0, 1, 1, 2, 3, -1, 0.5, 0.25, 40, 1e-9, 1e18, np.nan, np.inf])
ARRAYS = hnp.arrays(float, hnp.array_shapes(min_dims=2, max_dims=3, min_side=0), elements=ELEMENTS)
LEAVES = st.one_of(
    ELEMENTS.map(lambda number: np.array([[number]], float)),
    ARRAYS,
    ARRAYS.map(lambda array: array > 0),
    ARRAYS.map(lambda array: np.nan_to_num(array).clip(0, 9).astype(np.uint8)),
    ARRAYS.map(lambda array: np.nan_to_num(array, posinf=1) * (1 + 2j)),
    st.text(max_size=4),
)
VALUES = LEAVES | st.dictionaries(st.sampled_from("ab"), LEAVES)
VALUES |= st.lists(LEAVES, max_size=3).map(lambda items: cell(items, (1, len(items))))


@given(st.lists(VALUES, max_size=3).map(tuple))
def test_any_call_can_be_varied_and_shrunk_within_its_classes(call):
    def accept_all(cases):
        return [Outcome(CallStatus.RETURNED, case.arguments[:1]) for case in cases]

    def classes(arguments):
        return [getattr(leaf, "dtype", str) for value in arguments for leaf in leaves(value)]

    facts = CodeFacts(Signature("f", ("x", "y", "k"), ("z",)))
    with np.errstate(all="ignore"):
        varied = vary([call], facts, accept_all, accept_all, {})
        inputs, rng = varied.inputs, Rng(0)
        cases = [as_made(call, varied.roles), *(spec.draw(rng) for spec in inputs.specs * 5)]
        inputs.shrink(cases[-1], lambda smaller: cases.extend(smaller))
    assert all(classes(case.arguments) == classes(call) for case in cases)
