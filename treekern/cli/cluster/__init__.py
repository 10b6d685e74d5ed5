"""``treekern cluster``: finds the clusters, describes them, and writes the report."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ... import Corpus
from ...cluster.count import MOST_CLUSTERS
from ...cluster.sampled import SAMPLE
from ..items import load_items
from ..options import (
    DISTANCES,
    MeasureChoice,
    case_option,
    column_option,
    header_option,
    measure_options,
    output_option,
    progress_option,
    reader_options,
    seed_option,
    workers_option,
)
from ..output import RECORD_SUFFIXES, check_output, destination, write_json, write_table
from ..reader import Reader
from .describe import describe
from .report import Report
from .summary import summary_lines, summary_page
from .trees import cluster_trees


@click.command()
@click.argument("file")
@click.option(
    "-k", "--clusters", type=click.IntRange(1), metavar="N", help="How many to make [chosen]."
)
@click.option(
    "--medoids", metavar="ITEMS", help="Start from these lines, rows or trees instead: 1,12,23."
)
@click.option(
    "--by",
    type=click.Choice(["meaning", "structure", "words"]),
    help="What sentences should share [meaning]; words is the paper's baseline.",
)
@case_option
@column_option
@click.option("--groups", metavar="NAME|N", help="A table's column of true groups, to report F.")
@header_option
@click.option("--all", "every_item", is_flag=True, help="Print every item under its cluster.")
@output_option("Each item's cluster as .csv, .tsv or .json, or a report as .html.")
@measure_options
@reader_options
@seed_option
@workers_option
@progress_option
def cluster(
    file: str,
    clusters: int | None,
    medoids: str | None,
    by: str | None,
    case: str | None,
    column: str | None,
    groups: str | None,
    header: bool,
    every_item: bool,
    output: Path | None,
    measure_choice: MeasureChoice,
    reader: Reader,
    seed: int,
    **options: Any,
) -> None:
    """Cluster the trees of a file, or Japanese sentences: lines, a table's column, or parses."""
    suffix = check_output(output, (*RECORD_SUFFIXES, ".html"), [file])
    if by and case:
        raise ValueError("--by and --case each choose the method; give one of them")
    if measure_choice.name == "pattern":
        raise ValueError("--measure pattern is not symmetric, so it cannot cluster")
    (entries,) = load_items([file], reader, column=column, groups=groups, header=header)
    if entries.table and entries.table.header_as_data:
        note = (
            f"{file}: {entries.text(0)[:15]!r} is clustered too; if it is a header, give --header"
        )
        warnings.warn(note, stacklevel=1)
    start = _start(clusters, medoids, entries.numbers, entries.groups)
    if entries.japanese:
        from ...ja import clustering

        for option in sorted(measure_choice.settings):
            raise ValueError(f"--{option} applies to trees, and {file} holds Japanese sentences")
        result = clustering.cluster(entries.values, start, case or by or "meaning", seed, **options)
        method = clustering.METHODS[case or by or "meaning"]
    elif by or case:
        raise ValueError(f"--by and --case apply to Japanese sentences, and {file} holds trees")
    else:
        measure_choice = measure_choice.for_formats(entries.formats)
        trees = Corpus(entries.values)
        result = cluster_trees(trees, measure_choice.build(trees), start, seed, **options)
        method = (
            f"by {measure_choice.name} distance"
            if measure_choice.name in DISTANCES
            else f"by the {measure_choice.name} kernel"
        )

    chosen_by = "user" if clusters or medoids else "silhouette" if start is None else "groups"
    notes = [_about_count(len(result.medoids))] if start is None else []
    if len(result.labels) > SAMPLE and not case and by != "words":
        notes.append("The medoids come from a random sample, and every item is compared with them.")
    described = describe(entries, result, by_structure=by == "structure")
    report = Report(entries, result, described, method, notes, chosen_by)
    if suffix == ".json":
        write_json(output, report.as_json())
    elif suffix == ".html":
        with destination(output) as page:
            page.write(summary_page(report, "standard input" if file == "-" else Path(file).name))
    elif suffix:
        write_table(output, report.as_rows())
    click.echo("\n".join(summary_lines(report, every_item)))


def _about_count(count: int) -> str:
    if count == 1:
        return "Chose k = 1, as no division has a silhouette above 0; -k sets another."
    at_limit = count > 0.75 * MOST_CLUSTERS
    advice = "more may fit better, with -k" if at_limit else "-k sets another"
    return f"Chose k = {count}, by the silhouettes of up to {MOST_CLUSTERS} clusters; {advice}."


def _start(
    clusters: int | None, medoids: str | None, lines: Sequence[int], groups: list[Any] | None
) -> int | list[int] | None:
    if medoids is None:
        return clusters or len(set(groups or ())) or None
    items = {str(line): item for item, line in enumerate(lines)}
    chosen = [line.strip() for line in medoids.split(",")]
    for line in chosen:
        if line not in items:
            raise ValueError(f"--medoids: there is no item {line!r}")
    if clusters not in (None, len(chosen)):
        raise ValueError(f"-k is {clusters}, but --medoids gives {len(chosen)}")
    return [items[line] for line in chosen]
