"""Each function beside its .m file, in live Octave."""

import copy
import inspect
from importlib import import_module

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal
from scipy.io import loadmat, savemat

from pyoctave_ml.files import OCTAVE_REF
from pyoctave_ml.runtime.octave.signatures import read_signature
from tests.course import cases
from tests.support import run_octave

EXERCISES = [f"ex{number}" for number in range(1, 9)]
# These stop where rounding hides any further fall, which is at half the digits of the weights.
TRAINED = {"oneVsAll", "trainLinearReg", "learningCurve", "validationCurve"}
# They draw random numbers or take a function, so test_functions.py holds their tests.
ELSEWHERE = {"randInitializeWeights", "kMeansInitCentroids", "computeNumericalGradient"}

# The course's folder for an exercise repeats these from earlier ones, where they are tested.
REPEATED = {
    "ex3": {"sigmoid": "ex2", "fmincg": None},
    "ex4": {"sigmoid": "ex2", "fmincg": None},
    "ex5": {"featureNormalize": "ex1", "fmincg": None},
    "ex7": {"featureNormalize": "ex1"},
    "ex8": {"computeNumericalGradient": "ex4", "fmincg": None},
}

pytestmark = pytest.mark.filterwarnings("error")


def folders(exercise):
    shared = [OCTAVE_REF / "ex3"] if exercise == "ex4" else []
    return [OCTAVE_REF / exercise, *shared, OCTAVE_REF]


def own_names(exercise):
    module = import_module(f"pyoctave_ml.course.{exercise}")
    return set(module.__all__).difference(REPEATED.get(exercise, ()))


def signature(exercise, name):
    files = (folder / f"{name}.m" for folder in folders(exercise))
    return read_signature(next(file for file in files if file.exists()))


def as_cell(items):
    cell = np.empty(len(items), dtype=object)
    for index, item in enumerate(items):
        cell[index] = item
    return cell


def in_octave(exercise, calls, folder):
    jobs = [
        {
            "name": name,
            "outputs": len(signature(exercise, name).outputs),
            "arguments": as_cell([np.asarray(argument, dtype=float) for argument in arguments]),
        }
        for name, *arguments in calls
    ]
    paths = as_cell([str(path) for path in folders(exercise)])
    savemat(folder / "in.mat", {"jobs": as_cell(jobs), "paths": paths}, oned_as="column")
    run_octave(
        """
        load in.mat; addpath(paths{:});
        for k = 1:numel(jobs)
          outputs = cell(1, jobs{k}.outputs);
          [outputs{:}] = feval(jobs{k}.name, jobs{k}.arguments{:});
          results{k} = cellfun(@full, outputs, 'UniformOutput', false);
        end
        save -v6 out.mat results
        """,
        folder,
    )
    return [result[0] for result in loadmat(folder / "out.mat", mat_dtype=True)["results"][0]]


def as_columns(argument):
    """As `load` gives it: 2-D, and in column-major order."""
    array = np.asarray(argument)
    return (
        np.asfortranarray(array[:, None] if array.ndim == 1 else array) if array.ndim else argument
    )


def compare(name, ours, theirs, label):
    ours = list(ours) if isinstance(ours, tuple) else [ours]
    if name == "pca":  # Directions are fixed only up to sign, and only where there is variance.
        ours[0], theirs = (
            ours[0] @ ours[1] @ ours[0].T,
            [theirs[0] @ theirs[1] @ theirs[0].T, theirs[1]],
        )
    for our, their in zip(ours, theirs, strict=True):
        our = np.asarray(our)
        assert (*our.shape, 1, 1)[:2] == their.shape, label
        scale = np.abs(their[np.isfinite(their)]).max(initial=0)
        tolerance = 1e-6 * max(scale, 1) if name in TRAINED else 1e-11 * scale
        assert_allclose(our.reshape(their.shape), their, rtol=0, atol=tolerance, err_msg=label)


@pytest.mark.parametrize("exercise", EXERCISES)
def test_results_are_octaves(exercise, tmp_path):
    module = import_module(f"pyoctave_ml.course.{exercise}")
    calls = list(getattr(cases, exercise)(np.random.default_rng(0)))
    assert {call[0] for call in calls} == own_names(exercise) - ELSEWHERE
    results = in_octave(exercise, calls, tmp_path)
    for number, ((name, *given), theirs) in enumerate(zip(calls, results, strict=True)):
        for arguments in (given, [as_columns(argument) for argument in given]):
            before = copy.deepcopy(arguments)
            compare(name, getattr(module, name)(*arguments), theirs, f"call {number}, {name}")
            assert_equal(arguments, before, f"{name} changed its arguments")


@pytest.mark.parametrize("exercise", EXERCISES)
def test_signatures_are_those_of_the_m_files(exercise):
    module = import_module(f"pyoctave_ml.course.{exercise}")
    assert {file.stem for file in folders(exercise)[0].glob("*.m")} <= set(module.__all__)
    for name in own_names(exercise):
        theirs, ours = signature(exercise, name), inspect.signature(getattr(module, name))
        positional = [p.name for p in ours.parameters.values() if p.kind != p.KEYWORD_ONLY]
        assert tuple(p.removesuffix("_") for p in positional) == theirs.inputs, name
        outputs = getattr(ours.return_annotation, "_fields", ())
        assert outputs == (theirs.outputs if len(theirs.outputs) > 1 else ()), name


@pytest.mark.parametrize("exercise", REPEATED)
def test_an_exercise_offers_what_it_repeats(exercise):
    module = import_module(f"pyoctave_ml.course.{exercise}")
    for name, first in REPEATED[exercise].items():
        home = import_module(f"pyoctave_ml.course.{first}" if first else "pyoctave_ml")
        assert name in module.__all__
        assert getattr(module, name) is getattr(home, name)
