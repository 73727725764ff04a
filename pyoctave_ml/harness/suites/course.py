"""What the course's suites share."""

from enum import StrEnum

from pyoctave_ml.files import OCTAVE_REF
from pyoctave_ml.harness.contracts import Contract, Suite
from pyoctave_ml.harness.inputs.patterns import PATTERNS

# A spec's hooks see the values before their patterns are applied.
with_ones = PATTERNS["with ones"]


class Waived(StrEnum):
    """Where right solutions of the course part."""

    MORE_VARIABLES = "X has other than the exercise's two columns"
    ONE_ROW = "one row has no standard deviation"
    NO_ONES = "X lacks its column of ones"
    LOST_DIGITS = "the sigmoid is so near 0 or 1 that the reference has lost its digits"
    TIED_SCORES = "the best scores tie within rounding, as they do when the sigmoid saturates"
    NAN_SCORE = "a score is NaN, which Octave's max skips and NumPy's argmax picks"
    OPEN_FIT = "with no penalty, the first rows have no single best fit"
    TIED_DISTANCES = "distances tie within rounding"
    EMPTY_CLUSTER = "a cluster falls empty, which the course leaves open"
    EQUAL_DENSITIES = "all densities are equal"
    NEAR_A_STEP = "a density lies within rounding of a step"
    TIED_THRESHOLDS = "two thresholds score alike, or the last is the best"


def exercise(name: str, *contracts: Contract, borrows: tuple[str, ...] = ()) -> Suite:
    """The suite of an exercise, some of whose .m files may be those that it `borrows`."""
    folders = [*(OCTAVE_REF / folder for folder in (name, *borrows)), OCTAVE_REF]
    return Suite(name, f"pyoctave_ml.course.{name}", folders, contracts)
