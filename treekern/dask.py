"""Matrices and search on a Dask cluster. They need the ``dask`` extra.

Each block of a corpus is one task's result, so a worker fetches it once and it survives a lost
worker. Every task uses one thread, as Dask already runs one task on each of a worker's threads.
"""

from __future__ import annotations

import errno
import operator
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from uuid import uuid4

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import search
from ._util.arrays import Floats, Int64s
from ._util.docstrings import fill_docstring
from ._util.extras import require
from .corpus import Corpus
from .edit.measure import as_distance, as_measure
from .engine.blocks import Block, Layout, Values, block_side
from .engine.custom import MeasureLike
from .engine.inputs import Collection
from .engine.matrix import Options, compute_block, layout_of, to_file
from .engine.measure import EngineMeasure
from .engine.run import Report
from .kernels.measures import as_kernel

dask = require("dask", "dask")
dask_array = require("dask.array", "dask")

__all__ = ["cdist", "gram", "nearest"]


@fill_docstring
def cdist(
    X: Iterable[Any],
    Y: Iterable[Any],
    measure: MeasureLike | None = None,
    *,
    chunks: int | None = None,
    dtype: DTypeLike | None = None,
) -> Any:
    """Make a lazy Dask array of the distances that ``treekern.cdist`` gives.

    Parameters
    ----------
    $X
    Y : iterable of trees
        The second collection. Passing ``X`` itself halves the work of a symmetric measure.
    $distance
    $chunks
    $dtype

    Returns
    -------
    dask.array.Array, shape (len(X), len(Y))
        No distance is computed until it is asked for, as by ``compute`` or ``to_zarr``.

    Raises
    ------
    $dask errors

    Examples
    --------
    >>> import treekern.dask
    >>> X = ["{a}", "{a{b}}", "{x{y}{z}}"]
    >>> treekern.dask.cdist(X, X, chunks=2)[0].compute()
    array([0., 1., 3.])
    """
    return _lazy(as_distance(measure), X, Y, chunks, dtype)


@fill_docstring
def gram(
    X: Iterable[Any],
    Y: Iterable[Any] | None = None,
    kernel: MeasureLike | None = None,
    *,
    chunks: int | None = None,
    dtype: DTypeLike | None = None,
) -> Any:
    """Make a lazy Dask array of the kernel values that ``treekern.gram`` gives.

    Parameters
    ----------
    $X
    Y : iterable of trees, optional
        The second collection. By default ``X`` is compared with itself.
    $kernel
    $chunks
    $dtype

    Returns
    -------
    dask.array.Array, shape (len(X), len(Y))
        No value is computed until it is asked for, as by ``compute`` or ``to_zarr``.

    Raises
    ------
    $dask errors

    Examples
    --------
    >>> import treekern.dask
    >>> treekern.dask.gram(["(A a)", "(B b)"], chunks=1).compute()
    array([[0.4, 0. ],
           [0. , 0.4]])
    """
    return _lazy(as_kernel(kernel), X, X if Y is None else Y, chunks, dtype)


@fill_docstring
def nearest(
    queries: Iterable[Any],
    X: Iterable[Any],
    k: int = 10,
    measure: MeasureLike | None = None,
    exclude_self: bool = False,
    *,
    chunks: int | None = None,
) -> tuple[Floats, Int64s]:
    """Find what ``treekern.nearest`` finds, on the current Dask scheduler. This is not lazy.

    Parameters
    ----------
    $queries
    $X
    $k
    $measure
    $exclude_self
    $chunks

    Returns
    -------
    $nearest result

    Raises
    ------
    $nearest errors

    Examples
    --------
    >>> import treekern.dask
    >>> treekern.dask.nearest(["{a{b}{c}}"], ["{a}", "{a{b}}"], k=1, chunks=1)
    (array([[1.]]), array([[1]]))
    """
    measure = as_measure(measure)
    rows, columns, side = _corpora(measure, queries, X, chunks, 16)
    if k < 1 or not (len(rows) and len(columns)) or (exclude_self and len(rows) != len(columns)):
        return search.nearest(rows, columns, k, measure, exclude_self)  # nothing to do, or an error
    shared, sign = _literal(measure), -1 if measure.greater_is_closer else 1
    column_parts = _parts(columns, side)
    row_parts = column_parts if rows is columns else _parts(rows, side)
    merged = []
    for i, part in enumerate(row_parts):
        found = [
            dask.delayed(_search)(shared, part, other, k, exclude_self and i == j, j * side)
            for j, other in enumerate(column_parts)
        ]
        while len(found) > 1:
            found = [
                dask.delayed(_merge)(found[at : at + 8], k, sign) for at in range(0, len(found), 8)
            ]
        merged += found
    values, indices = zip(*dask.compute(*merged), strict=True)
    return np.concatenate(values), np.concatenate(indices)


