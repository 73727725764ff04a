"""Results of the original .m files in Octave, and a way to put the same inputs to ours."""

import json
from pathlib import Path

import numpy as np
from scipy.io import loadmat, savemat

from pyoctave_ml.files import DATA, OCTAVE_REF
from tests.support import run_octave

FOLDER = Path(__file__).with_name("recordings")


def cases(name):
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text().splitlines()]


def iris():
    """X with its column of ones, and 1-based labels."""
    table = np.loadtxt(DATA / "iris.csv", delimiter=",", skiprows=1, dtype=str)
    X = np.column_stack([np.ones(len(table)), table[:, :4].astype(float)])
    return X, np.unique(table[:, 4], return_inverse=True)[1] + 1


def in_octave(body, inputs, folder):
    """Run `body` on each dict of numbers `c`, and return the cell `out` that it sets for each."""
    packed = np.empty(len(inputs), dtype=object)
    packed[:] = [
        {name: np.array(value, float) for name, value in case.items() if not isinstance(value, str)}
        for case in inputs
    ]
    savemat(folder / "in.mat", {"inputs": packed}, oned_as="column")
    run_octave(
        f"""addpath('{OCTAVE_REF}'); load in.mat; outputs = {{}};
        for k = 1:numel(inputs), c = inputs{{k}}; {body}; outputs{{k}} = out; end
        save -v6 out.mat outputs""",
        folder,
    )
    outputs = [list(out[0]) for out in loadmat(folder / "out.mat")["outputs"][0]]
    assert len(outputs) == len(inputs)
    return outputs
