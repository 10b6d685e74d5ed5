from pathlib import Path
from typing import Any

import click

from .. import nearest
from .items import choose_measure, given_items, load_items
from .options import (
    MeasureChoice,
    case_option,
    column_option,
    header_option,
    measure_options,
    output_option,
    progress_option,
    reader_options,
    workers_option,
)
from .output import RECORD_SUFFIXES, check_output, write_records
from .reader import Reader


@click.command()
@click.argument("queries", required=False)
@click.argument("file", required=False)
@click.option("-q", "--query", multiple=True, help="A tree or sentence, in place of QUERIES.")
@click.option("-k", type=click.IntRange(1), default=5, metavar="N", help="Results for each [5].")
@output_option("A .csv, .tsv or .json file [tab-separated, on standard output].")
@case_option
@column_option
@header_option
@measure_options
@reader_options
@workers_option
@progress_option
def search(
    queries: str | None,
    file: str | None,
    query: tuple[str, ...],
    k: int,
    output: Path | None,
    case: str | None,
    column: str | None,
    header: bool,
    measure_choice: MeasureChoice,
    reader: Reader,
    **options: Any,
) -> None:
    """Find the items of FILE that are nearest to each item of QUERIES.

    Both hold trees, or both Japanese sentences, which case H compares unless --case is given.
    """
    check_output(output, RECORD_SUFFIXES, (queries, file))
    if queries is None or bool(query) == (file is not None):
        raise ValueError("give QUERIES and FILE, or FILE and --query")
    paths = [queries] if file is None else [queries, file]
    loaded = load_items(paths, reader, column=column, header=header)
    items = loaded[-1]
    asked = given_items(query, reader, items.japanese) if query else loaded[0]
    measure = choose_measure(measure_choice, case, items)
    values, indices = nearest(asked.values, items.values, k, measure, **options)
    rows = (
        (
            *(asked.numbers[q], rank + 1, items.numbers[item], float(values[q, rank])),
            *(items.text(item), *asked.name(q), *items.name(item)),
        )
        for q, found in enumerate(indices.tolist())
        for rank, item in enumerate(found)
    )
    value = "kernel" if measure.greater_is_closer else "distance"
    names = (*asked.heading("query_name"), *items.heading("name"))
    write_records(output, ("query", "rank", "item", value, "text", *names), rows)
