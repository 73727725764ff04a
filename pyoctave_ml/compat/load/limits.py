"""What `load` refuses, and why."""

MAX_BYTES = 4 << 30
MAX_DEPTH = 100
MAX_DIMENSIONS = 32
CUT_OFF = "the file is cut off or damaged"


class Unreadable(ValueError):
    """A file that cannot be read whole. The message names the cause."""


class Allowance:
    """The memory that one file may still ask for. A few bytes can describe a huge value."""

    def __init__(self) -> None:
        self.left = MAX_BYTES

    def spend(self, size: float) -> None:
        """Account for `size` bytes before they are allocated."""
        if size > self.left:
            raise Unreadable(f"its content would take more than the limit of {MAX_BYTES >> 30} GiB")
        self.left -= int(size)


def deeper(depth: int) -> int:
    """Return the depth of the values inside a cell or struct at `depth`."""
    if depth >= MAX_DEPTH:
        raise Unreadable(f"cells and structs are nested deeper than the limit of {MAX_DEPTH}")
    return depth + 1


def require(sound: object, fault: str) -> None:
    """Refuse the file as damaged, unless what it says is sound."""
    if not sound:
        raise Unreadable(f"{CUT_OFF} ({fault})")


def not_data(name: str, kind: str) -> Unreadable:
    """The refusal of a function handle or an object."""
    return Unreadable(
        f"{name!r} holds a value of type {kind[:40]!r}. Function handles and objects are code, "
        "which load never runs: save the other variables without it"
    )
