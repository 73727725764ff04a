"""Settings and fixtures for every test."""

import os
import re
import textwrap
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


@pytest.fixture
def write(tmp_path):
    """Write a file under the test's folder, and return its path."""

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def m_file(write):
    """Write a .m function from its first line and its body, and return its path."""

    def m_file(head, body, folder="matlab"):
        name = re.search(r"(\w+)\s*(\(|$)", head.rpartition("=")[2])[1]
        return write(f"{folder}/{name}.m", f"function {head}\n  {body}\nend\n")

    return m_file
