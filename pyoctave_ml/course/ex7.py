"""Exercise 7: K-means and principal components."""

from pyoctave_ml.models.clustering import (
    computeCentroids,
    findClosestCentroids,
    kMeansInitCentroids,
    runkMeans,
)
from pyoctave_ml.models.components import pca, projectData, recoverData

__all__ = [
    "computeCentroids",
    "findClosestCentroids",
    "kMeansInitCentroids",
    "pca",
    "projectData",
    "recoverData",
    "runkMeans",
]
