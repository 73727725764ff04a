"""Taking functions out of people's Python files without running the rest of them.

`reading` parses a file; `listing` and `outline` describe its functions. With a file's `context`,
`effects` says what a statement reads and writes, and `slicing` picks the statements that a name
needs. `project` follows imports between files, `running` runs the chosen statements, and `loading`
gives the function and says how it differs from an imported one.
"""

from __future__ import annotations

from .listing import Survey, survey
from .loading import departures, load_function
from .outline import FunctionOutline, Outline, outline
from .reading import with_code_appended

__all__ = [
    "FunctionOutline",
    "Outline",
    "Survey",
    "departures",
    "load_function",
    "outline",
    "survey",
    "with_code_appended",
]
