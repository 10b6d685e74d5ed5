"""Puts each true item with its prediction: from one file, or from two joined by name."""

from __future__ import annotations

import json
import math
import os
import re
import sqlite3
import unicodedata
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...backend import FormatError, Record, Records, open_records

_USUAL_NAMES = ("name", "id", "filename", "file")
_SUFFIX = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,7}(\.gz)?$")
_WHOLE_FLOAT = re.compile(r"^(-?\d+)\.0$")  # as pandas writes a column of integers with a gap
_NO_PREDICTION = "(no prediction)"
_TWO_FILES = " (if the predictions and the true items are in two files, give both)"


@dataclass(frozen=True)
class Fields:
    """As the options give them, with None for one that was left out."""

    predicted: str | None
    true: str | None
    name: str | None
    by: str | None
    wrapper: str | None  # the field that holds a named item by custom, as "html" in PubTabNet


@dataclass(frozen=True)
class Pair:
    predicted: Any
    true: Any
    name: str | None
    group: str | None
    columns: dict[str, Any]  # all that the input says of it
    source: Record  # of the true item
    size: int  # in characters
    fault: str | None = None  # why the prediction's file cannot be read

    @property
    def title(self) -> str:
        return self.name or f"line {self.source.line}"

    def error(self, cause: str) -> FormatError:
        which = f"the true item {self.name!r}" if self.name else "the true item"
        return self.source.error(f"{which} cannot be used: {cause}")


class Pairs(NamedTuple):
    items: Iterator[Pair]
    share_read: Callable[[], float | None]


@contextmanager
def open_pairs(paths: Sequence[str], fields: Fields, encoding: str | None) -> Iterator[Pairs]:
    advice = _TWO_FILES if len(paths) == 1 else ""
    predicted = _Field("--predicted", fields.predicted, fields.wrapper, advice)
    true = _Field("--true", fields.true, fields.wrapper, advice)
    if len(paths) == 1:
        if os.path.isdir(paths[0]):
            raise ValueError(f"{paths[0]} is a folder; give the predictions, then the true items")
        with open_records(paths[0], [predicted.name, true.name], encoding, advice) as both:
            yield Pairs(_side_by_side(both, predicted, true, fields), both.share_read)
        return
    if paths[0] == paths[1] == "-":
        raise ValueError("standard input can be only one of the two files")
    with (
        open_records(paths[0], [predicted.name], encoding) as predictions,
        open_records(paths[1], [true.name], encoding) as truths,
        closing(_Index(drop_suffixes=any(map(os.path.isdir, paths)))) as index,
    ):
        pairs = _joined(predictions, truths, index, predicted, true, fields)
        yield Pairs(pairs, truths.share_read)


class _Field:
    """A field that some records may lack. If all do, its name is surely mistyped."""

    def __init__(
        self, option: str, given: str | None, wrapper: str | None = None, advice: str = ""
    ) -> None:
        self._advice = advice  # for when no record has had the field
        self._option, self._given, self._wrapper = option, given, wrapper
        self.name = given or option.removeprefix("--")
        self._found = False
        self._first: Record | None = None

    def of(self, record: Record) -> Any:
        if self._first is None:
            self._first = record
        if self.name not in record:
            return None
        self._found = True
        value = record[self.name]
        return None if isinstance(value, float) and math.isnan(value) else value  # as in pandas

    def required(self, record: Record) -> Any:
        if self.name not in record:
            raise self._lacking(record, "this item has no field")
        return self.of(record)

    def is_whole(self, record: Record) -> bool:
        """Whether a record of a join is the item itself, as a file in a folder is."""
        return record.name is not None and self._given is None

    def item(self, record: Record, required: bool = False) -> Any:
        if not self.is_whole(record):
            return self.required(record) if required else self.of(record)
        return record[self._wrapper] if self._wrapper and self._wrapper in record else record.value

    def check_found(self) -> None:
        if self._first is not None and not self._found:
            raise self._lacking(self._first, "no item has the field")

    def _lacking(self, record: Record, words: str) -> FormatError:
        keys = list(record.value)[:12] if isinstance(record.value, dict) else []
        known = ", ".join(repr(key[:30]) for key in keys) or "no fields"
        advice = "" if self._found else self._advice
        return record.error(f"{words} {self.name!r} for {self._option}; it has {known}{advice}")


def _sound(records: Records) -> Iterator[Record]:
    record = None
    for record in records.items:
        if record.fault:
            raise record.error(record.fault)
        yield record
    if record is None:
        raise FormatError(records.name, 1, "the file has no items")


def _label(value: Any) -> str | None:
    """The same for 7 in JSON and "7" in a table."""
    if value is None:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return unicodedata.normalize("NFC", text.strip()) or None


def _name(record: Record, field: str | None) -> str | None:
    if field is None and record.name is not None:
        return record.name
    candidates = [field] if field else _USUAL_NAMES
    keys = (key for key in candidates if key in record)
    return next((_label(record[key]) for key in keys), None)


def _side_by_side(
    records: Records, predicted: _Field, true: _Field, fields: Fields
) -> Iterator[Pair]:
    by, name = _Field("--by", fields.by), _Field("--name", fields.name)
    for record in _sound(records):
        truth = true.required(record)
        if fields.name:
            name.of(record)
        key = {} if record.name is None else {"name": record.name}
        yield Pair(
            predicted=predicted.of(record),
            true=truth,
            name=_name(record, fields.name),
            group=_label(by.of(record)) if fields.by else None,
            columns=merged(key, _columns(record), "input_"),
            source=record,
            size=record.size,
        )
    for field in (predicted, by, name):
        field.check_found()


