"""The interface of the ``zss`` package, version 1.2.0."""

from .compare import AnnotatedTree, Operation, distance, simple_distance
from .simple_tree import Node

__all__ = ["AnnotatedTree", "Node", "Operation", "distance", "simple_distance"]
