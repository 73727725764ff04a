"""Calls that the teacher forbids. They are found by reading the code."""

import re
from collections.abc import Callable, Iterable, Sequence

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.code import library_calls
from pyoctave_ml.harness import place_of
from pyoctave_ml.runtime.protocol.signature import Language, Signature

_NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*")
_SPELLINGS = {"\\": "mldivide"}
_SHORT = {"np": "numpy", "sp": "scipy"}


def forbidden_in(texts: Sequence[str], functions: Sequence[str]) -> dict[str, list[str]]:
    """Read each `lu,inv` or `solve=lu,inv`, and return the names for each function."""
    forbidden: dict[str, list[str]] = {}
    for text in texts:
        function, _, listed = (part.strip() for part in text.rpartition("="))
        place = place_of(function, functions)
        if function and place is None:
            raise CannotRun(f"--forbid names {function}, which the assignment does not have")
        for given in map(str.strip, listed.split(",")):
            first, dot, rest = _SPELLINGS.get(given, given).partition(".")
            name = (_SHORT.get(first, first) if dot else first) + dot + rest
            if not _NAME.fullmatch(name):
                raise CannotRun(f"--forbid takes names, as in lu or scipy.linalg.lu, not {given!r}")
            for each in functions if place is None else [functions[place]]:
                forbidden.setdefault(each, []).append(name)
    return forbidden


def forbidden_call(
    code: Iterable[Signature], forbidden: Sequence[str], is_own: Callable[[str, Language], bool]
) -> tuple[Signature, str] | None:
    """The first function that makes one, and what it calls. A submission may have written a
    function of a forbidden name, which then `is_own`."""
    for function in code if forbidden else ():
        # A short name may be only a module's, where a longer one says what was called.
        for call in sorted(library_calls(function), key=lambda call: (-len(call), call)):
            if any(_covers(name, call) for name in forbidden) and not is_own(
                call, function.language
            ):
                return function, "mldivide, the operator \\" if call == "mldivide" else call
    return None


def _covers(name: str, call: str) -> bool:
    """`lu` covers any library's, and `scipy.linalg` all that is in it."""
    return f".{name}." in f".{call}."
