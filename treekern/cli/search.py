import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from .. import PatternDistance, nearest, within
from .._util.checks import check_number
from .items import Items, choose_measure, given_items, load_items
from .options import (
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
from .output import RECORD_SUFFIXES, check_output, write_records
from .patterns import Marker, as_patterns, bracketed
from .reader import Reader

_NEIGHBOURS = 5
_ARCS = re.compile(r"[^({]*[^-({]\s*([→⇒]|[-=ー−]>)\s*\S")


@click.command()
@click.argument("queries", required=False)
@click.argument("file", required=False)
@click.option("-q", "--query", multiple=True, help="A tree or sentence, in place of QUERIES.")
@click.option(
    "--pattern",
    multiple=True,
    help="A part of a tree, or arcs such as 'nが → j', to find. * is any label.",
)
@click.option(
    "-k", type=click.IntRange(1), metavar="N", help="Results for each [5; a pattern's exact hits]."
)
@click.option("--radius", type=float, metavar="X", help="All results this near, in place of -k.")
@output_option("A .csv, .tsv or .json file [tab-separated, on standard output].")
@by_option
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
    pattern: tuple[str, ...],
    k: int | None,
    radius: float | None,
    output: Path | None,
    by: str | None,
    case: str | None,
    column: str | None,
    header: bool,
    measure_choice: MeasureChoice,
    reader: Reader,
    **options: Any,
) -> None:
    """Find the items of FILE that are nearest to each item of QUERIES, or that hold a pattern.

    Both hold trees, or both Japanese sentences, which are compared by meaning by default.
    The nodes that match a pattern are marked «like this».
    """
    check_output(output, RECORD_SUFFIXES, (queries, file))
    if queries is None or bool(query) + bool(pattern) + (file is not None) != 1:
        raise ValueError("give QUERIES and FILE, or FILE and either --query or --pattern")
    if k is not None and radius is not None:
        raise ValueError("give -k or --radius, not both")
    if pattern:
        if measure_choice.settings.get("measure", "pattern") != "pattern":
            raise ValueError("--pattern is a measure of its own, so leave --measure out")
        measure_choice = MeasureChoice(measure_choice.settings | {"measure": "pattern"})
    is_pattern = measure_choice.name == "pattern"
    paths = [queries] if file is None else [queries, file]
    has_arcs = any(_ARCS.match(text) for text in pattern)
    prefer_trees = is_pattern and not (has_arcs or by or case)
    loaded = load_items(paths, reader, column=column, header=header, prefer_trees=prefer_trees)
    items = loaded[-1]
    if pattern and items.japanese:
        if by or case or len(measure_choice.settings) > 1:
            raise ValueError("a pattern of arcs takes no --by, --case or costs")
        headings = ("query", "rank", "item", "distance", "text", *items.heading("name"))
        write_records(output, headings, _arc_rows(pattern, items, k, radius, options))
        return
    texts = query or tuple(map(bracketed, pattern))
    asked = loaded[0] if file else given_items(texts, reader, items.japanese)
    measure = choose_measure(measure_choice, case, items, by, asked)
    wanted = as_patterns(asked.values, items) if is_pattern else asked.values

    if radius is None and (k is not None or not is_pattern):
        values, indices = nearest(wanted, items.values, k or _NEIGHBOURS, measure, **options)
        hits = np.indices(indices.shape)[0].ravel(), indices.ravel(), values.ravel()
    else:
        hits = within(wanted, items.values, radius or 0, measure, **options)

    marker = Marker(wanted, items, measure) if isinstance(measure, PatternDistance) else None

    def rows() -> Iterator[tuple[Any, ...]]:
        for q, rank, item, value in _ranked(*hits, measure.greater_is_closer):
            texts = marker.texts(q, item) if marker else (items.text(item),)
            names = (*asked.name(q), *items.name(item))
            yield asked.numbers[q], rank, items.numbers[item], value, *texts, *names

    kind = "kernel" if measure.greater_is_closer else "distance"
    names = (*asked.heading("query_name"), *items.heading("name"))
    shown = marker.headings if marker else ("text",)
    write_records(output, ("query", "rank", "item", kind, *shown, *names), rows())


def _arc_rows(
    texts: Sequence[str], items: Items, k: int | None, radius: float | None, options: dict[str, Any]
) -> list[tuple[Any, ...]]:
    """The sentences that hold each pattern, or that come nearest to it."""
    from ..ja import ArcPattern
    from ..ja.dictionaries import parse_by_ipadic

    check_number("radius", radius or 0)
    patterns, sentences = list(map(ArcPattern, texts)), parse_by_ipadic(items.values)
    rows = []
    for number, pattern in enumerate(patterns, 1):
        values = pattern.distances(sentences, **options)
        hits = values.argsort(kind="stable")[: k or np.count_nonzero(values <= (radius or 0))]
        for rank, item in enumerate(hits.tolist(), 1):
            found = items.numbers[item], float(values[item]), pattern.mark(sentences[item])
            rows.append((number, rank, *found, *items.name(item)))
    return rows


def _ranked(queries: Any, items: Any, values: Any, greatest: bool) -> Iterator[tuple[Any, ...]]:
    """Each query's hits, the nearest first, with their ranks from 1."""
    order = np.lexsort((items, -values if greatest else values, queries))
    ranks = np.arange(len(order)) - queries[order].searchsorted(queries[order]) + 1
    columns = queries[order], ranks, items[order], values[order]
    return zip(*(column.tolist() for column in columns), strict=True)