def store(
    address: str, X: Corpus, Y: Corpus, measure: MeasureLike, *, condensed: bool, **keywords: Any
) -> NDArray[Any]:
    """Compute on a scheduler's workers, into the resumable local file ``out``."""
    measure, options = as_measure(measure), Options(**keywords)
    side, inputs = _corpora(measure, X, Y, None)[2], measure._inputs(X, Y)._replace(upper=condensed)

    def produce(layout: Layout, blocks: list[Block], report: Report) -> Iterator[Values]:
        with _connected(address) as client:
            shared, rows = client.compute(_literal(measure)), client.compute(_parts(X, side))
            columns = rows if Y is X else client.compute(_parts(Y, side))
            ahead, running = 2 * max(2, sum(client.nthreads().values())), deque[Any]()
            for block in blocks:
                parts = rows[block[0].start // side], columns[block[1].start // side]
                same = Y is X and block[0] == block[1]
                arguments = shared, *parts, layout.kind, same, options.dtype
                running.append(client.submit(_block, *arguments, pure=False))
                if len(running) > ahead:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()

    return to_file(measure, inputs, replace(layout_of(inputs), side=side), produce, options)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """A client. Losing the cluster is an ``OSError``, as losing the disk is."""
    distributed = require("distributed", "dask")
    with distributed.Client(address, set_as_default=False) as client:
        try:
            yield client
        except Exception as error:
            lost = isinstance(error, CancelledError | distributed.KilledWorker)
            if lost or client.status != "running":
                cause = f"the cluster at {address} was lost, or its workers keep dying"
                raise OSError(errno.ECONNABORTED, cause) from error
            raise


def _corpora(
    measure: EngineMeasure, X: Iterable[Any], Y: Iterable[Any], chunks: int | None, wider: int = 1
) -> tuple[Corpus, Corpus, int]:
    rows = measure._corpus(X)
    columns = rows if Y is X else measure._corpus(Y)
    if chunks is None:  # enough blocks to share out, but each of them worth its lanes
        most = wider * min(block_side(Collection(corpus._flat)) for corpus in (rows, columns))
        chunks = min(most, max(256, -(-max(len(rows), len(columns)) // 4)))
    if operator.index(chunks) < 1:
        raise ValueError(f"chunks must be at least 1, not {chunks}")
    return rows, columns, chunks


def _literal(value: object) -> Any:
    return dask.delayed(_unwrap, pure=False)(_Wrapped(value))


class _Wrapped:
    """Keeps Dask from taking a measure apart, or calling a kernel."""

    def __init__(self, value: object) -> None:
        self.value = value


def _unwrap(wrapped: _Wrapped) -> object:
    return wrapped.value


def _parts(corpus: Corpus, side: int) -> list[Any]:
    return [_literal(corpus[at : at + side]) for at in range(0, len(corpus), side)]


def _lazy(
    measure: EngineMeasure, X: Any, Y: Any, chunks: int | None, dtype: DTypeLike | None
) -> Any:
    rows, columns, side = _corpora(measure, X, Y, chunks)
    dtype, square = Options(dtype=dtype).number_type, rows is columns
    if not (len(rows) and len(columns)):
        return dask_array.zeros((len(rows), len(columns)), dtype=dtype)
    shared, row_parts = _literal(measure), _parts(rows, side)
    column_parts = row_parts if square else _parts(columns, side)
    graph = {
        key: task for part in (shared, *row_parts, *column_parts) for key, task in part.dask.items()
    }
    name, kind = f"treekern-{uuid4().hex}", "square" if square else "rectangle"
    for i, first in enumerate(row_parts):
        for j in range(i if square else 0, len(column_parts)):
            both, inputs = (f"block-{name}", i, j), (shared.key, first.key, column_parts[j].key)
            graph[both] = (_block, *inputs, kind, square and i == j, dtype)
            graph[name, i, j] = (operator.getitem, both, 0)
            if square and i != j:
                graph[name, j, i] = (_across, both)
    sizes = [
        tuple(min(side, len(c) - at) for at in range(0, len(c), side)) for c in (rows, columns)
    ]
    return dask_array.Array(graph, name, tuple(sizes), meta=np.empty((0, 0), dtype))


def _block(
    measure: EngineMeasure,
    rows: Corpus,
    columns: Corpus,
    kind: str,
    same: bool,
    dtype: DTypeLike | None,
) -> Values:
    n, m, options = len(rows), len(columns), Options(1, dtype)
    if kind == "rectangle" or same:
        inputs, block = measure._inputs(rows, rows if same else columns), (slice(0, n), slice(0, m))
    else:  # both in one collection, in which the costs can be checked for symmetry
        both = rows + columns
        inputs, block = measure._inputs(both, both), (slice(0, n), slice(n, n + m))
    planner = measure._planner(inputs._replace(upper=kind == "condensed"))
    return compute_block(options.prepared(planner), kind, block, options)


def _across(both: Values) -> NDArray[Any]:
    return both[0].T if both[1] is None else both[1]


def _search(
    measure: EngineMeasure, queries: Corpus, items: Corpus, k: int, exclude_self: bool, first: int
) -> tuple[Floats, Int64s]:
    values, indices = search.nearest(queries, items, k, measure, exclude_self, workers=1)
    return values, indices + first


def _merge(found: list[tuple[Floats, Int64s]], k: int, sign: int) -> tuple[Floats, Int64s]:
    values, indices = (np.hstack(arrays) for arrays in zip(*found, strict=True))
    order = np.lexsort((indices, sign * values))[:, :k]
    return np.take_along_axis(values, order, 1), np.take_along_axis(indices, order, 1)
