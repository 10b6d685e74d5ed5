"""The interface of the ``zss`` package, version 1.2.0."""

from .compare import Operation, distance, simple_distance
from .simple_tree import Node

__all__ = ["Node", "Operation", "distance", "simple_distance"]
