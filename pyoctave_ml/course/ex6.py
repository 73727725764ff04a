"""Exercise 6: kernels and features for support vector machines."""

from pyoctave_ml.models.features import emailFeatures
from pyoctave_ml.models.kernels import gaussianKernel, linearKernel

__all__ = ["emailFeatures", "gaussianKernel", "linearKernel"]
