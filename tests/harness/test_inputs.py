"""Specs and strategies."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyoctave_ml.harness import CannotRun, check, strategies
from pyoctave_ml.harness.inputs.language import parse_spec
from pyoctave_ml.harness.inputs.patterns import NEED_SQUARE, PATTERNS, has_pattern
from pyoctave_ml.harness.inputs.rng import Rng


def draw(text, count=300):
    spec, rng = parse_spec(text), Rng(0)
    return [spec.draw(rng).arguments for _ in range(count)]


def test_sizes_are_linked_and_domains_hold():
    cases = draw("theta: n x 1, X: m x n, y: m x 1 in {0,1}, lambda: >= 0")
    for theta, X, y, lambda_ in cases:
        assert (theta.shape, y.shape) == ((X.shape[1], 1), (len(X), 1))
        assert set(y.ravel()) <= {0, 1}
        assert lambda_.item() >= 0
    shapes = {X.shape for _, X, _, _ in cases}
    assert all(any(map(edge, shapes)) for edge in (lambda s: s[0] == 1, lambda s: s[0] == s[1] > 1))
    assert any(lambda_.item() == 0 for *_, lambda_ in cases)
    full_rank = [np.linalg.matrix_rank(X) == min(X.shape) for _, X, _, _ in cases]
    assert np.mean(full_rank) > 0.9


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("x: 3x2", lambda x: x.shape == (3, 2)),
        ("x: 2 x 3 x 4", lambda x: x.shape == (2, 3, 4)),
        ("x: in (0, 1)", lambda x: 0 < x.item() < 1),
        ("x: n x 1 > 2 <= 3", lambda x: ((x > 2) & (x <= 3)).all()),
        ("x: n x 1 integer < 0", lambda x: ((x < 0) & (x % 1 == 0)).all()),
        ("x: n x 1 in -2..2", lambda x: set(x.ravel()) <= {-2, -1, 0, 1, 2}),
        ("x: n x 1, n in 20..22", lambda x: 20 <= len(x) <= 22),
        ("x: n x 1, k: in 1..n", lambda x, k: 1 <= k.item() <= len(x)),
        ("x: n x 1; k: = n\n", lambda x, k: k.item() == len(x)),
        ("w: h*(n+1) x 1, h: count, n: count", lambda w, h, n: len(w) == h * (n + 1)),
        ("x: m x n Int8", lambda x: x.dtype == np.int8),
        ("x: m x n sparse", lambda x: hasattr(x, "nnz")),
        ("x: complex", lambda x: x.dtype == complex),
        ("mode: in {'a', \"b, c\"}, s: text", lambda m, s: m in ("a", "b, c") and s.isascii()),
        ("count: real, text: = 0.5", lambda count, text: text.item() == 0.5),
    ],
)
def test_the_spec_language(text, holds):
    assert all(holds(*case) for case in draw(text, 100))


@pytest.mark.parametrize("pattern", PATTERNS)
def test_patterns_hold(pattern):
    shape = "n x n" if pattern in NEED_SQUARE else "n+1 x 1"
    assert all(has_pattern(x, pattern) for (x,) in draw(f"x: {shape} {pattern}", 60))
    assert not all(has_pattern(x, pattern) for (x,) in draw("x: 4 x 4", 10))


@pytest.mark.parametrize(
    ("text", "before", "complaint"),
    [
        ("X m x n", "X ", "`:` after `X`"),
        ("X: m x", "X: m x", "a size"),
        ("X: m by n", "X: m ", "`x`"),
        ("y: m x 1 in {0,1", "y: m x 1 in {0,1", "`,` or `}`"),
        ("y: m x 1 in [2, 1]", "y: m x 1 ", "lower bound"),
        ("y: m x 1 sortd", "y: m x 1 ", "did you mean `sorted`"),
        ("a: real, a: real", "a: real, ", "twice"),
        ("X: k x 1, k: >= 0", "X: ", "k: count"),
        ("X: m x n symmetric", "X: m x n ", "does not suit"),
        ("X: 9999 x 9999", "", "1,000,000 elements"),
        ("a: in 1..b, b: in 1..a", "", "depends on itself"),
    ],
)
def test_a_mistake_is_pointed_at(text, before, complaint):
    with pytest.raises(CannotRun) as caught:
        parse_spec(text)
    message, line, pointer = str(caught.value).splitlines()
    assert complaint in message
    assert line[: pointer.index("^")].removeprefix("  ") == before


@given(st.lists(st.sampled_from([*"xmn:,()[]{}+-*>=1", " x ", " in ", "..", "0.5", "text", "'"])))
def test_any_text_is_a_spec_or_a_clear_error(pieces):
    try:
        assert len(draw("".join(pieces), 3)) == 3
    except CannotRun as error:
        assert "^" in str(error)


def test_specs_find_their_functions_by_name(m_file):
    m_file("y = f (a, b)", "y = a * b;")
    folder = m_file("y = g (b)", "y = sqrt (b);").parent
    port = {"f": lambda a, b: a * b, "g": np.sqrt}
    assert len(check(port, folder, inputs="b: >= 0, a: m x n").results) == 2
    assert check(port, folder, inputs=["b: real, a: m x n", "g(b: >= 0)"])
    assert list(check(port, folder, inputs={"g": "b: >= 0"}).not_checked) == ["f"]
    with pytest.raises(CannotRun, match=r"c is no argument of f\(a, b\)"):
        check(port, folder, inputs="b: real, c: real")


def test_a_difference_is_shrunk(m_file):
    file = m_file("y = f (X)", "y = sum (X(:));")
    (result,) = check(lambda X: X[:3].sum(), file, inputs="X: m x n").results
    assert result.difference.inputs["X"].count(";") == 3
    assert len(result.difference.inputs["X"]) <= len("[-1; -1; -1; -1]")


def test_any_strategy_serves_and_hypothesis_shrinks_it(m_file):
    file = m_file("y = f (a, b)", "y = rem (a, b);")
    inputs = st.tuples(st.integers(-99, 99), st.integers(1, 9))
    assert check(np.fmod, file, inputs=inputs)
    (result,) = check(lambda a, b: a % b, file, inputs=inputs).results
    assert result.difference.inputs == {"a": "-1", "b": "2"}
    assert check(
        np.fmod, file, inputs=st.fixed_dictionaries({"b": st.just(3), "a": st.integers(0, 99)})
    )


def test_a_matrix_from_a_strategy_stays_one_with_a_single_row(m_file):
    file = m_file("y = f (X)", "y = sum (X, 1);")
    assert check(lambda X: X.sum(axis=0), file, inputs=strategies.matrices(), cases=50)


@given(strategies.labels(4, classes=3), strategies.rows(2), strategies.scalars(0.1, 0.2))
def test_strategies_have_octaves_shapes(labels, row, scalar):
    assert (labels.shape, row.shape) == ((4, 1), (1, 2))
    assert set(labels.ravel()) <= {1, 2, 3}
    assert 0.1 <= scalar <= 0.2
