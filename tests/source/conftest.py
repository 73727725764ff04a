import json
import sys

import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write files into a scratch folder and return the first. A list is a notebook's cells."""
    monkeypatch.setattr(sys, "dont_write_bytecode", False)

    def write(files):
        for name, content in files.items():
            if isinstance(content, list):
                cells = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in content]
                content = json.dumps({"cells": cells, "nbformat": 4})
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / next(iter(files))

    return write
