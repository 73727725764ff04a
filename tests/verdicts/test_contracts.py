"""What contracts draw, and the verdicts that are neither plainly right nor plainly wrong."""

import numpy as np
import pytest
from hypothesis import strategies as st

from pyoctave_ml.course import ex5
from pyoctave_ml.harness import check
from pyoctave_ml.harness.compare.long_runs import ANOTHER_OPTIMISER
from pyoctave_ml.harness.inputs.spec import Drawn
from pyoctave_ml.harness.suites import CATALOGUE
from tests.verdicts.proof import Solution


@pytest.mark.parametrize("suite", [suite.name for suite in CATALOGUE.suites])
def test_drawing_never_gives_up_on_a_filter(suite):
    for contract in CATALOGUE.named(suite).contracts:
        for case in next(Drawn(contract.specs).batches(0, 50), []):
            assert not case.recipe or case.recipe.spec.accepts(case.recipe.values), contract.name


@pytest.mark.parametrize("suite", [suite.name for suite in CATALOGUE.suites])
def test_labels_and_unrolled_name_what_the_signature_has(suite):
    for contract in CATALOGUE.named(suite).contracts:
        signature = CATALOGUE.named(suite).signature(contract.name)
        assert {*contract.labels, *contract.unrolled} <= {*signature.inputs, *signature.outputs}


def test_another_optimiser_agrees_with_a_mention_unless_strict():
    functions = Solution("ex5/with_scipy.py", edit=("TNC", "L-BFGS-B")).functions()
    (result,) = check(functions, only="trainLinearReg", cases=60).results
    assert result.verdict == "agree"
    assert ANOTHER_OPTIMISER in result.notes
    assert check(functions, only="trainLinearReg", cases=60, strict=True).verdict == "differ"


def test_training_that_does_not_converge_is_never_held_against_a_port():
    rng = np.random.default_rng(0)
    powers = ex5.polyFeatures(rng.uniform(0, 1, 12), 8)
    case = (np.column_stack([np.ones(12), powers]), rng.normal(size=(12, 1)), 0.0)
    (result,) = check(only="trainLinearReg", inputs=st.just(case)).results
    assert result.verdict == "undecided"
    assert "ill-conditioned" in result.reason


def test_a_reference_that_draws_from_another_range_is_compared_exactly(tmp_path):
    folder = Solution("ex4/learner.m", edit=("0.24", "0.5")).written(tmp_path)

    def randInitializeWeights(L_in, L_out):
        return np.random.default_rng().uniform(-0.25, 0.25, (L_out, L_in + 1))

    (result,) = check(randInitializeWeights, folder).results
    assert (result.verdict, result.check) == ("agree", "to rounding, same draws")
