"""Verdicts on functions that draw random numbers."""

import random
import subprocess
import sys

import numpy as np
import pytest

from pyoctave_ml.harness import CannotRun, Recording, check, record
from pyoctave_ml.harness.reasons import OtherDraws, Waiver
from pyoctave_ml.harness.recording import packing
from tests.support import ROOT, run_octave

r = np.random
REFERENCES = {
    "grid": ("y = grid (m, n)", "y = 2 * rand (m, n) - 1;", "m: in 1..4, n: in 1..4"),
    "area": (
        "p = area (n)",
        "p = 0; for k = 1:n, x = rand; y = rand; p += (y < x ^ 2) / n; end",
        "n: in 6..12",
    ),
    "noisy": (
        "[y, s] = noisy (mu, n)",
        "y = mu + 2 * randn (n, 1); s = std (y);",
        "mu: scalar, n: in 2..9",
    ),
    "rare": ("b = rare ()", "b = rand < 0.06;", None),
    "dice": ("d = dice ()", "d = randi (6) + randi (6);", None),
    "seeded": ("y = seeded (n)", "rng (42); y = randn (n, 1);", "n: in 1..12"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("random")
    for name, (head, body, _) in REFERENCES.items():
        (folder / f"{name}.m").write_text(f"function {head}\n  {body}\nend\n")
    return folder


def recorded(folder, **options):
    specs = [f"{name}({spec})" for name, (*_, spec) in REFERENCES.items() if spec]
    return record(folder, inputs=specs, **{"cases": 80} | options)


@pytest.fixture(scope="module")
def recording(folder):
    return Recording.from_bytes(recorded(folder).to_bytes())


def with_spread(y, ddof=1):
    return y, np.std(y, ddof=ddof)


def under(x, y, power=2):
    return np.mean(y < x**power)


PORTS = [
    ("grid", "agree", lambda m, n: r.uniform(-1, 1, (m, n))),
    ("grid", "agree", lambda m, n: r.default_rng(3).random((n, m)).T * 2 - 1),
    ("grid", "differ", lambda m, n: r.rand(m, n) - 0.5),
    ("grid", "differ", lambda m, n: 2 * r.rand(m, n) - 0.999),
    ("grid", "differ", lambda m, n: np.zeros((m, n))),
    ("grid", "differ", lambda m, n: r.uniform(-1, 1, (m, n)) * (1 + (m == n == 3))),
    ("grid", "differ", lambda m, n: r.gamma(2, 1, (m, n)) + 1),
    ("grid", OtherDraws.USE, lambda m, n: 1 - 2 * r.rand(m, n)),
    ("grid", OtherDraws.ORDER, lambda m, n: 2 * r.rand(m * n).reshape(m, n) - 1),
    ("grid", OtherDraws.COUNT, lambda m, n: 2 * r.rand(m + 1, n)[1:] - 1),
    ("grid", OtherDraws.METHOD, lambda m, n: 2 * r.beta(1, 1, (m, n)) - 1),
    ("grid", OtherDraws.SOURCE, lambda m, n: np.full((m, n), random.SystemRandom().random())),
    ("area", "agree", lambda n: np.mean([under(random.random(), r.rand()) for _ in range(n)])),
    ("area", "agree", lambda n: under(*r.rand(n, 2).T)),
    ("area", "differ", lambda n: under(*r.rand(n, 2).T, power=1)),
    ("area", "differ", lambda n: 1 / 3),
    ("area", OtherDraws.ORDER, lambda n: under(r.rand(n), r.rand(n))),
    ("area", OtherDraws.USE, lambda n: np.mean([under(y=r.rand(), x=r.rand()) for _ in range(n)])),
    ("noisy", "agree", lambda mu, n: with_spread(r.normal(mu, 2, n))),
    ("noisy", "differ", lambda mu, n: with_spread(r.normal(mu, 2, n), ddof=0)),
    ("noisy", "differ", lambda mu, n: with_spread([random.gauss(mu, 4) for _ in range(n)])),
    ("noisy", OtherDraws.USE, lambda mu, n: with_spread(mu - 2 * r.randn(n))),
    ("rare", OtherDraws.USE, lambda: r.rand() > 0.94),
    ("dice", "agree", lambda: r.choice([1, 2, 3, 4, 5, 6], 2).sum()),
    ("dice", "differ", lambda: r.randint(1, 6) + r.randint(1, 6)),
    ("seeded", "agree", lambda n: r.seed(0) or r.randn(n)),
    ("seeded", "differ", lambda n: 2 * r.randn(n)),
    ("seeded", "differ", lambda n: np.abs(r.randn(n))),
    ("seeded", OtherDraws.USE, lambda n: -r.randn(n)),
    ("seeded", OtherDraws.RESEEDED, lambda n: [r.default_rng(0).normal() for _ in range(n)]),
]


@pytest.mark.parametrize(("name", "wanted", "port"), PORTS)
def test_verdicts_from_a_recording(recording, name, wanted, port):
    (result,) = check({name: port}, recording, only=name).results
    assert (result.reason if result.draws_otherwise else result.verdict) == wanted
    assert result.check == "to rounding, same draws"


def test_the_seed_fixes_the_draws_and_each_case_has_its_own(folder):
    first, again, other = (recorded(folder, only="dice", cases=20, seed=k) for k in (1, 1, 2))
    assert first.to_bytes() == again.to_bytes()
    cases = [*first.checks[0].all_cases(), *other.checks[0].all_cases()]
    assert len({each.case.draws.streams[0].tobytes() for each in cases}) == 40


def test_a_reference_keeps_its_own_seed_in_the_first_case_alone(recording):
    (seeded,) = recording.checks_of("seeded")
    first, *others = (each.outputs[0].item(0) for each in seeded.all_cases())
    assert first == -0.0065459203894670274
    assert len({first, *others}) == 80


def test_a_recording_leaves_out_what_the_seed_gives(m_file, monkeypatch):
    file = m_file("s = f ()", "s = sum (rand (1e5, 1)) + sum (randn (1e5, 1));")
    data = record(file).to_bytes()
    assert len(data) < 3000
    assert check(
        {"f": lambda: r.rand(10**5).sum() + r.randn(10**5).sum()}, Recording.from_bytes(data)
    )
    monkeypatch.setattr(packing, "MAX_BYTES", 2**20)
    with pytest.raises(CannotRun, match="too many random numbers"):
        Recording.from_bytes(data)


def test_too_many_draws_are_no_evidence(m_file):
    file = m_file("s = f ()", "s = sum (rand (5000001, 1));")
    (result,) = check({"f": lambda: 0}, file, cases=1).results
    assert "more than five million" in result.reason


def test_the_draws_are_nudged_too(m_file):
    body = "u = rand (2, 1); y = [1, 1; 1, 1 + 1e-9 * u(1)] \\ [1; 1 + 1e-9 * u(2)];"

    def port():
        u = r.rand(2)
        return np.array([1 - u[1] / u[0], u[1] / u[0]])

    assert check({"f": port}, m_file("y = f ()", body), cases=10).verdict != "differ"


def test_a_tie_that_rounding_breaks_is_no_difference(m_file):
    file = m_file("k = f ()", "u = rand (3, 1); [~, k] = max ([prod(u), prod(flip (u))]);")
    (result,) = check({"f": lambda: 1 + 0 * r.rand(3).sum()}, file, cases=40).results
    assert result.verdict == "agree"
    assert result.no_evidence


@pytest.mark.parametrize("own_seed", ["", "rand ('seed', 3);"])
def test_a_scripts_function_is_shrunk_and_its_lines_repeat_it(m_file, write, tmp_path, own_seed):
    body = "y = x(randperm (numel (x))); y(1) += sum (randn (9, 1)) + randi (3);"
    m_file("y = f (x)", own_seed + body)
    script = write("matlab/main.m", "f (linspace (1, 2, 60));")
    port = write(
        "port.py",
        """
        from numpy.random import default_rng
        rng = default_rng(0)
        def f(x):
            y = rng.permutation(x)
            y[0] += rng.normal(size=9).sum() + rng.integers(3)
            return y
        """,
    )
    difference = check(port, script.parent, script=script, cases=30).results[0].difference
    assert "uniform draws" in difference.inputs
    octave, python = map("\n".join, difference.paste.values())
    wanted = run_octave(f"{octave}; printf ('>%.17g ', y)", tmp_path).split(">")[1:]
    code = python.replace("print(f(x))", "print(*f(x))")
    got = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert len(got) < 4
    gaps = np.array(wanted, float) - np.array(got, float)
    np.testing.assert_allclose(gaps, np.eye(len(gaps))[0], atol=1e-9)


def test_numpy_may_refuse_a_spread_that_the_script_never_passed(m_file, write):
    folder = m_file("y = f (s)", "y = s * randn (3, 1);").parent
    script = write("matlab/main.m", "f (1.5);")
    (result,) = check({"f": lambda s: r.normal(0, s, 3)}, folder, script=script, cases=60).results
    assert result.verdict == "agree"
    assert Waiver.NO_DISTRIBUTION in result.no_evidence


def test_a_reference_in_python_and_a_port_in_octave(folder):
    def noisy(mu, n):
        return with_spread(r.default_rng().normal(mu, 2, n))

    assert check(folder / "noisy.m", noisy, inputs=REFERENCES["noisy"][2], cases=20)


def test_a_function_that_never_draws_is_given_no_draws(m_file):
    (only,) = record(m_file("y = f (x)", "y = 2 * x;"), inputs="x: scalar", cases=5).checks
    assert not any(each.case.draws for each in only.all_cases())
