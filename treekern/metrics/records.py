"""Donut's accuracy for JSON (Kim and others 2022)."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from ..backend import StringLabels
from .fences import fenced
from .metric import Metric, Parsed, Unusable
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
        self.ordered = ordered
        self._strings = StringLabels(relative=False, ordered=bool(ordered))

    def _read(self, item: Any) -> Parsed:
        try:
            tree = Parsed(*walk_record(_loaded(item) if isinstance(item, str) else item))
        except json.JSONDecodeError as error:
            raise Unusable("unparsable", f"it is not JSON: {error}") from None
        except (ValueError, TypeError, RecursionError) as error:
            raise Unusable("unparsable", str(error)) from None
        if not tree.extent:
            raise Unusable("empty", 'it holds no value, as null, false, 0 and "" are left out')
        return tree

    def _value(self, distance: float, predicted: int, true: int) -> float:
        return max(0.0, 1 - distance / true)

    def _readable(self, label: Any) -> RecordLabel:
        name, value = label
        return RecordLabel(value if name is None else name, is_value=name is None)


def _loaded(text: str) -> Any:
    try:
        return json.loads(text.removeprefix("\ufeff"))
    except json.JSONDecodeError:
        if (inside := fenced(text)) is None:
            raise
        return json.loads(inside)
