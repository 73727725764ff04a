import json
import sys

import pytest


@pytest.fixture(scope="session")
def write_into():
    """Write files into a folder and return the first. A list is a notebook's cells."""

    def write_into(folder, files):
        for name, content in files.items():
            if isinstance(content, list):
                cells = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in content]
                content = json.dumps({"cells": cells, "nbformat": 4})
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / next(iter(files))

    return write_into


@pytest.fixture
def write(write_into, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    return lambda files: write_into(tmp_path, files)
