"""No built-in has a translation that is not tried against Octave."""

import importlib
from pathlib import Path

from pyoctave_ml.translate.builtins import RULES
from tests.translate.kit import names_in


def test_every_rule_has_a_snippet():
    """A module lists in `COVERED` the names that it tries in some other way."""
    tried = set()
    for file in Path(__file__).parent.glob("test_*.py"):
        module = importlib.import_module(f"{__package__}.{file.stem}")
        tried.update(getattr(module, "COVERED", "").split())
        tried.update(*map(names_in, getattr(module, "SNIPPETS", ())))
    assert sorted(set(RULES) - tried) == []
