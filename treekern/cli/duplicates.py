from pathlib import Path
from typing import Any

import click

from ..pairwise import as_distance
from ..search import within
from .items import choose_measure, item_options, load_items
from .options import (
    Reader,
    Recipe,
    case_option,
    column_option,
    edit_options,
    header_option,
    output_option,
    progress_option,
    workers_option,
)
from .output import RECORD_SUFFIXES, check_output, write_records


@click.command()
@click.argument("file")
@click.argument("other", required=False)
@click.option("-r", "--radius", default=0.0, metavar="X", help="The greatest distance [0].")
@output_option("A .csv, .tsv or .json file [tab-separated, on standard output].")
@case_option
@column_option
@header_option
@edit_options
@item_options
@workers_option
@progress_option
def duplicates(
    file: str,
    other: str | None,
    radius: float,
    output: Path | None,
    case: str | None,
    column: str | None,
    header: bool,
    recipe: Recipe,
    reader: Reader,
    **options: Any,
) -> None:
    """List the pairs within a radius: inside FILE, or between FILE and OTHER.

    Japanese sentences are compared by case A unless --case is given.
    """
    check_output(output, RECORD_SUFFIXES, (file, other))
    first = load_items(file, reader, column=column, header=header)
    second = (
        load_items(other, reader, second=True, column=column, header=header) if other else first
    )
    if first.japanese != second.japanese:
        raise ValueError(f"one of {file} and {other} holds trees, and the other Japanese text")
    measure = as_distance(choose_measure(recipe, case, second, default="A"))
    found = within(first.values, second.values if other else None, radius, measure, **options)
    rows = ((first.numbers[i], second.numbers[j], float(d)) for i, j, d in zip(*found, strict=True))
    write_records(output, ("first", "second", "distance"), rows)
