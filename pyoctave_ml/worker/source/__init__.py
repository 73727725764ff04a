"""Taking functions out of people's Python files without running the rest of them.

`reading` parses a file and `listing` names its functions. With a file's `context`, `effects` says
what a statement reads and writes. `slicing` picks the statements that a name needs, and `loading`
runs those.
"""

from __future__ import annotations

from .errors import LoadError
from .listing import Survey, survey
from .loading import departures, load_function

__all__ = ["LoadError", "Survey", "departures", "load_function", "survey"]
