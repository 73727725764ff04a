"""Why a case differs, counts for nothing, or was never run. Each value is its wording in a report.

Recordings store these values, so they may be added to but not reworded. A colon parts a
discard from its detail there, so none may have one.
"""

from enum import StrEnum


class Fault(StrEnum):
    """How a port's outcome is wrong."""

    RAISED = "raised"
    TIMED_OUT = "timed out"
    CRASHED = "crashed"
    MODIFIED = "modified"
    OUTPUTS = "outputs"
    SHAPE = "shape"
    CLASS = "class"
    VALUE = "value"
    FINITE = "finite"  # It has numbers where the reference has NaN or Inf.
    STRICT = "strict"

    @property
    def ends_the_run(self) -> bool:
        return self in (Fault.TIMED_OUT, Fault.CRASHED)


class Discard(StrEnum):
    """Why a case is no evidence, whatever the port makes of it."""

    RAISED = "the reference raised"
    TIMED_OUT = "the reference timed out"
    CRASHED = "the reference crashed"
    GIVEN_UP = "the reference was given up after it hung or crashed three times"
    NO_OUTPUT = "the reference returns nothing"
    SINGULAR = "Octave warns of a singular matrix"
    NOT_FINITE = "the reference gives NaN or Inf"
    ILL_CONDITIONED = "the case is ill-conditioned"
    TOO_FAINT = "an element differs by no more than the rounding of its largest neighbour"
    NEWLY_COMPLEX = "the reference gives complex numbers, as it never did in the script"
    NEWLY_HUGE = "the reference gives infinite or huge numbers, as it never did in the script"
    NEWLY_EMPTY = "the reference gives nothing for a number, as it never did in the script"
    OTHER_DRAWS = "the reference draws other random numbers than expected"
    TOO_MANY_DRAWS = "the reference draws more than five million random numbers"
    DISPUTED = "the solution and the built-in suite disagree"
    NOT_RUN = "the candidate was given up"
    STEPS = "rounding decides at which step it stops"
    UNCALLED = "no way was found to call the handle that it returns"
    LAYOUT = "a vector is too short for the matrices that --row-major declares"


class Waiver(StrEnum):
    """Why a difference is no fault. A suite has more reasons of its own."""

    NOT_FINITE = "the reference gives NaN or Inf"
    ILL_CONDITIONED = "the case is ill-conditioned"
    TOO_SLOW = "it runs out of time at a size that only the search tried"
    NOT_SQUARE = "it refuses a matrix that is not square"
    VECTOR = "it refuses a vector, and the script passed only numbers"
    SYSTEM = "it refuses a system of another size than the script's"
    UNITS = "it refuses a problem in other units than the script's"
    EMPTY_INTERVAL = "it raises for an empty interval"
    FILLED = "it raises for a number, and the script passed only []"
    FEWER_ARGUMENTS = "it refuses fewer arguments than the script passed"
    FRACTIONS = "it raises for fractions, and the script passed only whole numbers"
    NO_DISTRIBUTION = "NumPy will not draw with a sign that the script never passed"


class OtherDraws(StrEnum):
    """Why a port's answers under the reference's draws settle nothing."""

    SOURCE = "it takes random numbers from a source that cannot be given the reference's"
    METHOD = "it draws its random numbers by another method than the reference"
    COUNT = "it draws more or fewer random numbers than the reference, so in another order"
    ORDER = "it draws its random numbers in another order than the reference"
    USE = "it seems to use the same random numbers in another order, or mirrored"
    RESEEDED = "only one side goes back to a seed that it has used, and so repeats its numbers"


class Edge(StrEnum):
    """Where variation leaves the ground that a script covered, or the search that of the draws."""

    LARGE = "a large size"
    THRESHOLD = "on or beside a threshold in the code"
    NOT_SQUARE = "a matrix that is not square"
    NEW_SIGNS = "signs that the script never passed"
    FEWER_ARGUMENTS = "fewer arguments than the script passed"
    FRACTIONS = "fractions where the script passed whole numbers"
    VECTOR = "a vector where the script passed a number"
    SYSTEM = "another system than the script's"
    FILLED = "a number where the script passed []"
    UNITS = "other units than the script's"
    EMPTY_INTERVAL = "an empty interval"
    BENT = "a function bent a little from the script's"


class Omission(StrEnum):
    """Why a function of the reference has no cases."""

    RETURNS_NOTHING = "it returns nothing"
    NO_INPUTS = "no inputs are known; give --script or --inputs"
    NEVER_CALLED = "the script never calls it; give --inputs"
    NOT_BUILT_IN = "it is not the built-in function of that name"
    NOT_IN_SOLUTION = "the solution does not have it"
    NEWER = "it is newer than the recording"


class NotChecked(Exception):
    """A function cannot be run on both sides. If it was asked for, the run is undecided."""

    def __init__(self, reason: Omission) -> None:
        super().__init__(reason)
        self.reason = reason


class Undecided(Exception):
    """No verdict can be reached, through no fault of the port. The message is only for people."""


class DrawsOtherwise(Undecided):
    """For one of the reasons in `OtherDraws`."""
