"""The metrics by name, for a caller that also wants to know why an item scored as it did."""

from .code import Tsed
from .metric import BadTrueItem, Metric, Scores
from .records import JsonAccuracy
from .tables import Teds

__all__ = ["METRICS", "BadTrueItem", "Metric", "Scores"]

METRICS: dict[str, type[Metric]] = {"teds": Teds, "json_accuracy": JsonAccuracy, "tsed": Tsed}
