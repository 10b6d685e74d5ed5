from functools import partial
from pathlib import Path
from typing import Any

import click
from numpy.typing import NDArray

from .._util.atomic import atomic_file
from .._util.gaps import check_aligned
from ..backend import compared_trees, compute_matrix
from .items import choose_measure, load_items
from .options import (
    DISTANCES,
    MeasureChoice,
    by_option,
    case_option,
    column_option,
    header_option,
    measure_options,
    output_option,
    progress_option,
    reader_options,
    workers_option,
)
from .output import check_output, destination, write_numbers
from .patterns import as_patterns
from .reader import Reader

_MOST_IN_MEMORY = 1 << 24  # values
DTYPES = ("float64", "float32", *(f"{u}int{bits}" for bits in (8, 16, 32, 64) for u in ("u", "")))


@click.command()
@click.argument("rows")
@click.argument("columns", required=False)
@output_option("A .npy, .csv or .tsv file [tab-separated, on standard output].")
@click.option("--paired", is_flag=True, help="Compare line by line: one value for each pair.")
@click.option("--condensed", is_flag=True, help="Only the upper triangle, in SciPy's order.")
@click.option("--dtype", type=click.Choice(DTYPES), default="float64", metavar="TYPE",
              help="float64 (default), float32, or an integer type such as uint8.")  # fmt: skip
@click.option("--scheduler", metavar="ADDRESS", help="Compute on this Dask scheduler's workers.")
@by_option
@case_option
@column_option
@header_option
@measure_options
@reader_options
@workers_option
@progress_option
def matrix(
    rows: str,
    columns: str | None,
    output: Path | None,
    paired: bool,
    condensed: bool,
    scheduler: str | None,
    by: str | None,
    case: str | None,
    column: str | None,
    header: bool,
    measure_choice: MeasureChoice,
    reader: Reader,
    **options: Any,
) -> None:
    """Compare every tree of a file with every other, or with those of a second file.

    --measure info fits its rule probabilities on the last file given, so `matrix train` and
    `matrix test train` use the same kernel.

    Japanese sentences are compared by meaning, with weights from the last file too.

    With -o, the result streams to disk, and the same command resumes a broken run.
    """
    suffix = check_output(output, (".npy", ".csv", ".tsv"), (rows, columns))
    if paired and columns is None:
        raise ValueError("--paired needs two files")
    if condensed and (columns is not None or measure_choice.name not in DISTANCES):
        raise ValueError("--condensed needs one file and --measure edit or unordered")
    if scheduler and (paired or output is None):
        raise ValueError("--scheduler needs -o, and does not go with --paired")
    paths = [rows] if columns is None else [rows, columns]
    loaded = load_items(
        paths, reader, prefer_trees=not (by or case), keep_blank=True, column=column, header=header
    )
    measure = choose_measure(measure_choice, case, loaded[-1], by, loaded[0])
    X = compared_trees(measure, loaded[0].values)
    Y = X if loaded[-1] is loaded[0] else compared_trees(measure, loaded[-1].values)
    if measure_choice.name == "pattern":
        X = as_patterns(X, loaded[-1])
    if paired and len(X) != len(Y):
        raise ValueError(
            f"--paired: {rows} holds {len(X)} trees, but {columns} holds {len(Y)}; "
            "a blank line is skipped, so write (()) for a failed Penn parse"
        )
    if paired:
        check_aligned(loaded[0].gaps, loaded[1].gaps)
    if condensed and measure.symmetric is False:
        raise ValueError("--condensed needs symmetric costs: make --delete and --insert equal")

    compute = partial(compute_matrix, measure, X, Y, paired=paired, condensed=condensed)
    separator = "," if suffix == ".csv" else "\t"
    large = scheduler or len(X) * (1 if paired else len(Y)) // (1 + condensed) > _MOST_IN_MEMORY
    if output is None or not (large or suffix == ".npy"):
        with destination(output) as file:
            write_numbers(file, compute(**options), separator)
        return

    def write_text(values: NDArray[Any]) -> None:
        with atomic_file(output, locked=True) as file:
            write_numbers(file, values, separator)

    options |= {"out": output, "export": None if suffix == ".npy" else write_text}
    if scheduler:
        from ..dask import store

        store(scheduler, X, Y, measure, condensed=condensed, **options)
    else:
        compute(**options)
