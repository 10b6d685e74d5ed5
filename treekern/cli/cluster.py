import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from .. import Clustering, Kernel, cdist, f_measure, gram, kmedoids, typical_fragments
from .._util.arrays import Floats
from ..draw.layout import plain
from .items import load_items
from .options import (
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
from .output import RECORD_SUFFIXES, check_output, write_json, write_table
from .reader import Reader

_REPORT_VERSION = 2  # version 1 had no fragments
_FRAGMENTS = 5  # the most for a cluster


@click.command()
@click.argument("file")
@click.option("-k", "--clusters", type=click.IntRange(1), metavar="N", help="How many to make.")
@click.option(
    "--medoids", metavar="ITEMS", help="Start from these lines or trees instead: 1,12,23."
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
@output_option("A .csv, .tsv or .json file [text, on standard output].")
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
    output: Path | None,
    measure_choice: MeasureChoice,
    reader: Reader,
    seed: int,
    **options: Any,
) -> None:
    """Cluster the trees of a file, or Japanese sentences: lines, a table's column, or parses."""
    suffix = check_output(output, RECORD_SUFFIXES, [file])
    if by and case:
        raise ValueError("--by and --case each choose the method; give one of them")
    (entries,) = load_items([file], reader, column=column, groups=groups, header=header)
    start = _start(clusters, medoids, entries.numbers, entries.groups)
    if entries.japanese:
        from ..ja import clustering

        for option in sorted(measure_choice.settings):
            raise ValueError(f"--{option} applies to trees, and {file} holds Japanese sentences")
        result = clustering.cluster(entries.values, start, case or by or "meaning", seed, **options)
        method = clustering.METHODS[case or by or "meaning"]
    elif by or case:
        raise ValueError(f"--by and --case apply to Japanese sentences, and {file} holds trees")
    else:
        measure_choice = measure_choice.for_formats(entries.formats)
        result = kmedoids(_distances(entries.values, measure_choice, options), start, seed)
        method = (
            f"by {measure_choice.name} distance"
            if measure_choice.name in DISTANCES
            else f"by the {measure_choice.name} kernel"
        )

    texts = [entries.text(k) for k in range(len(entries.values))]
    report = _report(result, method, texts, entries.numbers, entries.groups)
    if entries.names:
        for item, name in zip(report["items"], entries.names, strict=True):
            item["name"] = name
    if not entries.japanese and suffix in ("", ".json"):
        report["clusters"] = _typical(entries.values, result, entries.numbers)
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
        _show(report)


def _distances(
    trees: Sequence[Any], measure_choice: MeasureChoice, options: dict[str, Any]
) -> Floats:
    measure = measure_choice.build(trees)
    if not isinstance(measure, Kernel):
        return cdist(trees, trees, measure, **options)
    products = gram(trees, kernel=measure, **options)
    squares = products.diagonal()
    return np.asarray(np.sqrt(np.maximum(squares[:, None] + squares - 2 * products, 0)))


def _start(
    clusters: int | None, medoids: str | None, lines: Sequence[int], groups: list[Any] | None
) -> int | list[int]:
    if medoids is None:
        if clusters is None and groups is None:
            raise ValueError("give the number of clusters with -k")
        return clusters or len(set(groups or ()))
    items = {str(line): item for item, line in enumerate(lines)}
    chosen = [line.strip() for line in medoids.split(",")]
    for line in chosen:
        if line not in items:
            raise ValueError(f"--medoids: there is no item {line!r}")
    if clusters not in (None, len(chosen)):
        raise ValueError(f"-k is {clusters}, but --medoids gives {len(chosen)}")
    return [items[line] for line in chosen]


def _report(
    result: Clustering,
    method: str,
    texts: list[str],
    lines: Sequence[int],
    groups: list[Any] | None,
) -> dict[str, Any]:
    items = [
        {"item": lines[k], "cluster": label + 1, "medoid": k == int(result.medoids[label])}
        | ({} if groups is None else {"group": groups[k]})
        | {"text": texts[k]}
        for k, label in enumerate(result.labels.tolist())
    ]
    score = {} if groups is None else {"f_measure": f_measure(groups, result.labels.tolist())}
    return {"version": _REPORT_VERSION, "method": method, **score, "items": items}


def _typical(trees: Sequence[Any], result: Clustering, numbers: Sequence[int]) -> list[Any]:
    """Each cluster's size, and the fragments that mark it."""
    try:
        found = typical_fragments(trees, result.labels, _FRAGMENTS)
    except MemoryError:  # which must not cost the user the clusters
        warnings.warn("too many fragments of size 3; listing those up to size 2", stacklevel=1)
        found = typical_fragments(trees, result.labels, _FRAGMENTS, max_size=2)
    return [
        {
            "cluster": label + 1,
            "size": int(np.sum(result.labels == label)),
            "fragments": [
                vars(fragment) | {"tree": str(fragment.tree), "example": numbers[fragment.example]}
                for fragment in found.get(label, ())
            ],
        }
        for label in range(len(result.medoids))
    ]


def _show(report: dict[str, Any]) -> None:
    for item in sorted(report["items"], key=lambda item: (item["cluster"], not item["medoid"])):
        lead = f"\n[{item['cluster']}] " if item["medoid"] else "    "
        name = f"{item['name']}: " if item.get("name") else ""
        click.echo(lead + plain(name + item["text"]))
    if "clusters" in report:
        click.echo("\nTypical fragments")
    for group in report.get("clusters", ()):
        size, others = group["size"], len(report["items"]) - group["size"]
        lines = [
            f"{plain(f['tree'])}{'' if f['partial'] else ' (whole rules)'}: "
            f"in {f['inside']} of {size}, and {f['outside']} of {others} others; "
            f"{f['surprise']:.0f} bits; see item {f['example']}"
            for f in group["fragments"]
        ]
        click.echo(f"[{group['cluster']}] " + "\n    ".join(lines or ["none beyond chance"]))
