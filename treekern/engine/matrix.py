"""Fills an array or a file with a measure's values: dense, condensed or paired."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._util.arrays import Int64s
from .._util.memory import allocate
from .._util.version import VERSION
from ..corpus import Corpus
from ..tree.items import Items
from .blocks import Block, Export, Layout, Values, block_side
from .inputs import Collection, Inputs
from .measure import EngineMeasure
from .plan import AsymmetricError, Planner
from .run import Progress, Report, continued, reporter, run
from .sinks import ArraySink
from .small import score_all
from .threads import check_workers
from .tiles import Shape, Sink

Result = TypeVar("Result")
Out: TypeAlias = NDArray[Any] | str | os.PathLike[str] | None


@dataclass(frozen=True)
class Options:
    """The keywords that every matrix function takes."""

    workers: int | None = None
    dtype: DTypeLike | None = None
    out: Out = None
    progress: Progress = False
    resume_key: str | None = None
    export: Export | None = None

    def __post_init__(self) -> None:
        check_workers(self.workers)

    @property
    def number_type(self) -> np.dtype[Any]:
        return _supported(np.dtype(np.float64 if self.dtype is None else self.dtype))

    def array(self, *shape: int) -> NDArray[Any]:
        out = self.out
        if out is None:
            dtype = self.number_type
            way_out = "write it to a .npy file, use a narrower dtype, or search instead"
            return allocate(shape, dtype, f"a {dtype} result of shape {shape}", way_out)
        if not isinstance(out, np.ndarray):
            raise TypeError(f"out must be a NumPy array or a path, not {type(out).__name__}")
        if out.shape != shape:
            raise ValueError(f"out has the shape {out.shape}, and the result has {shape}")
        if self.dtype is not None and np.dtype(self.dtype) != out.dtype:
            raise ValueError(f"out holds {out.dtype}, but dtype is {np.dtype(self.dtype)}")
        if not (out.flags.writeable and out.flags.c_contiguous and out.flags.aligned):
            raise ValueError("out must be writeable, C-contiguous and aligned")
        _supported(out.dtype)
        return out

    def report_done(self, n_pairs: int) -> None:
        """For a job that was over before there was any progress to show."""
        if self.progress:
            with reporter(self.progress) as report:
                report(n_pairs, n_pairs)

    def prepared(self, planner: Planner) -> Planner:
        planner.prepare(lambda plan: run(plan, Sink(), self.workers))
        return planner


def _supported(dtype: np.dtype[Any]) -> np.dtype[Any]:
    if not (dtype.isnative and (dtype.kind in "iu" or dtype.char in "fd")):
        raise ValueError(f"dtype must be float64, float32 or an integer type, not {dtype}")
    return dtype


def layout_of(inputs: Inputs) -> Layout:
    n, m = len(inputs.rows), len(inputs.columns)
    if inputs.paired or inputs.upper:
        return Layout("paired" if inputs.paired else "condensed", n, m, 0)
    return Layout("square" if inputs.square else "rectangle", n, m, 0)


def matrix(
    measure: EngineMeasure,
    rows: Corpus,
    columns: Corpus | Collection,
    options: Options,
    *,
    paired: bool = False,
    condensed: bool = False,
) -> NDArray[Any]:
    """The one way in for a measure's matrices, of any size."""
    n, m = len(rows), len(columns)
    if paired and n != m:
        raise ValueError(f"pairing needs collections of one length, not {n} and {m}")
    if not isinstance(options.out, str | os.PathLike):
        first, flat = (
            Items(rows._flat),
            columns._flat if isinstance(columns, Corpus) else columns.flat,
        )
        second = first if flat is rows._flat else Items(flat)
        if (values := score_all(measure, first, second, paired, condensed)) is not None:
            return _deliver(values if paired or condensed else values.reshape(n, m), options)
    inputs = measure._inputs(rows, columns, paired=paired)._replace(upper=condensed)
    return compute(measure, inputs, lambda: options.prepared(measure._planner(inputs)), options)


def _deliver(values: NDArray[Any], options: Options) -> NDArray[Any]:
    """A small job's result, as the options want it."""
    if options.out is not None or options.dtype is not None:
        out, places = options.array(*values.shape), np.arange(values.size)
        ArraySink(out, places, places).fill(values.reshape(-1))
        values = out
    options.report_done(values.size)
    return values


