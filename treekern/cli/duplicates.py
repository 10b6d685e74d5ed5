from pathlib import Path
from typing import Any

import click

from .. import within
from .items import choose_measure, load_items
from .options import (
    MeasureChoice,
    by_option,
    case_option,
    column_option,
    edit_options,
    header_option,
    output_option,
    progress_option,
    reader_options,
    workers_option,
)
from .output import RECORD_SUFFIXES, check_output, write_records
from .reader import Reader


@click.command()
@click.argument("file")
@click.argument("other", required=False)
@click.option("-r", "--radius", default=0.0, metavar="X", help="The greatest distance [0].")
@output_option("A .csv, .tsv or .json file [tab-separated, on standard output].")
@by_option
@case_option
@column_option
@header_option
@edit_options
@reader_options
@workers_option
@progress_option
def duplicates(
    file: str,
    other: str | None,
    radius: float,
    output: Path | None,
    by: str | None,
    case: str | None,
    column: str | None,
    header: bool,
    measure_choice: MeasureChoice,
    reader: Reader,
    **options: Any,
) -> None:
    """List the pairs within a radius: inside FILE, or between FILE and OTHER.

    Japanese sentences are from 0 to 1 apart, and by meaning only equal ones are at 0. A word of a
    CoNLL-U file is its form and its relation, unless --label is given.
    """
    check_output(output, RECORD_SUFFIXES, (file, other))
    # The other schemes show the words and the relations as it is.
    words = ["form", "deprel"] if reader.settings.get("scheme", "plain") == "plain" else None
    paths = [file, other] if other else [file]
    loaded = load_items(paths, reader, default_label=words, column=column, header=header)
    first, second = loaded[0], loaded[-1]
    measure = choose_measure(measure_choice, case, second, by, first)
    found = within(first.values, second.values if other else None, radius, measure, **options)
    rows = (
        (first.numbers[i], second.numbers[j], float(d), *first.name(i), *second.name(j))
        for i, j, d in zip(*found, strict=True)
    )
    names = (*first.heading("first_name"), *second.heading("second_name"))
    write_records(output, ("first", "second", "distance", *names), rows)
