"""What variation keeps of a call, and what it learns from the code."""

import numpy as np
import pytest
from scipy.linalg import expm

from pyoctave_ml.harness import check
from pyoctave_ml.harness.inputs.captured.variation import vary
from pyoctave_ml.harness.inputs.code_facts import CodeFacts
from pyoctave_ml.harness.inputs.language import parse_spec
from pyoctave_ml.harness.inputs.patterns import with_pattern
from pyoctave_ml.harness.inputs.writing import spec_text
from pyoctave_ml.runtime.octave.signatures import read_signature
from pyoctave_ml.runtime.protocol.outcomes import CallStatus, Outcome

TWIST = np.array([[0, -0.3, 0.2, 1], [0.3, 0, -0.7, 2], [-0.2, 0.7, 0, -1], [0, 0, 0, 0]])
MOTION = expm(TWIST)
SLIDE = np.array([[1, 0, 0, 2], [0, 1, 0, 0], [0, 0, 1, 3], [0, 0, 0, 1]])


@pytest.fixture
def varied(m_file):
    """Vary one call for a reference that answers anything, so that no experiment hides a loss."""

    def echo(cases):
        return [Outcome(CallStatus.RETURNED, case.arguments) for case in cases]

    def run(call, header="r = f (a)", body="r = a;"):
        facts = CodeFacts(read_signature(m_file(header, body)))
        arguments = tuple(np.atleast_2d(np.array(value, float)) for value in call)
        return vary([arguments], facts, echo, echo, {}).inputs

    return run


def drawn(inputs):
    return [case.arguments for batch in inputs.batches(0, 100) for case in batch]


def is_rotation(R):
    return R.shape == (3, 3) and np.allclose(R.T @ R, np.eye(3)) and np.linalg.det(R) > 0


def is_motion(T):
    return is_rotation(T[:3, :3]) and T[3].tolist() == [0, 0, 0, 1]


def is_screw(S):
    turns, slides = np.linalg.norm(S[:3], axis=0), np.linalg.norm(S[3:], axis=0)
    return len(S) == 6 and np.allclose(np.where(turns, turns, slides), 1)


@pytest.mark.parametrize(
    ("value", "holds"),
    [
        (MOTION[:3, :3].round(4), is_rotation),
        ([[0, 0, 1], [1, 0, 0], [0, 1, 0]], is_rotation),
        (MOTION, is_motion),
        (SLIDE, is_motion),
        (np.dstack([MOTION, SLIDE]), lambda a: all(map(is_motion, np.moveaxis(a, 2, 0)))),
        (TWIST[:3, :3], lambda a: (a == -a.T).all()),
        (TWIST, lambda a: (a[:3, :3] == -a[:3, :3].T).all() and not a[3].any()),
        ([0.6, 0, -0.8], lambda a: np.isclose(np.linalg.norm(a), 1)),
        ([[0.6, 0.28, 1], [0.8, 0.96, 0]], lambda a: np.allclose(np.linalg.norm(a, axis=0), 1)),
        (np.transpose([[0, 0, -1, 2, 0, 0], [0, 0, 0, 0, 1, 0], [0, 1, 0, 0, 0, 0.1]]), is_screw),
        ([[0.5, 2, 3, 1], [4, 1.5, -6, 2], [1, 1, 1, 1]], lambda a: (a[-1] == 1).all()),
    ],
)
def test_geometry_is_kept_varied_and_can_be_written(varied, value, holds):
    inputs = varied([value])
    arrays = [a for (a,) in drawn(inputs)]
    assert all(map(holds, arrays))
    assert len({a.tobytes() for a in arrays}) > 50
    assert parse_spec(spec_text(inputs.specs[0])).arguments[0].patterns
    assert not all(holds(a) for (a,) in drawn(varied([np.add(value, 0.1)])))


@pytest.mark.parametrize(
    ("value", "pattern"),
    [
        (np.eye(3), "rotation"),
        (np.diag([1.0, -1, -1]), "rotation"),
        (np.zeros((4, 4)), "skew block"),
        (np.array([[0.0, 0, 0, 0, 1, 0]]), "unit first three"),
    ],
)
def test_a_degenerate_value_is_left_alone(value, pattern):
    assert (with_pattern(value, pattern) == value).all()


