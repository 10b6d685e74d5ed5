"""Similarities between labels, for the smoothed partial tree kernel, as a sparse table."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .._util.arrays import Floats, Int32s, Int64s
from .._util.components import number_components
from ..engine.inputs import Labels
from ..engine.measure import Vectorized
from ..tree.flat import starts

_CHUNK = 1 << 22  # label pairs asked about at once


class Similar(NamedTuple):
    starts: Int64s  # per label: its first entry below; then the end
    labels: Int32s
    values: Floats
    components: Int32s  # per label: the least that a chain of similar ones joins it to


def similar_labels(job: Labels, similarity: Any, threshold: float, selves: bool) -> Similar:
    """Only the pairs that can meet are asked about. With ``selves``, each item meets itself too."""
    vocabulary, n = tuple(job.vocabulary), len(job.vocabulary)
    meetings = [(job.row_labels, job.column_labels)]
    square = np.array_equal(*meetings[0])
    kept = {} if job.kept is None else job.kept
    if selves and not square:
        meetings += [(own, own) for own in job.labels_by_item(columns="scales" not in kept)]
    if isinstance(similarity, Mapping):
        known = kept.get("vectors", np.empty((0, 0)))  # in an index, those of its own labels
        units = _unit_vectors(similarity, vocabulary, known)
        kept.setdefault("vectors", units)
        ask: Any = partial(_cosines, units)
    else:
        ask = partial(_call, similarity, vocabulary)
    keys, values = [np.empty(0, np.int64)], [np.empty(0)]
    for first, second in meetings:
        step = max(1, _CHUNK // max(1, len(second)))
        for start in range(0, len(first) if len(second) else 0, step):
            block = ask(first[start : start + step], second)
            i, j = np.nonzero((block >= threshold) & (block > 0))
            a, b = first[start + i].astype(np.int64), second[j].astype(np.int64)
            keys += [a * n + b, b * n + a]  # a kernel may take either tree as the row
            values += [block[i, j]] * 2
    every, value = np.concatenate(keys), np.concatenate(values)
    pairs, firsts, inverse = np.unique(every, return_index=True, return_inverse=True)
    differ = ~np.isclose(value, value[firsts][inverse], rtol=1e-6, atol=0)
    if square and not isinstance(similarity, Mapping):
        differ |= np.bincount(inverse)[inverse] < 2
    if differ.any():
        x, y = (vocabulary[label] for label in divmod(int(every[differ.argmax()]), n))
        raise ValueError(f"a similarity must be symmetric, unlike that of {x!r} and {y!r}")
    entries = starts(np.bincount(pairs // max(1, n), minlength=n))
    labels = (pairs % max(1, n)).astype(np.int32)
    return Similar(entries, labels, value[firsts], number_components(entries, labels))


def _call(
    similarity: Any, vocabulary: tuple[Hashable, ...], first: Int32s, second: Int32s
) -> Floats:
    a, b = ([vocabulary[label] for label in ids.tolist()] for ids in (first, second))
    if isinstance(similarity, Vectorized):
        values = np.asarray(similarity.function(a, b), np.float64)
    else:
        values = np.array([[similarity(x, y) for y in b] for x in a], np.float64)
    if values.shape != (len(a), len(b)):
        raise ValueError(f"expected {len(a)} by {len(b)} similarities, not {values.shape}")
    if not np.isfinite(values).all():
        i, j = np.argwhere(~np.isfinite(values))[0]
        raise ValueError(f"the similarity of {a[i]!r} and {b[j]!r} is not a finite number")
    return values


def _unit_vectors(
    vectors: Mapping[Any, Any], vocabulary: tuple[Hashable, ...], first: Floats
) -> Floats:
    """``first`` already holds the first few. A label without a vector gets zeros."""
    known = [k for k in range(len(first), len(vocabulary)) if vocabulary[k] in vectors]
    given = [np.asarray(vectors[vocabulary[k]], np.float64) for k in known]
    length = first.shape[1] or (given[0].size if given else 0)
    if any(v.shape != (length,) or not np.isfinite(v).all() for v in given):
        raise ValueError("the labels' vectors must be finite, and all of one length")
    units = np.zeros((len(vocabulary), length))
    units[: len(first), : first.shape[1]] = first
    for k, vector in zip(known, given, strict=True):
        units[k] = vector / (np.linalg.norm(vector) or 1)
    return units


def _cosines(units: Floats, first: Int32s, second: Int32s) -> Floats:
    return np.where(first[:, None] == second, 1.0, np.minimum(units[first] @ units[second].T, 1))
