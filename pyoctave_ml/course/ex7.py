"""Exercise 7: K-means and principal components."""

from pyoctave_ml.models.clustering import (
    computeCentroids,
    findClosestCentroids,
    kMeansInitCentroids,
    runkMeans,
)
from pyoctave_ml.models.components import pca, projectData, recoverData
from pyoctave_ml.models.features import featureNormalize

__all__ = [
    "computeCentroids",
    "featureNormalize",
    "findClosestCentroids",
    "kMeansInitCentroids",
    "pca",
    "projectData",
    "recoverData",
    "runkMeans",
]
