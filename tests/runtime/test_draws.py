"""One side logs its random numbers, and the other is given them."""

import random
import threading

import numpy as np
import pytest
from numpy.random import rand as imported_rand

import pyoctave_ml
from pyoctave_ml.runtime.functions import LiveFunction
from pyoctave_ml.runtime.protocol.draws import Draws, Method, Seeding
from pyoctave_ml.runtime.protocol.roles import Convention
from pyoctave_ml.runtime.session import Call, Session, Target
from tests.support import run_octave

SHARED = np.random.default_rng(0)
DRAWN = "[rand(2,3)(:); rand; randn(4,1); randi([3 9],5,1); randperm(6,2)'; rande; rand; randn]"


@pytest.fixture(scope="module")
def in_octave(tmp_path_factory):
    session = Session("Octave", timeout=10)

    def run(body, draws):
        file = tmp_path_factory.mktemp("draws") / "f.m"
        file.write_text(f"function x = f ()\n  {body};\nend\n")
        target = Target("f", file, (file.parent,))
        return session.run(target, [Call((), (), draws)], 1, Convention())[0]

    yield run
    session.close()


@pytest.fixture(scope="module")
def logged(in_octave):
    return in_octave(f"x = {DRAWN}", Draws(5))


def in_python(function, draws):
    return LiveFunction.of(function, "f", 10).run([Call((), (), draws)], 1, Convention())[0]


def test_logging_leaves_octaves_own_numbers(logged, tmp_path):
    plain = run_octave(f'rng (5); rande ("state", 5); printf ("%.17g ", {DRAWN})', tmp_path)
    assert logged.outputs[0].ravel().tolist() == list(map(float, plain.split()))
    assert logged.draws.counts == (8, 5, 1, 5, 6, 0)


def legacy():
    np.random.seed(1)
    r = np.random
    first = [imported_rand(2, 3).T.ravel(), r.uniform(), r.normal(0, 1, 4), r.randint(3, 10, 5)]
    return np.hstack([*first, r.permutation(6)[:2] + 1, r.exponential(), r.ranf(), r.randn()])


def modern(own=np.random.default_rng(1)):  # noqa: B008
    g = np.random.default_rng(2)
    first = [g.random((2, 3)).T.ravel(), SHARED.random(), own.standard_normal(4)]
    first += [g.integers(3, 9, 5, endpoint=True), g.choice(np.arange(1, 7), 2, replace=False)]
    return np.hstack([*first, g.exponential(), np.random.RandomState(3).rand(), g.normal()])


def standard():
    own = random.Random(4)
    first = [random.random() for _ in range(7)] + [own.gauss(0, 1) for _ in range(4)]
    first += [random.randint(3, 9) for _ in range(5)] + random.sample(range(1, 7), 2)
    return np.array([*first, random.expovariate(1), random.uniform(0, 1), random.gauss(0, 1)])


def ours():
    p = pyoctave_ml
    p.rng(9)
    first = [p.rand(2, 3).T, p.rand(), p.randn(4, 1), p.randi([3, 9], 5, 1), p.randperm(6, 2)]
    return np.hstack([*map(np.ravel, first), np.random.exponential(), p.rand(), p.randn()])


@pytest.mark.parametrize("port", [legacy, modern, standard, ours])
def test_python_is_given_octaves_draws(logged, port):
    outcome = in_python(port, logged.draws)
    assert outcome.outputs[0].tolist() == logged.outputs[0].ravel().tolist()
    assert outcome.draws.counts == logged.draws.counts
    assert (outcome.draws.pattern == logged.draws.pattern) == (port is not standard)


def test_octave_is_given_pythons_draws_whatever_seed_it_sets(in_octave):
    logged = in_python(modern, Draws(8))
    fed = in_octave(f"rng (1); x = {DRAWN}", logged.draws)
    assert fed.outputs[0].ravel().tolist() == logged.outputs[0].tolist()


def test_fresh_numbers_follow_the_last_that_were_given(in_octave):
    logged = in_octave("x = rand (3, 1)", Draws(1))
    longer = (
        in_octave("x = rand (9, 1)", logged.draws),
        in_python(lambda: SHARED.random(9), logged.draws),
    )
    for outcome in longer:
        drawn = outcome.outputs[0].ravel()
        assert drawn[:3].tolist() == logged.outputs[0].ravel().tolist()
        assert len(set(drawn)) == 9


def test_a_seed_that_is_set_twice_is_counted(in_octave):
    for body, seeding in [
        ("s = rng; x = rand", Seeding.NONE),
        ("rng (1); rng (1); x = rand; rng (1)", Seeding.ONCE),
        ("rng (1); x = rand; rng (1); x = rand", Seeding.AGAIN),
    ]:
        assert in_octave(body, Draws(1)).draws.seeding is seeding
    twice = in_python(lambda: [np.random.default_rng(3).random() for _ in range(2)], Draws(1))
    assert twice.draws.seeding is Seeding.AGAIN
    assert len(set(map(np.ndarray.item, twice.outputs[0]))) == 1


def test_a_seed_that_is_replaced_still_repeats(in_octave):
    body = "a = rand; rng (1); a(2) = rand; rng (2); b = rand; rng (1); x = [a, b, rand]"
    first, second = (in_octave(body, Draws(seed)).outputs[0].ravel() for seed in (500, 600))
    assert first[1] == first[3]
    assert len({*first, *second}) == 6


def test_other_methods_are_counted_and_repeat():
    from scipy import stats

    for port in (
        lambda: SHARED.gamma(2),
        lambda: stats.gamma.rvs(2),
        lambda: random.getrandbits(40),
    ):
        first, again = in_python(port, Draws(1)), in_python(port, Draws(1))
        assert first.draws.counts[Method.OTHER]
        assert first.outputs == again.outputs != in_python(port, Draws(2)).outputs


def test_numpy_still_refuses_what_it_would(logged):
    assert "low >= high" in in_python(lambda: np.random.randint(3, 3), logged.draws).message


def test_everything_is_left_as_it_was(logged):
    def state():
        names = np.random.rand, np.random.Generator, random.random, imported_rand, SHARED
        streams = np.random.get_state(), random.getstate(), SHARED.bit_generator.state
        return list(map(id, (*names, *modern.__defaults__))), repr(streams), repr(pyoctave_ml.rng())

    before = state()
    for port in (legacy, modern, standard, ours, lambda: legacy() / None):
        in_python(port, logged.draws)
    assert state() == before


def test_a_tests_own_replacement_stays(logged, monkeypatch):
    in_python(legacy, logged.draws)
    monkeypatch.setattr(np.random, "rand", lambda: 7.0)
    assert in_python(lambda: np.random.rand(), logged.draws).outputs == (7.0,)
    assert np.random.rand() == 7


def test_another_thread_is_not_disturbed(logged):
    seen = []

    def port():
        thread = threading.Thread(target=lambda: seen.append(np.random.default_rng(0).random()))
        thread.start()
        thread.join()

    assert not in_python(port, logged.draws).draws.total
    assert seen == [np.random.default_rng(0).random()]
