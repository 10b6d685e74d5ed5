"""Fills an array with a measure's values: dense, condensed or paired."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._core.arrays import Int64s
from .._core.memory import allocate
from .._core.sinks import ArraySink
from .._core.tiles import Shape
from .cpu import check_workers
from .plan import AsymmetricError, Plan, Pool, Routine
from .run import Progress, run

if TYPE_CHECKING:
    from ..measure import Distance, Measure

Result = TypeVar("Result")


@dataclass(frozen=True)
class Options:
    """The keywords that every matrix function takes."""

    workers: int | None = None
    dtype: DTypeLike | None = None
    out: NDArray[Any] | None = None
    progress: Progress = False

    def __post_init__(self) -> None:
        check_workers(self.workers)

    def array(self, *shape: int) -> NDArray[Any]:
        out = self.out
        if out is None:
            dtype = _supported(np.dtype(np.float64 if self.dtype is None else self.dtype))
            way_out = "use a narrower dtype, or search with nearest or within"
            return allocate(shape, dtype, f"a {dtype} result of shape {shape}", way_out)
        if not isinstance(out, np.ndarray):
            raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
        if out.shape != shape:
            raise ValueError(f"out has the shape {out.shape}, and the result has {shape}")
        if self.dtype is not None and np.dtype(self.dtype) != out.dtype:
            raise ValueError(f"out holds {out.dtype}, but dtype is {np.dtype(self.dtype)}")
        if not (out.flags.writeable and out.flags.c_contiguous and out.flags.aligned):
            raise ValueError("out must be writeable, C-contiguous and aligned")
        _supported(out.dtype)
        return out

    def ready(self, routine: Routine) -> Routine:
        routine.prepare(self.run_unkept)
        return routine

    def run_unkept(self, plan: Plan) -> None:
        """Run a paired plan whose workers keep the results themselves."""
        run(plan, paired_sink(plan, np.empty(plan.n_pairs)), self.workers)


_DEFAULTS = Options()


def _supported(dtype: np.dtype[Any]) -> np.dtype[Any]:
    if not (dtype.isnative and (dtype.kind in "iu" or dtype.char in "fd")):
        raise ValueError(f"dtype must be float64, float32 or an integer type, not {dtype}")
    return dtype


def dense(measure: Measure, pool: Pool, options: Options = _DEFAULTS) -> NDArray[Any]:
    out = options.array(len(pool.rows), len(pool.columns))
    return fill_dense(options.ready(measure._routine(pool)), pool.rows, pool.columns, out, options)


def fill_dense(
    routine: Routine, rows: Int64s, columns: Int64s, out: NDArray[Any], options: Options
) -> NDArray[Any]:
    def fill(shape: Shape) -> NDArray[Any]:
        if shape == Shape.TRIANGLE:
            return fill_triangle(routine, rows, out, options)
        plan = routine.plan(rows, columns, shape)
        row_step, column_step = (1, len(columns)) if plan.transposed else (len(columns), 1)
        sink = ArraySink(out, plan.row_order * row_step, plan.column_order * column_step)
        run(plan, sink, options.workers, options.progress)
        return out

    return by_symmetry(rows is columns, fill)


def by_symmetry(square: bool, job: Callable[[Shape], Result]) -> Result:
    """Run a square job as a triangle, unless its costs turn out to be asymmetric."""
    if square:
        with suppress(AsymmetricError):
            return job(Shape.TRIANGLE)
    return job(Shape.RECTANGLE)


def condensed(measure: Measure, pool: Pool, options: Options = _DEFAULTS) -> NDArray[Any]:
    n = len(pool.rows)
    out = options.array(n * (n - 1) // 2)
    return fill_triangle(options.ready(measure._routine(pool)), pool.rows, out, options)


def fill_triangle(
    routine: Routine, items: Int64s, out: NDArray[Any], options: Options
) -> NDArray[Any]:
    plan = routine.plan(items, items, Shape.TRIANGLE)
    sink = ArraySink(out, plan.row_order, plan.column_order, len(items))
    run(plan, sink, options.workers, options.progress)
    return out


def pairs(measure: Measure, pool: Pool, options: Options = _DEFAULTS) -> NDArray[Any]:
    out = options.array(len(pool.rows))
    plan = options.ready(measure._routine(pool)).plan(pool.rows, pool.columns, Shape.PAIRED)
    run(plan, paired_sink(plan, out), options.workers, options.progress)
    return out


def paired_sink(plan: Plan, out: NDArray[Any]) -> ArraySink:
    return ArraySink(out, plan.row_order, plan.column_order)


def one_pair(measure: Distance, pool: Pool, cutoff: float, options: Options) -> float:
    """The distance; or, if that is above the cutoff, any value that is."""
    plan, out = measure._routine(pool).plan_pairs(pool.rows, pool.columns, cutoff)[0], np.empty(1)
    run(plan, paired_sink(plan, out), options.workers)
    return float(out[0])
