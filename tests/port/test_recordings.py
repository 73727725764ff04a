"""Both the port and octave_ref give what the original .m files gave."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pyoctave_ml import costFunctionReg, fmincg, lrCostFunction, predictOneVsAll
from pyoctave_ml.models.one_vs_all import train_one_vs_all
from tests.port.recorded import FOLDER, cases, in_octave, iris

REPLAY = """function [value, gradient] = replay(x, c)
  global asked
  asked(end + 1) = x;
  value = c.value(numel(asked));
  gradient = c.gradient(numel(asked));
end
"""
on_both_sides = pytest.mark.parametrize("side", ["python", "octave"])


def bits(values):
    return [value.hex() for value in np.ravel(values).astype(float).tolist()]


def replay(run):
    asked = []

    def answer(x):
        asked.append(x)
        return run["value"][len(asked) - 1], run["gradient"][len(asked) - 1]

    return (*fmincg(answer, run["x0"], {"MaxIter": run["MaxIter"]}), asked)


@on_both_sides
def test_fmincg_replays_every_run_bit_for_bit(side, tmp_path):
    runs = cases("fmincg")
    if side == "python":
        results = map(replay, runs)
    else:
        (tmp_path / "replay.m").write_text(REPLAY)
        body = """global asked; asked = [];
            [X, fX, i] = fmincg(@replay, c.x0, struct('MaxIter', c.MaxIter), c);
            out = {X, fX, i, asked}"""
        results = in_octave(body, runs, tmp_path)
    assert len(runs) == 150
    for run, (X, fX, i, asked) in zip(runs, results, strict=True):
        assert bits(asked) == bits(run["asked"])
        assert (bits(X), bits(fX), i) == (bits(run["X"]), bits(run["fX"]), run["i"])
        assert fX.shape == ((fX.size, 1) if fX.size else (0, 0))


@on_both_sides
def test_costs_and_predictions(side, tmp_path):
    calls = cases("logistic")
    if side == "python":
        results = [
            (
                *lrCostFunction(c["theta"], c["X"], c["y"], c["lambda"]),
                costFunctionReg(c["theta"], c["X"], c["y"], c["lambda"]).J,
                predictOneVsAll(c["X"], c["all_theta"]),
            )
            for c in calls
        ]
    else:
        body = """[J, grad] = lrCostFunction(c.theta, c.X, c.y, c.lambda);
            twin = costFunctionReg(c.theta, c.X, c.y, c.lambda);
            out = {J, grad, twin, predictOneVsAll(c.X, c.all_theta)}"""
        results = in_octave(body, calls, tmp_path)
    assert len(calls) == 80
    for call, (J, grad, twin, p) in zip(calls, results, strict=True):
        assert_allclose([J, twin], call["J"], rtol=1e-12)
        assert_allclose(grad, call["grad"], rtol=1e-12, atol=1e-14, strict=True)
        assert_array_equal(np.asarray(p, float), call["p"], strict=True)


@on_both_sides
def test_iris_follows_the_original_until_rounding_takes_over(side, tmp_path):
    X, y = iris()
    if side == "python":
        all_theta, histories = train_one_vs_all(X, y, 3, 0.1)
    else:
        body = """histories = [];
            for label = 1:3
              [~, fX] = fmincg(@lrCostFunction, zeros(5, 1), struct('MaxIter', 50), ...
                               c.X, c.y == label, 0.1);
              histories(label, :) = fX;
            end
            out = {oneVsAll(c.X, c.y, 3, 0.1), histories}"""
        [(all_theta, histories)] = in_octave(body, [{"X": X, "y": y}], tmp_path)
    for build in json.loads((FOLDER / "iris.json").read_text()).values():
        # The two recorded builds differ by 3e-12 at iteration 10, and by 7e-3 at the end.
        recorded = np.array(build["cost_history"])
        assert_allclose(np.array(histories)[:, :10], recorded[:, :10], rtol=1e-9)
        assert_allclose(np.array(histories), recorded, rtol=0.1)
    assert np.sum(predictOneVsAll(X, all_theta) == y) == 145
