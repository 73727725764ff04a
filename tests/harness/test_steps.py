"""What an iteration's nudged runs excuse in its history."""

import numpy as np

from pyoctave_ml.harness.compare import Steps, Tolerance

PATH = np.array([[8.5, 4.25, 2.5, 1.25, 1.0625, 1.0]])


def differs(got, rerun):
    """`rerun` gives the reference's history under each nudge."""
    arguments, steps = (PATH[:, :1],), Steps()
    noise = steps.measure(arguments, (PATH,), [(rerun(k),) for k in range(12)])
    return bool(steps.judge(arguments, (PATH,), (got,), noise, Tolerance()).mismatches)


def test_a_path_that_wanders_may_end_at_another_root():
    elsewhere = PATH * [1, 1, 1.3, -2, -1, -1]
    assert not differs(elsewhere, lambda k: PATH + np.array([0, 0, 0.1, 0.3, 0, 0]) * k)
    assert differs(elsewhere, lambda k: PATH * (1 + 1e-15 * k))


def test_a_step_that_the_nudged_runs_never_took_is_as_noisy_as_the_rest():
    nearly = PATH + np.array([0, 0, 0, 0, 0, 1e-7])
    assert not differs(nearly, lambda k: PATH[:, : 4 + k % 2] * (1 + 1e-8 * k))
    assert differs(nearly, lambda k: PATH + np.array([1e-8, 1e-8, 1e-8, 1e-8, 0, 0]) * k)
