from pathlib import Path
from typing import Any

import click
import numpy as np

from .. import pairwise
from ..kernels import Kernel
from .options import (
    Reader,
    Recipe,
    measure_options,
    output_option,
    progress_option,
    reader_options,
    workers_option,
)
from .output import check_output, destination, write_numbers

DTYPES = ("float64", "float32", *(f"{u}int{bits}" for bits in (8, 16, 32, 64) for u in ("u", "")))


@click.command()
@click.argument("rows")
@click.argument("columns", required=False)
@output_option("A .npy, .csv or .tsv file [tab-separated, on standard output].")
@click.option("--paired", is_flag=True, help="Compare line by line: one value for each pair.")
@click.option("--condensed", is_flag=True, help="Only the upper triangle, in SciPy's order.")
@click.option("--dtype", type=click.Choice(DTYPES), default="float64", metavar="TYPE",
              help="float64 (default), float32, or an integer type such as uint8.")  # fmt: skip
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
    recipe: Recipe,
    reader: Reader,
    **options: Any,
) -> None:
    """Compare every tree of a file with every other, or with those of a second file.

    --measure info fits its rule probabilities on the last file given, so `matrix train` and
    `matrix test train` use the same kernel.
    """
    suffix = check_output(output, (".npy", ".csv", ".tsv"), (rows, columns))
    if paired and columns is None:
        raise ValueError("--paired needs two files")
    if condensed and (columns is not None or recipe.name != "edit"):
        raise ValueError("--condensed needs one file and --measure edit")
    X = reader.file(rows)
    Y = X if columns in (None, rows) else reader.file(str(columns))
    if paired and len(X) != len(Y):
        raise ValueError(f"--paired: {rows} holds {len(X)} trees, but {columns} holds {len(Y)}")
    measure = recipe.build(Y)

    with destination(output) as file:
        if paired:
            values = pairwise.paired(X, Y, measure, **options)
        elif isinstance(measure, Kernel):
            values = pairwise.gram(X, Y, measure, **options)
        elif condensed:
            values = pairwise.pdist(X, measure, **options)
        else:
            values = pairwise.cdist(X, Y, measure, **options)
        if suffix == ".npy":
            np.save(file, values)
        else:
            write_numbers(file, values, "," if suffix == ".csv" else "\t")
