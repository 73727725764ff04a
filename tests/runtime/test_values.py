"""Values cross to Octave and back with their class, shape and bits."""

import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from scipy.sparse import csc_array

from pyoctave_ml.harness import CannotRun, OctaveFunction
from pyoctave_ml.runtime.literals import octave_literal
from pyoctave_ml.runtime.protocol.roles import Convention, by_shape
from pyoctave_ml.runtime.protocol.values import Handle, StructArray, cell
from pyoctave_ml.runtime.protocol.wire import Malformed, pack, unpack
from pyoctave_ml.runtime.session import Call, Session, Target

DTYPES = ["f8", "f4", "?", "i1", "u1", "i2", "u2", "i4", "u4", "u8", "c16", "c8"]
SHAPES = hnp.array_shapes(min_dims=2, max_dims=3, min_side=0, max_side=3).filter(
    lambda shape: len(shape) == 2 or shape[-1] != 1
)


def is_kept_by_octave(array):
    """Octave makes a complex array real if it can, and has only one NaN to write."""
    plain = not np.isnan(array).any()
    return plain and (array.dtype.kind != "c" or array.imag.any())


ARRAYS = hnp.arrays(st.sampled_from(DTYPES).map(np.dtype), SHAPES).filter(is_kept_by_octave)
VALUES = st.recursive(
    ARRAYS | st.text(max_size=8),
    lambda inner: (
        st.dictionaries(st.sampled_from(["a", "b", "long_name"]), inner, max_size=3)
        | st.lists(inner, max_size=3).map(lambda items: cell(items, (1, len(items))))
    ),
    max_leaves=6,
)


@pytest.fixture(scope="module")
def octave(tmp_path_factory):
    """Evaluates an expression of x."""
    file = tmp_path_factory.mktemp("values") / "evaluate.m"
    file.write_text("function y = evaluate (text, x)\n  y = eval (text);\nend\n")
    with OctaveFunction(file) as function:
        yield function


@given(value=VALUES)
def test_a_value_comes_back_as_it_went(octave, value):
    assert pack([octave("{x}", value)[0, 0]]) == pack([value])


@given(value=VALUES)
def test_a_printed_literal_is_the_value(octave, value):
    assert octave(f"isequal ({octave_literal(value)}, x)", value).item()


def test_each_handle_of_a_batch_has_its_own_text_and_values(m_file):
    def scaled(by, text="@(x) a * x"):
        return Handle(text, {"a": np.array([[by]])})

    captured = {"varargin": cell([scaled(5.0)], (1, 1)), "a": np.array([[0.5]])}
    outer = Handle("@(x) varargin{1} (x) + a", captured)
    handles = [scaled(2.0), scaled(3.0), scaled(3.0, "@(x) a + x"), outer, outer, Handle("@sqrt")]
    file = m_file("y = at4 (f)", "y = f (4);")
    calls = [Call((handle,), by_shape(1)) for handle in handles]
    with contextlib.closing(Session("Octave", timeout=10)) as session:
        outcomes = session.run(Target("at4", file, (file.parent,)), calls, 1, Convention())
    assert [each.outputs[0].item() for each in outcomes] == [8, 12, 7, 20.5, 20.5, 2]


def test_doubles_cross_bit_for_bit(octave):
    odd = np.array([[np.nan, np.inf, -np.inf, -0.0, 5e-324, 1 + 2**-52]])
    assert octave("x", odd).tobytes() == odd.tobytes()


@pytest.mark.parametrize(
    ("value", "seen"),
    [
        (np.int64(1), "double 1 1"),
        (np.arange(3), "double 3 1"),
        ([1, 2.5], "double 2 1"),
        (True, "logical 1 1"),
        (np.uint8(3), "uint8 1 1"),
        ("José", "char 1 5"),
        (["a", 1], "cell 1 2"),
        ({"a": 1}, "struct 1 1"),
    ],
)
def test_python_values_arrive_as_their_author_means_them(octave, value, seen):
    assert octave("sprintf ('%s %d %d', class (x), size (x))", value) == seen


def test_results_keep_their_class_and_shape(octave):
    assert octave("[true false]").dtype == bool
    assert octave("zeros (0, 3)").shape == (0, 3)
    assert octave("intmax ('int64') - 1").item() == 2**63 - 2
    assert octave("eye (2)").tolist() == [[1, 0], [0, 1]]
    assert octave("1:3").shape == (1, 3)
    assert octave("['ab'; 'cd']").tobytes() == b"abcd"
    people = octave("struct ('n', {1, 2})")
    assert isinstance(people, StructArray)
    assert octave("[x.n]", people).tolist() == [[1, 2]]


def test_sparse_matrices_stay_sparse(octave):
    matrix = csc_array([[0, 2.5, 0], [1, 0, 0]])
    assert (octave("x'", matrix) != matrix.T).nnz == 0
    assert octave("x > 2", matrix).dtype == bool


def test_a_handle_is_refused_either_way(octave):
    with pytest.raises(CannotRun, match="function handle cannot cross"):
        octave("x", lambda x: x)
    with pytest.raises(CannotRun, match="function handle cannot cross"):
        octave("{@sin}")


@given(value=VALUES, data=st.data())
def test_damaged_bytes_are_refused_or_read_but_never_crash(value, data):
    numbers = np.frombuffer(pack([value])).copy()
    place = data.draw(st.integers(0, numbers.size - 1))
    numbers[place] = data.draw(st.sampled_from([-1, 0, 3, 12, 13, 14, 1e9, 1e18, np.nan]))
    try:
        assert isinstance(unpack(numbers.tobytes()), list)
    except Malformed as error:
        assert str(error)
    with pytest.raises(Malformed):
        unpack(pack([value])[:-8])
