"""Exercise 8: anomaly detection and collaborative filtering."""

from pyoctave_ml.models.anomalies import estimateGaussian, multivariateGaussian, selectThreshold
from pyoctave_ml.models.network import computeNumericalGradient
from pyoctave_ml.models.recommender import cofiCostFunc, normalizeRatings
from pyoctave_ml.optimize.fmincg import fmincg

__all__ = [
    "cofiCostFunc",
    "computeNumericalGradient",
    "estimateGaussian",
    "fmincg",
    "multivariateGaussian",
    "normalizeRatings",
    "selectThreshold",
]