@pytest.mark.parametrize(("body", "is_kept"), [("r = a(2, 1);", True), ("r = 1 / a(1, 1);", False)])
def test_a_diagonal_of_ones_is_kept_unless_the_code_divides_by_it(varied, body, is_kept):
    inputs = varied([[[1, 0, 0], [0.5, 1, 0], [-2.5, 0.25, 1]]], body=body)
    assert all((np.diag(L) == 1).all() for (L,) in drawn(inputs)) == is_kept


def test_calls_with_different_geometries_each_keep_their_own(m_file):
    def echo(cases):
        return [Outcome(CallStatus.RETURNED, case.arguments) for case in cases]

    facts = CodeFacts(read_signature(m_file("r = f (a)", "r = a;")))
    inputs = vary([(MOTION[:3, :3],), (MOTION,)], facts, echo, echo, {}).inputs
    kinds = {(len(a), is_rotation(a) if len(a) == 3 else is_motion(a)) for (a,) in drawn(inputs)}
    assert kinds == {(3, True), (4, True)}


def test_columns_of_indices_stay_within_what_they_index(varied):
    edges = [[1, 7, 0.5], [2, 5, -1.5], [6, 3, 2.5], [4, 2, 0.1]]
    body = "r = a(:, 3)' * (b(a(:, 1)) - b(a(:, 2)))';"
    for a, b in drawn(varied([edges, np.sin(np.arange(7))], "r = f (a, b)", body)):
        assert set(a[:, :2].ravel()) <= set(range(1, b.size + 1))


@pytest.mark.parametrize("name", ["q", "weights", "mode", "delay"])
def test_the_code_decides_and_not_the_name(varied, name):
    def second(body, value):
        inputs = varied([[0.3, -1.2, 0.8, 2.5, 0.1, 0.7, 1.1], value], f"r = f (a, {name})", body)
        return set(np.concatenate([b.ravel() for _, b in drawn(inputs)]))

    positive = [0.5, 2.1, 1.3, 0.2, 3.3, 1.7, 0.9]
    assert min(second(f"r = sum (a .* {name}) / sum ({name});", positive)) >= 0
    assert min(second(f"r = sum (a .* {name});", positive)) < 0
    assert second(f"r = a; if ({name} == 2), r = -a; elseif ({name} == 9), r = 0; end", 2) == {2, 9}
    assert min(second(f"r = a(end - {name});", 2)) == 0
    assert min(second(f"r = a(1:{name});", 2)) == 1


def test_a_size_that_only_one_branch_needs_is_kept(m_file, write):
    m_file("R = upright (R)", "if (det (R) < 0), R = [R(:, 1:2), -R(:, 3)]; end")
    script = write("matlab/main.m", "upright ([0.6 0.1 0.7; 0.3 0.7 -0.5; -0.6 0.6 0.4]);")
    port = {"upright": lambda R: R * [1, 1, -1 if np.linalg.det(R) < 0 else 1]}
    assert check(port, script.parent, script=script, cases=300)


def test_a_singular_matrix_is_not_drawn_where_its_vectors_decide_a_determinant(m_file, write):
    m_file("s = handed (A)", "[U, ~, V] = svd (A); s = round (det (U * V'));")
    script = write("matlab/main.m", "handed ([0.6 0.1 0.7; 0.3 0.7 -0.5; -0.6 0.6 0.4]);")
    assert check({"handed": lambda A: np.sign(np.linalg.det(A))}, script.parent, script=script)


def test_a_declared_layout_gives_a_vector_its_length(m_file, write):
    m_file("a = layer (w, h, v, x)", "a = reshape (w(1:h*v), h, v) * x + w(h*v+1:h*v+h);")
    script, sizes = write("matlab/main.m", "layer (randn (39, 1), 4, 7, randn (7, 1));"), set()

    def layer(w, h, v, x):
        sizes.add((h, v))
        assert w.size == h * v + h + v
        return w[: h * v].reshape(h, v) @ x + w[h * v : h * v + h]

    assert check(layer, script.parent, script=script, cases=60, row_major="w=h x v; h x 1; v x 1")
    assert len(sizes) > 10
