"""Clustering on a matrix of distances, and its score against true groups."""

from .medoids import Clustering, f_measure, kmedoids

__all__ = ["Clustering", "f_measure", "kmedoids"]