def _columns(record: Record) -> dict[str, Any]:
    return record.value if isinstance(record.value, dict) else {"value": record.value}


def merged(kept: dict[str, Any], added: dict[str, Any], prefix: str) -> dict[str, Any]:
    """The columns of both. An added one whose name is taken gets the prefix."""
    columns = dict(kept)
    for name, value in added.items():
        if name in kept:
            while name in columns or name in added:
                name = prefix + name
        columns[name] = value
    return columns


class _Index:
    """The predictions by name, in a temporary database, and the names of the true items so far."""

    def __init__(self, drop_suffixes: bool) -> None:
        self._drop_suffixes = drop_suffixes
        self._database = sqlite3.connect("")
        for table in ("predicted", "truth"):
            self._database.execute(f"CREATE TABLE {table} (key BLOB PRIMARY KEY, place, record)")

    def close(self) -> None:
        self._database.close()

    def _key(self, name: str) -> bytes:
        name = unicodedata.normalize("NFC", name)  # macOS decomposes the names of files
        name = _SUFFIX.sub("", name) if self._drop_suffixes else name
        return _WHOLE_FLOAT.sub(r"\1", name).encode(errors="surrogatepass")

    def add(self, table: str, name: str, record: Record) -> None:
        key, place = self._key(name), json.dumps(f"{record.path}, line {record.line}")
        stored = json.dumps(vars(record)) if table == "predicted" else None
        try:
            self._database.execute(f"INSERT INTO {table} VALUES (?, ?, ?)", (key, place, stored))
        except sqlite3.IntegrityError:
            found = self._database.execute(f"SELECT place FROM {table} WHERE key = ?", (key,))
            first = json.loads(found.fetchone()[0])
            raise record.error(f"{name!r} has the same name as the item in {first}") from None
        except sqlite3.OperationalError as error:
            raise OSError(f"cannot keep the predictions in a temporary file: {error}") from None

    def prediction(self, name: str) -> Record | None:
        query = "SELECT record FROM predicted WHERE key = ?"
        found = self._database.execute(query, (self._key(name),)).fetchone()
        return Record(**json.loads(found[0])) if found else None

    def unused(self) -> tuple[int, str]:
        """How many predictions have no true item, and the name of one."""
        query = "SELECT COUNT(*), MIN(key) FROM predicted WHERE key NOT IN (SELECT key FROM truth)"
        count, key = self._database.execute(query).fetchone()
        return count, (key or b"").decode(errors="surrogatepass")


def _required_name(record: Record, field: str | None) -> str:
    if name := record.name or _name(record, field):
        return name
    if record.fault:
        raise record.error(record.fault)
    if field:
        _Field("--name", field).required(record)
    raise record.error("this item has no name to join the files by; give its field with --name")


def _store(predictions: Records, index: _Index, predicted: _Field, field: str | None) -> None:
    """A line that is broken or has no name is left out, and so its item counts as missing."""
    stored, skipped, first = 0, 0, None
    for record in predictions.items:
        try:
            name = _required_name(record, field)
        except FormatError as error:
            skipped, first = skipped + 1, first or error
            continue
        index.add("predicted", name, record)
        predicted.item(record)
        stored += 1
    if first and not stored:
        raise first
    if first:
        warnings.warn(f"left out {skipped:,} line(s) of predictions; {first}", stacklevel=1)
    predicted.check_found()


def _joined(
    predictions: Records,
    truths: Records,
    index: _Index,
    predicted: _Field,
    true: _Field,
    fields: Fields,
) -> Iterator[Pair]:
    _store(predictions, index, predicted, fields.name)
    by, matched, name = _Field("--by", fields.by), False, ""
    ungrouped = 0
    for record in _sound(truths):
        name = _required_name(record, fields.name)
        index.add("truth", name, record)
        found = index.prediction(name)
        matched |= found is not None
        truth = true.item(record, required=True)
        prediction = None if found is None else predicted.item(found)
        columns = {"name": name} if record.name is not None else {}
        columns = merged(columns, _side_columns(record, true, truth), "true_")
        if found is not None:
            others = _side_columns(found, predicted, prediction)
            columns = merged(columns, _without_name(others, columns, name), "predicted_")
        grouped = record if found is None or by.name in record else found
        group = _label(by.of(grouped)) if fields.by else None
        if fields.by and found is None and by.name not in record:
            group, ungrouped = _NO_PREDICTION, ungrouped + 1
        yield Pair(
            predicted=prediction,
            true=truth,
            name=name,
            group=group,
            columns=columns,
            source=record,
            size=record.size + (0 if found is None else found.size),
            fault=None if found is None else found.fault,
        )
    count, example = index.unused()
    if not matched:
        have = f"such names as {example!r}" if count else "no items"
        raise ValueError(
            f"no name is on both sides: {predictions.name} has {have}, "
            f"and {truths.name} such names as {name!r}"
        )
    if count:
        note = f"left out {count:,} prediction(s) with no true item, such as {example!r}"
        warnings.warn(note, stacklevel=1)
    by.check_found()
    if ungrouped:
        note = (
            f"{ungrouped:,} item(s) have no prediction to give their {by.name!r}, so their zeros "
            f"count under {_NO_PREDICTION} and not in their own groups' means"
        )
        warnings.warn(note, stacklevel=1)


def _side_columns(record: Record, field: _Field, item: Any) -> dict[str, Any]:
    is_bare = field.is_whole(record) and item is record.value
    return {field.name: item} if is_bare else _columns(record)


def _without_name(added: dict[str, Any], kept: dict[str, Any], name: str) -> dict[str, Any]:
    """The column that joins the two files is written once."""
    return {k: v for k, v in added.items() if k not in kept or _label(v) != name}
