"""Donut's accuracy for JSON (Kim and others 2022)."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from ..backend import StringLabels
from .chat import json_within
from .metric import Metric, Parsed, Unusable, check_flag
from .walks import walk_record


class RecordLabel(NamedTuple):
    """A value; or else a key, ``<root>``, or ``<subtree>`` for an inner object."""

    text: str
    is_value: bool

    def __repr__(self) -> str:
        return json.dumps(self.text, ensure_ascii=False) if self.is_value else self.text


class JsonAccuracy(Metric):
    """See ``metrics.json_accuracy``."""

    def __init__(self, ordered: bool = True) -> None:
        check_flag("ordered", ordered)
        self.ordered = ordered
        self._strings = StringLabels(relative=False, ordered=bool(ordered))

    def _read(self, item: Any) -> Parsed:
        try:
            tree = Parsed(*walk_record(load_json(item) if isinstance(item, str) else item))
        except json.JSONDecodeError as error:
            raise Unusable("unparsable", f"it is not JSON: {error}") from None
        except (ValueError, TypeError, RecursionError) as error:
            raise Unusable("unparsable", str(error)) from None
        if not tree.extent:
            left_out = 'null, false, 0, "" and lists within lists'
            raise Unusable("empty", f"it has nothing to score, as Donut leaves out {left_out}")
        return tree

    def _value(self, distance: float, predicted: Parsed, true: Parsed) -> float:
        return max(0.0, 1 - distance / true.extent)

    def _readable(self, label: Any) -> RecordLabel:
        name, value = label
        return RecordLabel(value if name is None else name, is_value=name is None)


def load_json(text: str) -> Any:
    """The whole text, or else the JSON within it."""
    try:
        return json.loads(text.removeprefix("\ufeff"))
    except json.JSONDecodeError:
        return json.loads(json_within(text))
