"""The examples in the public functions' docstrings."""

import doctest

import pytest

from pyoctave_ml.harness import api, direct


@pytest.mark.parametrize("module", [api, direct])
def test_the_examples_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted
    assert not failed
