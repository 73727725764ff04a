"""A picture of how far two sides drift apart, beside the reference's own noise."""

from pathlib import Path

import numpy as np

from pyoctave_ml.figures import drawing, literal
from pyoctave_ml.harness.compare.long_runs import HORIZON
from pyoctave_ml.harness.compare.rounding import EPS, NOISE_BOUND
from pyoctave_ml.harness.report.results import Findings

_PANELS = 3


def draw_drift(report: Findings, path: Path) -> bool:
    """Draw the longest runs of each check that has a history. Return whether there was any."""
    results = [result for result in report.results if result.drift]
    if not results:
        return False
    with drawing(path, 11, 0.8 + 3.2 * len(results)) as figure:
        rows = figure.subplots(len(results), _PANELS, sharey=True, squeeze=False)
        for row, result in zip(rows, results, strict=True):
            runs = sorted(result.drift, key=lambda run: -len(run.noise))[:_PANELS]
            for axes in row[len(runs) :]:
                axes.set_visible(False)
            for number, (axes, run) in enumerate(zip(row, runs, strict=False), 1):
                noise, gap = np.array(run.noise), np.maximum(run.gap, EPS / 2)
                steps, judged = np.arange(1, noise.size + 1), noise < HORIZON
                allowed = steps[judged], EPS / 4, NOISE_BOUND * noise[judged]
                axes.fill_between(*allowed, color="tab:green", alpha=0.15, label="allowed")
                axes.semilogy(steps, noise, "--", color="0.35", label="the reference's own noise")
                axes.semilogy(
                    steps[: gap.size], gap, color="tab:red", label="gap between the sides"
                )
                axes.set(xlabel="iteration", ylim=(EPS / 4, 10))
                axes.set_title(literal(f"{result.function}, {result.inputs} {number}"), size=10)
            row[0].set_ylabel("relative difference in cost")
        figure.legend(*rows[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
        figure.suptitle(literal(f"{report.candidate} against {report.reference}: {report.verdict}"))
    return True
