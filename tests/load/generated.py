"""Generated values, each as an Octave expression beside what `load` must return for it."""

from typing import Any, NamedTuple

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from scipy.sparse import csc_array, issparse

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


class Value(NamedTuple):
    code: str
    expected: Any


def row_of(array, octave_class):
    """The elements in column-major order, bit for bit."""
    raw = list(array.tobytes(order="F"))
    return f"typecast(uint8({raw}), '{octave_class}')" if raw else f"cast([], '{octave_class}')"


def numeric(array):
    octave_class = {"f": "single", "d": "double", "?": "uint8"}
    if array.dtype.kind == "c":
        return Value(f"complex({numeric(array.real).code}, {numeric(array.imag).code})", array)
    code = row_of(array, octave_class.get(array.dtype.char, array.dtype.name))
    code = f"reshape({code}, {list(array.shape)})"
    return Value(f"logical({code})" if array.dtype == bool else code, array)


def string(text):
    codes = np.frombuffer(text.encode(), np.uint8)
    return Value(f"char({row_of(codes, 'uint8')})", text)


def char_array(codes):
    return Value(f"char({numeric(codes).code})", codes.view("S1"))


def sparse(array):
    return Value(f"sparse({numeric(array).code})", csc_array(array))


def diagonal(entries, rows, columns):
    size = entries.size
    full = np.zeros((size + rows, size + columns * (rows == 0)), entries.dtype)
    np.fill_diagonal(full, entries)
    return Value(f"diag({numeric(entries).code}, {full.shape[0]}, {full.shape[1]})", full)


def permutation(order):
    return Value(f"eye({len(order)})(:, {[k + 1 for k in order]})", np.eye(len(order))[:, order])


def whole_range(base, step, count):
    row = base + step * np.arange(count, dtype=float)[None, :]
    return Value(f"({base}:{step}:{base + step * (count - 1)})", row)


def objects(items, shape):
    return np.fromiter(items, object, len(items)).reshape(shape, order="F")


def cell(items, shape):
    assignments = ", ".join(f"{{{item.code}}}" for item in items)
    code = f"reshape(cellfun(@(c) c{{1}}, {{{assignments}}}, 'UniformOutput', 0), {list(shape)})"
    return Value(code, objects([item.expected for item in items], shape))


def struct(fields):
    code = ", ".join(f"'{name}', {{{value.code}}}" for name, value in fields.items())
    return Value(f"struct({code})", {name: value.expected for name, value in fields.items()})


def struct_array(first, second):
    pairs = zip(first.expected.flat, second.expected.flat, strict=True)
    items = np.array([{"b": b, "a": a} for b, a in pairs], object).reshape(first.expected.shape)
    code = f"struct('b', {first.code}, 'a', {second.code})"
    return Value(code, items.item() if items.shape == (1, 1) else items)


sides = st.sampled_from([2, 1, 3, 1, 2, 0])
matrix_shapes = st.tuples(sides, sides)
shapes = matrix_shapes | matrix_shapes | st.tuples(sides, sides, st.just(2))
filled_shapes = st.tuples(st.integers(1, 3), st.integers(1, 3))


def arrays(dtypes, shapes=shapes, **options):
    return hnp.arrays(st.sampled_from(dtypes), shapes, fill=st.nothing(), **options)


def not_real(array):
    """Octave turns a complex value without imaginary parts into a real one."""
    array.imag.flat[0] = 1
    return array


def cells(items, shape):
    count = int(np.prod(shape))
    return st.lists(items, min_size=count, max_size=count).map(lambda drawn: cell(drawn, shape))


def containers(items):
    names = st.sampled_from(["x", "dims", "type", "value", "seven_7", "six_66"])
    return st.one_of(
        shapes.flatmap(lambda shape: cells(items, shape)),
        st.dictionaries(names, items, max_size=3).map(struct),
        matrix_shapes.flatmap(lambda s: st.builds(struct_array, cells(items, s), cells(items, s))),
    )


few = st.sampled_from([0, 1, 0, -2.5, 0.1])
row_shapes = st.tuples(st.just(1), st.integers(2, 3))
texts = st.text(min_size=1, max_size=8) | st.sampled_from(["a\n# name: b\n", " a ", "a\r\nb"])
# All that -v4 can hold.
PLAIN = [
    arrays(["float64"], matrix_shapes).map(numeric),
    arrays(["complex128"], filled_shapes).map(not_real).map(numeric),
    texts.map(string),
    arrays(["float64"], matrix_shapes, elements=few).map(sparse),
    arrays(["complex128"], filled_shapes, elements=few).map(not_real).map(sparse),
    st.builds(diagonal, arrays(["float64"], row_shapes), st.integers(0, 1), st.integers(0, 1)),
    st.integers(2, 5).flatmap(lambda size: st.permutations(range(size))).map(permutation),
    st.builds(whole_range, st.integers(-9, 9), st.sampled_from([1, -1, 3]), st.integers(1, 12)),
]
TYPED = [
    arrays(["float64", "float32", "bool"]).map(numeric),
    arrays(INTEGERS).map(numeric),
    arrays(["bool"], matrix_shapes).map(sparse),
    arrays(["uint8"], shapes.filter(lambda s: s[0] > 1), elements=st.integers(0, 127)).map(
        char_array
    ),
    st.builds(diagonal, arrays(["float32"], row_shapes), st.just(0), st.just(1)),
    st.just(Value("''", "")),
    st.just(Value("find([1 0 1])", np.array([[1.0, 3.0]]))),
]
NESTED = [containers(st.recursive(st.one_of(PLAIN + TYPED), containers, max_leaves=3))]
COMPLEX_SINGLE = [arrays(["complex64"], filled_shapes).map(not_real).map(numeric)]


def draw(strategies, count):
    """Draw first and save afterwards, so that one Octave serves every value."""
    drawn = []
    for strategy in strategies:

        @settings(max_examples=count, suppress_health_check=list(HealthCheck))
        @given(strategy)
        def keep(value):
            drawn.append(value)

        keep()
    return drawn


def assert_same(got, expected, narrowed=False):
    """Compare class, shape and every element. `narrowed` lets doubles pass through singles."""
    assert type(got) is type(expected)
    if issparse(expected):
        assert_same(got.toarray(), expected.toarray(), narrowed)
    elif isinstance(expected, str):
        assert got == expected
    elif isinstance(expected, dict):
        assert got.keys() == expected.keys()
        for name in expected:
            assert_same(got[name], expected[name], narrowed)
    else:
        assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
        assert got.flags.writeable
        if expected.dtype == object:
            for item, wanted in zip(got.flat, expected.flat, strict=True):
                assert_same(item, wanted, narrowed)
        elif expected.dtype.kind == "c":
            assert_same(got.real, expected.real, narrowed)
            assert_same(got.imag, expected.imag, narrowed)
        elif not (narrowed and expected.dtype == float and same_as_singles(got, expected)):
            np.testing.assert_array_equal(got, expected)


def same_as_singles(got, expected):
    with np.errstate(all="ignore"):
        return np.array_equal(got, expected.astype(np.float32), equal_nan=True)
