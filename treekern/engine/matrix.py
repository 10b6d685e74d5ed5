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

from .._core.arrays import Int64s
from .._core.edit_tiles import MappingWorker
from .._core.memory import allocate
from .._core.sinks import ArraySink
from .._core.tiles import Shape
from .blocks import Block, Export, Layout, Values, block_side
from .cpu import check_workers, instruction_set
from .edit import EditRoutine
from .inputs import Inputs
from .plan import AsymmetricError, Plan, Routine
from .run import Progress, Report, continued, reporter, run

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

    def ready(self, routine: Routine) -> Routine:
        routine.prepare(self.run_unkept)
        return routine

    def run_unkept(self, plan: Plan) -> None:
        """Run a paired plan whose workers keep the results themselves."""
        run(plan, _paired_sink(plan, np.empty(plan.n_pairs)), self.workers)


def _supported(dtype: np.dtype[Any]) -> np.dtype[Any]:
    if not (dtype.isnative and (dtype.kind in "iu" or dtype.char in "fd")):
        raise ValueError(f"dtype must be float64, float32 or an integer type, not {dtype}")
    return dtype


def layout_of(inputs: Inputs, condensed: bool = False) -> Layout:
    n, m = len(inputs.rows), len(inputs.columns)
    if inputs.paired or condensed:
        return Layout("paired" if inputs.paired else "condensed", n, m, 0)
    return Layout("square" if inputs.square else "rectangle", n, m, 0)


def compute(
    what: object,
    inputs: Inputs,
    make_routine: Callable[[], Routine],
    options: Options,
    condensed: bool = False,
) -> NDArray[Any]:
    """``what`` is the measure, with whatever else beside the inputs decides the result."""
    layout = layout_of(inputs, condensed)
    if isinstance(options.out, str | os.PathLike):
        routine = cache(make_routine)  # after the checks on the file, which are quick

        def produce(layout: Layout, blocks: list[Block], report: Report) -> Iterator[Values]:
            own = Options(options.workers, options.dtype, progress=report)
            return (compute_block(routine(), layout.kind, block, own) for block in blocks)

        return to_file(
            what,
            inputs,
            replace(layout, side=block_side(inputs.rows, inputs.columns)),
            produce,
            options,
        )

    out, rows, columns = options.array(*layout.shape), np.arange(layout.n), np.arange(layout.m)
    fill = partial(_fill, make_routine(), rows, columns, out, options)
    if layout.kind in ("paired", "condensed"):
        return fill(Shape.PAIRED if inputs.paired else Shape.TRIANGLE)
    return by_symmetry(inputs.square, fill)


def to_file(
    what: object,
    inputs: Inputs,
    layout: Layout,
    produce: Callable[[Layout, list[Block], Report], Iterator[Values]],
    options: Options,
) -> NDArray[Any]:
    from .. import __version__
    from .disk import stream
    from .fingerprint import fingerprint

    dtype = options.number_type
    path = instruction_set() if dtype.kind == "f" else None  # which decides floats' last bits
    trees = [(tuple(side.flat.vocabulary), *side.flat[1:]) for side in inputs[:2]]
    job = fingerprint((what, trees, layout, dtype.str, path, __version__), options.resume_key)
    out = os.fspath(options.out)  # type: ignore[arg-type]
    return stream(
        out, layout, dtype, job, partial(produce, layout), options.progress, options.export
    )


def compute_block(routine: Routine, kind: str, block: Block, options: Options) -> Values:
    rows, columns = (np.arange(part.start, part.stop) for part in block)
    if kind == "paired":
        return _fill(routine, rows, columns, options.array(len(rows)), options, Shape.PAIRED), None
    out = options.array(len(rows), len(columns))
    fill = partial(_fill, routine, rows, columns, out, options)
    diagonal = block[0] == block[1]
    if kind != "rectangle":
        try:
            return fill(Shape.TRIANGLE if diagonal else Shape.RECTANGLE, mirrored=True), None
        except AsymmetricError:
            if kind == "condensed":
                raise
    fill(Shape.RECTANGLE)
    if kind == "rectangle" or diagonal:
        return out, None
    mirror = options.array(len(columns), len(rows))
    return out, _fill(routine, columns, rows, mirror, options, Shape.RECTANGLE)


def _fill(
    routine: Routine,
    rows: Int64s,
    columns: Int64s,
    out: NDArray[Any],
    options: Options,
    shape: Shape,
    mirrored: bool = False,
) -> NDArray[Any]:
    if shape != Shape.RECTANGLE:
        plan = routine.plan(rows, columns, shape, mirrored)
        sink = ArraySink(out, plan.row_order, plan.column_order, len(rows))
        run(plan, sink, options.workers, options.progress)
        return out
    done, total = 0, len(rows) * len(columns)
    with reporter(options.progress) as report:
        for part in routine.split(rows, columns):
            plan = routine.plan(rows, columns[part], shape, mirrored)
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


def _paired_sink(plan: Plan, out: NDArray[Any]) -> ArraySink:
    return ArraySink(out, plan.row_order, plan.column_order)


def one_pair(routine: EditRoutine, cutoff: float, options: Options) -> float:
    """The distance; or, if that is above the cutoff, any value that is."""
    routine.cutoff = cutoff
    plan, out = routine.plan_pairs(np.arange(1), np.arange(1))[0], np.empty(1)
    run(plan, _paired_sink(plan, out), options.workers)
    return float(out[0])


def map_nodes(
    routine: EditRoutine, textbook: bool = False
) -> tuple[list[int], list[float], list[float]]:
    """For one pair, in postorder: each old node's partner or -1, its cost, and each new node's.

    ``textbook`` breaks ties as plain Zhang-Shasha does, and not in favour of keeping nodes.
    """
    plan, job = routine.plan_pairs(np.arange(1), np.arange(1))
    n, m = routine.rows.sizes[0], routine.columns.sizes[0]
    partners, old, new = np.empty(n, np.int32), np.empty(n), np.empty(m)
    worker = partial(MappingWorker, job, partners, old, new, textbook)
    Options().run_unkept(replace(plan, new_worker=worker))
    return partners.tolist(), (old / job.costs.unit).tolist(), (new / job.costs.unit).tolist()
