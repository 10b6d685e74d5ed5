from __future__ import annotations

import warnings
from dataclasses import asdict
from itertools import combinations, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .._util.extras import require
from ..draw import layout
from .options import encoding_option, output_option, progress_option, seed_option, workers_option
from .output import check_output, destination, write_json, write_table

if TYPE_CHECKING:
    from ..ja import AuthorTable, Construction

_FRAGMENTS = {"sst": "subset", "st": "subtree"}
_VALUES = ("raw", "raw_spread", "normalized", "normalized_spread")
_PAIRS_EXPLAINED = 3


@click.command()
@click.argument("paths", nargs=-1, required=True)
@click.option(
    "--setting",
    type=click.Choice(["sst-count", "sst-score", "st-count", "st-score", "all"]),
    default="sst-count",
    help="The fragments, and how arcs are counted [sst-count].",
)
@click.option("--trees", type=click.Choice(["arcs", "heads"]), default="arcs", help="[arcs]")
@click.option("--decay", default=0.4, metavar="X", help="Above 0 and at most 1 [0.4].")
@click.option("--sample", default=100, metavar="N", help="Sentences an author in a draw [100].")
@click.option("--draws", default=10, metavar="N", help="How many draws to average [10].")
@click.option("--all", "everything", is_flag=True, help="Use every sentence, and draw no samples.")
@click.option("--probabilities", metavar="FILE", help="A saved table of arcs [the shipped one].")
@click.option("--fit", is_flag=True, help="Count the table of arcs on these texts.")
@click.option(
    "--top",
    type=click.IntRange(0),
    default=3,
    metavar="N",
    help="Constructions to name for each author and close pair [3].",
)
@click.option("--unknown", multiple=True, metavar="FILE", help="Rank the authors of this text.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help=".png, .svg or .pdf")
@output_option("Also write the tables to a .csv or .tsv file, or everything to a .json file.")
@encoding_option
@seed_option
@workers_option
@progress_option
def style(
    paths: tuple[str, ...],
    setting: str,
    trees: Any,
    sample: int,
    everything: bool,
    probabilities: str | None,
    fit: bool,
    top: int,
    unknown: tuple[str, ...],
    plot: Path | None,
    output: Path | None,
    encoding: str | None,
    **options: Any,
) -> None:
    """Compare the syntax of Japanese authors.

    PATHS is a folder with one sub-folder of .txt files for each author, or one path for each.
    """
    from .. import ja
    from ..ja.works import read_work

    inputs = [probabilities, *unknown, *_author_files(paths)]
    suffix = check_output(output, (".csv", ".tsv", ".json"), inputs)
    if plot_suffix := check_output(plot, (".png", ".svg", ".pdf"), inputs):
        require("networkx", "plot")
    if fit and probabilities:
        raise ValueError("--fit and --probabilities each choose the table of arcs; give one")
    arcs = (
        ja.ArcProbabilities.load(probabilities) if probabilities else ja.ArcProbabilities.default()
    )
    unknowns = {name: read_work(name, encoding) for name in unknown}
    authors = ja.read_authors(*paths, encoding=encoding)
    if len(authors) < 2:
        raise ValueError(f"{paths[0]} gives one author; make a sub-folder for each, or add a path")
    if fit:
        arcs = ja.ArcProbabilities.fit(s for sentences in authors.values() for s in sentences)

    options |= {"encoding": trees, "sample": None if everything else sample}
    settings: Any = product(_FRAGMENTS, ("count", "score"))
    settings = settings if setting == "all" else [setting.split("-")]
    tables = {}
    for fragments, by in settings:
        options["fragments"] = _FRAGMENTS[fragments]
        table = ja.compare_authors(authors, arcs.counted_by(by), **options)
        tables[f"{fragments}-{by}"] = table
        _show_table(f"{fragments.upper()}, arcs by {by}", table)
    name, table = next(iter(tables.items()))

    report: dict[str, Any] = {"typical": [], "shared": [], "unknown": {}}
    if top:
        found = ja.Constructions(authors, arcs.counted_by("score" if "score" in name else "count"))
        for author in authors:
            typical = _show_constructions(f"Typical of {author}", found.typical(author, top))
            report["typical"].append({"author": author, "constructions": typical})
        pairs = sorted(combinations(range(len(authors)), 2), key=lambda pair: -table.raw[pair])
        for a, b in ([table.authors[k] for k in pair] for pair in pairs[:_PAIRS_EXPLAINED]):
            shared = found.shared(a, b, top, options["decay"])
            listed = _show_constructions(f"Shared by {a} and {b}", shared)
            report["shared"].append({"authors": [a, b], "constructions": listed})
    if unknowns:
        ranker = ja.AuthorRanker(authors, workers=options["workers"])
        for file, text in unknowns.items():
            ranking = report["unknown"][file] = ranker.rank(text)
            click.echo(f"Likely authors of {layout.plain(file)}")
            click.echo(layout.table([["", a, f"{score:.2f}"] for a, score in ranking], 2) + "\n")

    if suffix:
        _write(output, suffix, tables, report)
    if plot_suffix:
        from ..plot import author_figure

        with destination(plot) as stream:
            author_figure(table).savefig(stream, format=plot_suffix[1:])


def _author_files(paths: tuple[str, ...]) -> list[str]:
    from ..ja.works import find_works

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # reading the authors gives the same notes
        return [str(file) for files in find_works(*paths).values() for file in files]


def _show_table(title: str, table: AuthorTable) -> None:
    for kind, values, spreads in (
        ("raw", table.raw, table.raw_spread),
        ("normalised", table.normalized, table.normalized_spread),
    ):
        rows = [["", *table.authors]]
        for author, *entries in zip(table.authors, values, spreads, strict=True):
            cells = zip(*entries, strict=True)
            rows.append([author, *(f"{v:.3f}" + (f" ± {s:.3f}" if s else "") for v, s in cells)])
        click.echo(f"{title}: {kind}\n{layout.table(rows)}\n")


def _show_constructions(title: str, found: list[Construction]) -> list[dict[str, Any]]:
    rows = [["", str(c), f"{c.score:.3f}", c.words, c.example] for c in found]
    click.echo(f"{layout.plain(title)}\n{layout.table(rows, 5) or '  nothing'}\n")
    return [asdict(construction) for construction in found]


def _write(
    output: Path | None, suffix: str, tables: dict[str, AuthorTable], report: dict[str, Any]
) -> None:
    authors = next(iter(tables.values())).authors
    values = {name: {v: getattr(t, v).tolist() for v in _VALUES} for name, t in tables.items()}
    if suffix == ".json":
        write_json(output, {"version": 1, "authors": authors, "tables": values, **report})
        return
    rows = [
        [name, first, second, *(matrix[i][j] for matrix in matrices.values())]
        for name, matrices in values.items()
        for (i, first), (j, second) in product(enumerate(authors), repeat=2)
    ]
    write_table(output, [["setting", "author", "other", *_VALUES], *rows])
