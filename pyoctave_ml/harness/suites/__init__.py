"""The classifier and the course's exercises. Nothing else in the harness knows their names."""

from pyoctave_ml.harness.contracts import Catalogue
from pyoctave_ml.harness.suites.classifier import CLASSIFIER
from pyoctave_ml.harness.suites.ex1 import EX1
from pyoctave_ml.harness.suites.ex2 import EX2
from pyoctave_ml.harness.suites.ex3 import EX3
from pyoctave_ml.harness.suites.ex4 import EX4
from pyoctave_ml.harness.suites.ex5 import EX5
from pyoctave_ml.harness.suites.ex6 import EX6
from pyoctave_ml.harness.suites.ex7 import EX7
from pyoctave_ml.harness.suites.ex8 import EX8

CATALOGUE = Catalogue((CLASSIFIER, EX1, EX2, EX3, EX4, EX5, EX6, EX7, EX8))
