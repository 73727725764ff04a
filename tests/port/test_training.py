"""Training all classes together is fmincg class by class, however X is stored."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from threadpoolctl import threadpool_info, threadpool_limits

from pyoctave_ml import fmincg, lrCostFunction, oneVsAll, predictOneVsAll
from pyoctave_ml.models.one_vs_all import predict_one_vs_all, train_one_vs_all
from tests.port.recorded import in_octave, iris

pytestmark = pytest.mark.filterwarnings("error")

SHORT = {"MaxIter": 4}  # Too few iterations for rounding to grow.


def problem(m, n, classes):
    random = np.random.default_rng(m)
    X = random.normal(size=(m, n))
    X[:, 0] = 1
    noisy = X @ random.normal(size=(n, classes)) + random.normal(size=(m, classes))
    return X, noisy.argmax(axis=1) + 1


def assert_is_the_plain_loop(X, y, classes, lambda_, options):
    together = train_one_vs_all(X, y, classes, lambda_, options=options)
    for label, (theta, history) in enumerate(zip(*together, strict=True), 1):
        alone = fmincg(lrCostFunction, np.zeros(X.shape[1]), options, X, y == label, lambda_)
        assert_allclose(history, alone.fX.ravel(), rtol=1e-8)
        assert_allclose(theta, alone.X, atol=1e-8 * np.abs(alone.X).max())
    return together


@pytest.fixture(scope="module")
def large():
    return problem(21001, 120, 3)


@pytest.mark.parametrize(
    ("m", "n", "classes"),
    [
        (1, 1, 1),
        (1, 3, 2),
        (40, 1, 3),
        (90, 6, 100),
        (1500, 60, 5),
        (200, 11000, 3),
        (21001, 101, 3),
    ],
)
def test_each_way_of_cutting_up_the_work(m, n, classes):
    assert_is_the_plain_loop(*problem(m, n, classes), classes, 0.5, {"MaxIter": 2})


@pytest.mark.parametrize("length", [0, -1, -2, -9, [4, 0.05]])
def test_classes_that_stop_at_different_times(length):
    assert_is_the_plain_loop(*iris(), 4, 0.1, {"MaxIter": length})


def test_saturation_and_failed_searches_steer_it_as_they_steer_fmincg():
    X, y = np.array([[1, -300.0], [1, 200], [1, 1], [1, 2]]), np.array([1, 2, 3, 1])
    histories = assert_is_the_plain_loop(X, y, 3, 0.0, {"MaxIter": [4, 1e4]}).histories
    assert any(len(history) < 4 or np.isnan(history).any() for history in histories)


def test_after_a_failed_search_it_goes_on_from_where_that_began():
    # From so short a first step, 20 moves do not reach far enough.
    histories = assert_is_the_plain_loop(*problem(20, 3, 3), 3, 1, {"MaxIter": [4, 1e-12]})[1]
    assert [len(history) for history in histories] == [3, 3, 3]


def test_a_problem_that_converges_ends_at_octaves_weights(tmp_path):
    X, y = problem(60, 4, 3)
    body = "out = {oneVsAll(c.X, c.y, 4, 10)}"
    [(theirs,)] = in_octave(body, [{"X": X, "y": y}], tmp_path)
    assert_allclose(oneVsAll(X, y, 4, 10)[:3], theirs[:3], atol=1e-6, strict=True)


def mapped(X, folder):
    np.save(folder / "X.npy", X)
    return np.load(folder / "X.npy", mmap_mode="r")


@pytest.mark.parametrize(
    ("store", "add_ones"),
    [
        pytest.param(lambda X, _: X, False, id="C order"),
        pytest.param(lambda X, _: np.asfortranarray(X), False, id="Fortran order"),
        pytest.param(mapped, False, id="memory-mapped"),
        pytest.param(lambda X, _: sparse.csr_array(X), False, id="csr_array"),
        pytest.param(lambda X, _: sparse.csc_matrix(X), False, id="csc_matrix"),
        pytest.param(lambda X, _: X[:, 1:], True, id="ones implied"),
    ],
)
def test_x_is_never_copied(store, add_ones, large, tmp_path):
    X, y = large
    expected, stored = oneVsAll(X, y, 3, 1, options=SHORT), store(X, tmp_path)
    tracemalloc.start()
    try:
        all_theta, _ = train_one_vs_all(stored, y, 3, 1, options=SHORT, add_ones=add_ones)
        p = predict_one_vs_all(stored, all_theta, add_ones=add_ones)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 14 * 8 * 3 * len(y) < X.nbytes / 2
    assert_allclose(all_theta, expected, atol=1e-10, strict=True)
    assert_array_equal(np.asarray(p)[:, 0], (X @ expected.T).argmax(axis=1) + 1)


def test_thread_settings_are_left_as_found_and_do_not_change_the_result(large):
    def train(progress=None):
        return train_one_vs_all(*large, 3, 1, options=SHORT, progress=progress).all_theta

    before = threadpool_info()
    with threadpool_limits(1):
        alone = train()
    assert_array_equal(train(), alone)
    with ThreadPoolExecutor(3) as pool:
        for all_theta in pool.map(train, [None] * 3):
            assert_allclose(all_theta, alone, atol=1e-10)
        assert threadpool_info() == before
    with pytest.raises(ZeroDivisionError):
        train(lambda *_: 1 / 0)
    assert threadpool_info() == before


def test_progress_gives_each_iterations_costs(capsys):
    seen = []
    training = train_one_vs_all(*iris(), 3, 0.1, iterations=3, progress=lambda *a: seen.append(a))
    assert seen == list(enumerate(np.transpose(training.histories).tolist(), 1))
    assert capsys.readouterr().out == ""
    oneVsAll(*iris(), 3, 0.1, options={"MaxIter": 3, "Display": "iter"})
    assert capsys.readouterr().out.count("| Cost: ") == 3


@pytest.mark.parametrize("missing", [np.nan, np.inf])
def test_a_missing_value_leaves_zeros_as_in_octave_and_warns(missing, tmp_path):
    X, y = iris()
    X[7, 2] = missing
    [(theirs,)] = in_octave("out = {oneVsAll(c.X, c.y, 3, 1)}", [{"X": X, "y": y}], tmp_path)
    with pytest.warns(UserWarning, match="oneVsAll: X or lambda holds NaN or Inf"):
        assert_array_equal(oneVsAll(X, y, 3, 1), theirs)


@pytest.mark.parametrize(
    ("scores", "label"),
    [([40, 50, 45], 1), ([np.nan, -1, 2], 3), ([np.nan] * 3, 1), ([np.nan, -np.inf], 2)],
)
def test_the_first_largest_probability_wins_and_nan_is_skipped(scores, label):
    assert predictOneVsAll([[1]], scores).tolist() == [[label]]