def compute(
    measure: EngineMeasure,
    inputs: Inputs,
    make_planner: Callable[[], Planner],
    options: Options,
    details: object = None,
) -> NDArray[Any]:
    """``details`` is whatever else, beside the measure and the inputs, decides the result."""
    layout = layout_of(inputs)
    if isinstance(options.out, str | os.PathLike):
        planner = cache(make_planner)  # after the checks on the file, which are quick

        def produce(layout: Layout, blocks: list[Block], report: Report) -> Iterator[Values]:
            own = Options(options.workers, options.dtype, progress=report)
            return (compute_block(planner(), layout.kind, block, own) for block in blocks)

        layout = replace(layout, side=block_side(inputs.rows, inputs.columns))
        return to_file(measure, inputs, layout, produce, options, details)

    out, rows, columns = options.array(*layout.shape), np.arange(layout.n), np.arange(layout.m)
    fill = partial(_fill, make_planner(), rows, columns, out, options)
    if layout.kind in ("paired", "condensed"):
        return fill(Shape.PAIRED if inputs.paired else Shape.TRIANGLE)
    return by_symmetry(inputs.square, fill)


def to_file(
    measure: EngineMeasure,
    inputs: Inputs,
    layout: Layout,
    produce: Callable[[Layout, list[Block], Report], Iterator[Values]],
    options: Options,
    details: object = None,
) -> NDArray[Any]:
    from .disk import stream
    from .fingerprint import fingerprint

    dtype = options.number_type
    rounding = measure._rounding() if dtype.kind == "f" else None
    trees = [(tuple(side.flat.vocabulary), *side.flat[1:]) for side in inputs[:2]]
    parts = measure, details, trees, layout, dtype.str, rounding, VERSION
    job, out = fingerprint(parts, options.resume_key), os.fspath(options.out)  # type: ignore[arg-type]
    return stream(
        out, layout, dtype, job, partial(produce, layout), options.progress, options.export
    )


def compute_block(planner: Planner, kind: str, block: Block, options: Options) -> Values:
    rows, columns = (np.arange(part.start, part.stop) for part in block)
    if kind == "paired":
        return _fill(planner, rows, columns, options.array(len(rows)), options, Shape.PAIRED), None
    out = options.array(len(rows), len(columns))
    fill = partial(_fill, planner, rows, columns, out, options)
    diagonal = block[0] == block[1]
    if kind != "rectangle":
        try:
            return fill(Shape.TRIANGLE if diagonal else Shape.RECTANGLE, symmetric=True), None
        except AsymmetricError:
            if kind == "condensed":
                raise
    fill(Shape.RECTANGLE)
    if kind == "rectangle" or diagonal:
        return out, None
    across = options.array(len(columns), len(rows))
    return out, _fill(planner, columns, rows, across, options, Shape.RECTANGLE)


def _fill(
    planner: Planner,
    rows: Int64s,
    columns: Int64s,
    out: NDArray[Any],
    options: Options,
    shape: Shape,
    symmetric: bool = False,
) -> NDArray[Any]:
    if shape != Shape.RECTANGLE:
        plan = planner.plan(rows, columns, shape, symmetric)
        sink = ArraySink(out, plan.row_order, plan.column_order, len(rows))
        run(plan, sink, options.workers, options.progress)
        return out
    done, total = 0, len(rows) * len(columns)
    with reporter(options.progress) as report:
        for part in planner.split(rows, columns):
            plan = planner.plan(rows, columns[part], shape, symmetric)
            if plan.transposed:
                sink = ArraySink(out, part[plan.row_order], plan.column_order * len(columns))
            else:
                sink = ArraySink(out, plan.row_order * len(columns), part[plan.column_order])
            done += run(plan, sink, options.workers, continued(report, done, total))
    return out


def by_symmetry(square: bool, job: Callable[[Shape], Result]) -> Result:
    """Run a square job as a triangle, unless its costs turn out to be asymmetric."""
    if square:
        with suppress(AsymmetricError):
            return job(Shape.TRIANGLE)
    return job(Shape.RECTANGLE)
