"""`python -m pyoctave_ml` is `pyoctave-ml`."""

from pyoctave_ml.cli import main

main()
