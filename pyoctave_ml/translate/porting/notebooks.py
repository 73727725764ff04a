"""A script as a notebook, with a cell for each of its sections."""

import json
from itertools import pairwise

from pyoctave_ml.translate.layout import CELL

_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def as_notebook(script: str) -> str:
    lines = script.splitlines()
    starts = [k for k, line in enumerate(lines) if line == CELL or line.startswith(f"{CELL} ")]
    for start in starts:
        title = lines[start].removeprefix(CELL)
        lines[start] = f"#{title}" if title else ""
    texts = ("\n".join(lines[a:b]).strip("\n") for a, b in pairwise([0, *starts, len(lines)]))
    cells: list[dict[str, object]] = [
        {
            "cell_type": "code",
            "execution_count": None,
            "id": f"cell-{number}",
            "metadata": {},
            "outputs": [],
            "source": text.splitlines(keepends=True),
        }
        for number, text in enumerate(filter(None, texts), 1)
    ]
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
