from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import numpy as np

from .. import Forest, PatternDistance, Tree, edit_script, nearest, within
from ..backend import from_postorder, with_wildcards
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

_NEIGHBOURS = 5


@click.command()
@click.argument("queries", required=False)
@click.argument("file", required=False)
@click.option("-q", "--query", multiple=True, help="A tree or sentence, in place of QUERIES.")
@click.option(
    "--pattern",
    multiple=True,
    help="A part of a tree to find, in place of QUERIES. * is any label.",
)
@click.option(
    "-k", type=click.IntRange(1), metavar="N", help="Results for each [5; a pattern's exact hits]."
)
@click.option("--radius", type=float, metavar="X", help="All results this near, in place of -k.")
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
    pattern: tuple[str, ...],
    k: int | None,
    radius: float | None,
    output: Path | None,
    case: str | None,
    column: str | None,
    header: bool,
    measure_choice: MeasureChoice,
    reader: Reader,
    **options: Any,
) -> None:
    """Find the items of FILE that are nearest to each item of QUERIES, or that hold a pattern.

    Both hold trees, or both Japanese sentences, which case H compares unless --case is given.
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
    loaded = load_items(paths, reader, column=column, header=header, prefer_trees=is_pattern)
    items = loaded[-1]
    measure = choose_measure(measure_choice, case, items)
    asked = loaded[0] if file else given_items(query or pattern, reader, items.japanese)
    wanted = with_wildcards(asked.values, "*") if is_pattern else asked.values

    if radius is None and (k is not None or not is_pattern):
        values, indices = nearest(wanted, items.values, k or _NEIGHBOURS, measure, **options)
        hits = np.indices(indices.shape)[0].ravel(), indices.ravel(), values.ravel()
    else:
        hits = within(wanted, items.values, radius or 0, measure, **options)

    def rows() -> Iterator[tuple[Any, ...]]:
        for q, rank, item, value in _ranked(*hits, measure.greater_is_closer):
            if isinstance(measure, PatternDistance):
                text = _with_match_marked(wanted[q], items.values[item], measure)
            else:
                text = items.text(item)
            names = (*asked.name(q), *items.name(item))
            yield asked.numbers[q], rank, items.numbers[item], value, text, *names

    kind = "kernel" if measure.greater_is_closer else "distance"
    names = (*asked.heading("query_name"), *items.heading("name"))
    write_records(output, ("query", "rank", "item", kind, "text", *names), rows())


def _ranked(queries: Any, items: Any, values: Any, greatest: bool) -> Iterator[tuple[Any, ...]]:
    """Each query's hits, the nearest first, with their ranks from 1."""
    order = np.lexsort((items, -values if greatest else values, queries))
    ranks = np.arange(len(order)) - queries[order].searchsorted(queries[order]) + 1
    columns = queries[order], ranks, items[order], values[order]
    return zip(*(column.tolist() for column in columns), strict=True)


def _with_match_marked(pattern: Any, tree: Tree | Forest, measure: PatternDistance) -> str:
    matched = {target for _, target in edit_script(pattern, tree, measure).mapping}
    labels, sizes, open_nodes = list[str](), list[int](), list[tuple[int, str, int]]()
    for number, node in enumerate(tree.preorder()):
        label = f"«{node.label}»" if number in matched else str(node.label)
        open_nodes.append((number + len(node) - 1, label, len(node)))
        while open_nodes and open_nodes[-1][0] == number:  # its last descendant has come
            _, label, size = open_nodes.pop()
            labels.append(label)
            sizes.append(size)
    return str(from_postorder(labels, sizes))
