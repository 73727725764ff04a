"""rng, rand, randn, randi and randperm against Octave's own, bit for bit."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyoctave_ml
from pyoctave_ml import rand, randi, randn, randperm, rng
from pyoctave_ml.course import ex4, ex7
from pyoctave_ml.harness import OctaveFunction
from tests.support import ROOT

FUNCTIONS = {name: getattr(pyoctave_ml, name) for name in pyoctave_ml.__all__ if name[0] == "r"}


@pytest.fixture(scope="module")
def octave(tmp_path_factory):
    """Run one statement, then give the values of some expressions, each as a column."""
    file = tmp_path_factory.mktemp("random") / "values_of.m"
    file.write_text(
        "function out = values_of (first, varargin)\n"
        "  eval ([first, ';']); out = [];\n"
        "  for e = varargin, x = eval (e{1}); out = [out; size(x)'; double(x(:))]; end\n"
        "end\n"
    )
    with OctaveFunction(file) as function:
        yield lambda *code: np.ravel(function(*code))


def in_python(first, *expressions):
    """The code is written so that it means the same in both languages."""
    eval(first, FUNCTIONS)
    values = [np.atleast_2d(eval(each, FUNCTIONS)) for each in expressions]
    return np.concatenate([np.r_[value.shape, value.ravel("F")] for value in values])


def listed(numbers):
    return ", ".join(map(str, numbers))


lengths = st.lists(st.integers(0, 6), max_size=4).map(listed)
sizes = lengths | lengths.map("[{}]".format)
ends = st.integers(1, 20) | st.integers(1, 2**53 - 1) | st.just(2**52 + 1)
bounds = ends | st.lists(st.integers(-(2**50), 2**50), min_size=2, max_size=2).map(sorted)
draws = st.one_of(
    st.builds("{}({})".format, st.sampled_from(["rand", "randn"]), sizes),
    st.builds(lambda *parts: f"randi({listed(filter(None, parts))})", bounds, sizes),
    st.builds("randperm({})".format, st.integers(0, 300)),
    st.builds(lambda m, more: f"randperm({m + more}, {m})", st.integers(0, 40), st.integers(0, 40)),
    st.sampled_from(['rand(2, 3, "single")', 'rand("single")', 'randi([-9, 9], 3, "int8")']),
)
seeds = st.integers(0, 2**33) | st.floats(0, 100) | st.just('"default"')


@given(seeds, st.lists(draws, min_size=1, max_size=8))
def test_any_sequence_of_calls_gives_octaves_numbers(octave, seed, calls):
    code = f"rng({seed})", *calls, "rand()", "randn()"
    np.testing.assert_array_equal(in_python(*code), octave(*code))


def test_long_draws_pass_through_the_tails_and_leave_the_same_state(octave):
    code = "rng(7)", "randn(300000, 1)", "randperm(50000)", "randperm(1000000000, 900)"
    code += 'randn("state")', 'rand("state")'
    ours = in_python(*code)
    assert (np.abs(ours[2:300002]) > 3.66).sum() > 50
    np.testing.assert_array_equal(ours, octave(*code))


@pytest.mark.parametrize("key", ["-1", "2.5", "[1, 2, 3]", "1e99", str(list(range(700)))])
@pytest.mark.parametrize("form", ['rand("twister", {})', 'randn("state", {})'])
def test_each_generator_takes_octaves_keys(octave, form, key):
    code = form.format(key), form.partition("(")[0] + "(3)"
    np.testing.assert_array_equal(in_python(*code), octave(*code))


def test_a_state_from_octave_goes_on_where_octave_would(octave):
    saved = octave("rng(3); rand(5)", 'rand("state")', "rand(1, 700)")
    rand("state", saved[2:627])
    np.testing.assert_array_equal(rand(1, 700)[0], saved[629:])


def test_the_courses_functions_draw_what_their_m_files_do(octave):
    folders = ", ".join(f'"{ROOT.as_posix()}/octave_ref/{name}"' for name in ("ex4", "ex7"))
    calls = "randInitializeWeights(3, 2)", "kMeansInitCentroids((1:9)', 4)"
    theirs = octave(f"addpath({folders}); rng(2)", *calls)
    rng(2)
    weights = ex4.randInitializeWeights(3, 2).ravel("F")
    rows = ex7.kMeansInitCentroids(np.arange(1, 10)[:, None], 4).ravel()
    np.testing.assert_array_equal(np.r_[2, 4, weights, 4, 1, rows], theirs)


def test_one_at_a_time_is_the_same_as_all_at_once():
    rng(1)
    singly = [randn() for _ in range(5000)]
    rng(1)
    assert singly == randn(1, 5000)[0].tolist()


def test_a_state_can_be_restored_and_shuffled():
    before = rng("shuffle")
    state, first = rng(), (rand(), randn())
    rng(state)
    assert (rand(), randn()) == first
    rng("shuffle")
    assert rand() != first[0]
    rng(before)


def test_one_number_is_plain_and_whole_numbers_can_index():
    assert [type(x) for x in (rand(), randn(1), randi(6))] == [float, float, int]
    assert randi(6, 2).dtype == randperm(3).dtype == np.int64
    assert randi(6, 2, "uint8").dtype == np.uint8


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("rng(-1)", "rng: the seed must be at least 0"),
        ("rng(1, 'v5uniform')", "rng: only the generator"),
        ("rng({'Type': 'twister'})", "rng: a state must be one that rng returned"),
        ("rand('seed', 1)", "rand: .*old generator is not supported"),
        ("rand(2.5)", "rand: a size must be a whole number"),
        ("randn(2, 'single')", "randn: the class must be double"),
        ("randi(0)", "randi: there is no whole number from 1 to 0"),
        ("randi(2.5)", "randi: the bounds must be"),
        ("randi(2**53)", "randi: the bounds, and the range"),
        ("randi(300, 'int8')", "randi: int8 cannot hold"),
        ("randperm(2, 3)", "randperm: it cannot take 3"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        eval(call, FUNCTIONS)
