"""Settings and fixtures for every test."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def course_data():
    """The course's data files, which may not be shipped with the project."""
    folder = os.environ.get("PYOCTAVE_ML_COURSE_DATA")
    if not folder:
        pytest.skip("set PYOCTAVE_ML_COURSE_DATA to the folder of the course's data files")
    return Path(folder).resolve()
