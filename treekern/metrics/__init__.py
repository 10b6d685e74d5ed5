"""Scores from 0 to 1 for predicted tables, JSON and code. docs/metrics.md defines them.

``tables``, ``records`` and ``code`` each read one kind of item as a tree. ``chat`` finds it in a
model's answer, ``metric`` scores the pairs in batches, and ``scoring`` lists the metrics by name.
"""

from .functions import json_accuracy, teds, tsed

__all__ = ["json_accuracy", "teds", "tsed"]
