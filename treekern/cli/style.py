from __future__ import annotations

import warnings
from dataclasses import asdict
from functools import partial
from itertools import combinations, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .._util.extras import require
from ..draw import layout
from .options import encoding_option, output_option, progress_option, seed_option, workers_option
from .output import check_output, destination, write_json, write_table

if TYPE_CHECKING:
    from ..ja import AuthorTable, Construction, Habit, Sentence, StyleTable

    Authors = dict[str, list[Sentence]]

_FRAGMENTS = {"sst": "subset", "st": "subtree"}
_VALUES = ("raw", "raw_spread", "normalized", "normalized_spread")
_PAIRS_EXPLAINED = 3
_PAPER_ONLY = ("trees", "decay", "sample", "draws", "all", "probabilities", "fit")
_FEW_SENTENCES = 100


@click.command()
@click.argument("paths", nargs=-1, required=True)
@click.option(
    "--setting",
    type=click.Choice(["sst-count", "sst-score", "st-count", "st-score", "all"]),
    help="Use the paper's kernel, with these fragments and this count of arcs.",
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
@click.option("--content-free", is_flag=True, help="Rank without looking at content words.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help=".png, .svg or .pdf")
@output_option("Also write the tables to a .csv or .tsv file, or everything to a .json file.")
@encoding_option
@seed_option
@workers_option
@progress_option
def style(
    paths: tuple[str, ...],
    setting: str | None,
    probabilities: str | None,
    top: int,
    unknown: tuple[str, ...],
    content_free: bool,
    plot: Path | None,
    output: Path | None,
    encoding: str | None,
    **options: Any,
) -> None:
    """Compare the style of Japanese authors, at equal sentence length.

    PATHS is a folder with one sub-folder of .txt files for each author, or one path for each.
    --trees, --decay, --sample, --draws, --all, --probabilities and --fit go with --setting.
    """
    from .. import ja
    from ..ja.works import read_work

    inputs = [probabilities, *unknown, *_author_files(paths)]
    suffix = check_output(output, (".csv", ".tsv", ".json"), inputs)
    if plot_suffix := check_output(plot, (".png", ".svg", ".pdf"), inputs):
        require("networkx", "plot")
    if options["fit"] and probabilities:
        raise ValueError("--fit and --probabilities each choose the table of arcs; give one")
    source = click.get_current_context().get_parameter_source
    for name in () if setting else _PAPER_ONLY:
        if (
            source("everything" if name == "all" else name)
            is not click.core.ParameterSource.DEFAULT
        ):
            raise ValueError(f"--{name} is for the paper's method; add --setting sst-count")
    if content_free and not unknown:
        raise ValueError("--content-free is for ranking; add --unknown FILE")
    arcs = ja.ArcProbabilities.load(probabilities) if probabilities else None
    unknowns = {name: read_work(name, encoding) for name in unknown}
    for name, text in unknowns.items():
        if not text:
            raise ValueError(f"{name} has no sentences to attribute")
    authors = ja.read_authors(*paths, encoding=encoding)
    if len(authors) < 2:
        raise ValueError(f"{paths[0]} gives one author; make a sub-folder for each, or add a path")

    table, report, rows = (
        _by_paper(authors, setting, arcs, top, **options)
        if setting
        else _by_style(authors, top, options["seed"])
    )
    report |= _attribute(authors, unknowns, content=not content_free, workers=options["workers"])
    if suffix == ".json":
        write_json(output, {"version": 2, "authors": list(authors), **report})
    elif suffix:
        write_table(output, rows)
    if plot_suffix:
        from ..plot import author_figure

        with destination(plot) as stream:
            author_figure(table, raw=bool(setting)).savefig(stream, format=plot_suffix[1:])


def _by_style(
    authors: Authors, top: int, seed: int
) -> tuple[StyleTable, dict[str, Any], list[list[Any]]]:
    """Print the comparison, and give its table, its JSON and its rows."""
    from .. import ja

    table = ja.compare_styles(authors)
    if few := [author for author, own in authors.items() if len(own) < _FEW_SENTENCES]:
        note = f"under {_FEW_SENTENCES} sentences make an author seem far from everyone"
        warnings.warn(f"{note}: {', '.join(few)}", stacklevel=1)
    lines = [["", "sentences", "mean chunks", *authors]]
    for author, n, length, row in zip(
        authors, table.sentences, table.lengths, table.distances, strict=True
    ):
        lines.append([author, f"{n:,}", f"{length:.1f}", *(f"{value:.3f}" for value in row)])
    click.echo(f"Style distance, at equal sentence length\n{layout.table(lines)}\n")
    habits = ja.Habits(authors, seed=seed)
    report = {"distances": table.distances.tolist(), "sentences": table.sentences}
    # Two authors leave nobody to share anything against.
    pairs = _closest(table.authors, table.distances) if len(authors) > 2 else []
    report |= _explain(table.authors, pairs, habits.typical, habits.shared, top, _show_habits)
    rows = [
        [first, second, table.distances[i, j].item()]
        for (i, first), (j, second) in product(enumerate(authors), repeat=2)
    ]
    return table, report, [["author", "other", "distance"], *rows]


def _by_paper(
    authors: Authors,
    setting: str,
    arcs: Any,
    top: int,
    *,
    trees: str,
    everything: bool,
    fit: bool,
    **options: Any,
) -> tuple[AuthorTable, dict[str, Any], list[list[Any]]]:
    """As ``_by_style``, with the table of the first setting."""
    from .. import ja

    if fit:
        arcs = ja.ArcProbabilities.fit(s for sentences in authors.values() for s in sentences)
    arcs = arcs or ja.ArcProbabilities.default()
    options |= {"encoding": trees, "sample": None if everything else options["sample"]}
    settings: Any = product(_FRAGMENTS, ("count", "score"))
    settings = settings if setting == "all" else [setting.split("-")]
    tables = {}
    for fragments, by in settings:
        options["fragments"] = _FRAGMENTS[fragments]
        table = ja.compare_authors(authors, arcs.counted_by(by), **options)
        tables[f"{fragments}-{by}"] = table
        _show_table(f"{fragments.upper()}, arcs by {by}", table)
    name, table = next(iter(tables.items()))

    values = {name: {v: getattr(t, v).tolist() for v in _VALUES} for name, t in tables.items()}
    by = "score" if "score" in name else "count"
    found = ja.Constructions(authors if top else {}, arcs.counted_by(by))
    shared = partial(found.shared, decay=options["decay"])
    pairs = _closest(table.authors, -table.raw)
    report = _explain(table.authors, pairs, found.typical, shared, top, _show_constructions)
    rows = [
        [name, first, second, *(matrix[i][j] for matrix in matrices.values())]
        for name, matrices in values.items()
        for (i, first), (j, second) in product(enumerate(authors), repeat=2)
    ]
    return table, {"tables": values, **report}, [["setting", "author", "other", *_VALUES], *rows]


def _closest(authors: list[str], distances: Any) -> list[tuple[str, str]]:
    pairs = sorted(combinations(range(len(authors)), 2), key=distances.__getitem__)
    return [(authors[i], authors[j]) for i, j in pairs[:_PAIRS_EXPLAINED]]


def _explain(
    authors: list[str], pairs: list[tuple[str, str]], typical: Any, shared: Any, top: int, show: Any
) -> dict[str, Any]:
    report: dict[str, Any] = {"typical": [], "shared": []}
    for author in authors if top else ():
        listed = show(f"Typical of {author}", typical(author, top))
        report["typical"].append({"author": author, "constructions": listed})
    for a, b in pairs if top else ():
        listed = show(f"Shared by {a} and {b}", shared(a, b, top))
        report["shared"].append({"authors": [a, b], "constructions": listed})
    return report


def _attribute(authors: Authors, unknowns: Authors, **options: Any) -> dict[str, Any]:
    from ..ja.attribution import DOUBTS, AuthorRanker

    report: dict[str, Any] = {"unknown": {}, "verdicts": {}}
    if not unknowns:
        return report
    ranker = AuthorRanker(authors, **options)
    for file, text in unknowns.items():
        found = ranker.attribute(text)
        report["unknown"][file] = found.ranking
        report["verdicts"][file] = {"author": found.author, "doubt": found.doubt}
        verdict = f"no answer, as {DOUBTS[found.doubt]}" if found.doubt else found.author
        click.echo(layout.plain(f"Likely author of {file}: {verdict}"))
        if found.doubt != "too short":
            click.echo(layout.table([["", a, f"{score:.2f}"] for a, score in found.ranking], 2))
        click.echo()
    return report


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


def _show_habits(title: str, found: list[Habit]) -> list[dict[str, Any]]:
    rows = [["", str(h), *map(str, (*h.counts.values(), h.others)), h.example] for h in found]
    if found:
        title += f": of {found[0].sample:,} sentences each, matched in length"
        rows.insert(0, ["", "construction", *found[0].counts, "others", "example"])
    lines = layout.table(rows, len(rows[0])) if found else "  nothing beyond chance"
    click.echo(f"{layout.plain(title)}\n{lines}\n")
    return [{"pattern": str(h), **vars(h), "tree": str(h.tree)} for h in found]
