"""Exercise 8: anomaly detection and collaborative filtering."""

from pyoctave_ml.models.anomalies import estimateGaussian, multivariateGaussian, selectThreshold
from pyoctave_ml.models.recommender import cofiCostFunc, normalizeRatings

__all__ = [
    "cofiCostFunc",
    "estimateGaussian",
    "multivariateGaussian",
    "normalizeRatings",
    "selectThreshold",
]
