from pathlib import Path
from typing import Any

import click

from ..cluster import Clustering, f_measure
from ..io.text import Text
from .layout import plain
from .options import (
    column_option,
    encoding_option,
    header_option,
    output_option,
    progress_option,
    seed_option,
    workers_option,
)
from .output import check_output, write_json, write_table


@click.command()
@click.argument("file")
@click.option("-k", "--clusters", type=click.IntRange(1), metavar="N", help="How many to make.")
@click.option("--medoids", metavar="LINES", help="Start from these lines instead: 1,12,23.")
@click.option(
    "--by",
    type=click.Choice(["meaning", "structure", "words"]),
    help="What sentences should share [meaning]; words is the paper's baseline.",
)
@click.option(
    "--case",
    type=click.Choice(list("ABCDEFGH"), case_sensitive=False),
    metavar="A-H",
    help="Use this case of the paper's tree edit distance.",
)
@column_option
@click.option("--groups", metavar="NAME|N", help="A table's column of true groups, to report F.")
@header_option
@output_option("A .csv, .tsv or .json file [text, on standard output].")
@encoding_option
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
    output: Path | None,
    encoding: str | None,
    **options: Any,
) -> None:
    """Cluster Japanese sentences: lines of text, a column of a table, or parses."""
    from ..ja import clustering, files

    suffix = check_output(output, (".csv", ".tsv", ".json"), [file])
    if by and case:
        raise ValueError("--by and --case each choose the method; give one of them")
    text = Text.load(file, encoding, files.ENCODINGS)
    entries = files.read_entries(text, None, column, groups, header)
    start = _start(clusters, medoids, entries.lines, entries.groups)
    method = case or by or "meaning"
    result = clustering.cluster(entries.sentences, start, method, **options)

    texts = [sentence.text for sentence in entries.sentences]
    report = _report(result, clustering.METHODS[method], texts, entries.lines, entries.groups)
    summary = f"{len(texts)} items in {len(result.medoids)} clusters, {report['method']}"
    if "f_measure" in report:
        summary += f"\nF-measure: {report['f_measure']:.3f}"
    click.echo(summary)
    if suffix == ".json":
        write_json(output, report)
    elif suffix:
        items = report["items"]
        write_table(output, [list(items[0]), *(item.values() for item in items)])
    else:
        _show(report["items"])


def _start(
    clusters: int | None, medoids: str | None, lines: list[int], groups: list[Any] | None
) -> int | list[int]:
    if medoids is None:
        if clusters is None and groups is None:
            raise ValueError("give the number of clusters with -k")
        return clusters or len(set(groups or ()))
    items = {str(line): item for item, line in enumerate(lines)}
    chosen = [line.strip() for line in medoids.split(",")]
    for line in chosen:
        if line not in items:
            raise ValueError(f"--medoids: no item starts on line {line!r}")
    if clusters not in (None, len(chosen)):
        raise ValueError(f"-k is {clusters}, but --medoids gives {len(chosen)}")
    return [items[line] for line in chosen]


def _report(
    result: Clustering, method: str, texts: list[str], lines: list[int], groups: list[Any] | None
) -> dict[str, Any]:
    items = [
        {"line": lines[k], "cluster": label + 1, "medoid": k == int(result.medoids[label])}
        | ({} if groups is None else {"group": groups[k]})
        | {"text": texts[k]}
        for k, label in enumerate(result.labels.tolist())
    ]
    score = {} if groups is None else {"f_measure": f_measure(groups, result.labels.tolist())}
    return {"version": 1, "method": method, **score, "items": items}


def _show(items: list[dict[str, Any]]) -> None:
    for item in sorted(items, key=lambda item: (item["cluster"], not item["medoid"])):
        lead = f"\n[{item['cluster']}] " if item["medoid"] else "    "
        click.echo(lead + plain(item["text"]))
