"""Reproduces both papers' tables and figure on public data, and scores the parser.

Usage: python benchmarks/papers.py DATA_FOLDER [FIGURE.png]
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from attribution import read_works
from sentence_groups import mean_f

from treekern import ja
from treekern.draw.layout import table
from treekern.plot import author_figure

sys.path.append(str(Path(__file__).parent.parent / "training"))
import treebanks

TABLE_3 = dict(zip("ABCD", (0.889, 0.814, 0.888, 0.843), strict=True))
TABLE_4 = dict(
    zip("ABCDEFGH", (0.489, 0.384, 0.693, 0.671, 0.48, 0.427, 0.673, 0.738), strict=True)
)
TABLE_4["words"] = 0.972
TABLE_1 = [321, 224, 527, 200, 147, 197, 120, 123, 101, 162]  # the upper triangle, for:
AUTHORS = {
    "akutagawa": "芥川",
    "dazai": "太宰",
    "miyazawa": "宮沢",
    "soseki": "夏目",
    "niimi": "新美",
}


def parser_scores(data):
    rows = [["parser", "chunk F1", "arcs", "arcs on right chunks", "calibration error"]]
    for name in ("wac-test", "gsd-test"):
        gold = treebanks.load(data, name)
        parsed = ja.parse("".join(chunks) for chunks, _ in gold)
        p, right = np.array(list(treebanks.outcomes(gold, parsed))).T
        error = np.abs(np.bincount((p * 10).astype(int).clip(0, 9), p - right)).sum() / len(p)
        rows.append([name, *(f"{x:.1f}" for x in treebanks.score(gold, parsed)), f"{error:.3f}"])
    return rows


def clustering_scores(data):
    columns = [
        ("structure", "all"),
        ("structure", "test"),
        ("questions", "test"),
        ("captions", "test"),
    ]
    rows = [["F", "Table 3", "Table 4", *(f"{name} ({part})" for name, part in columns)]]
    for method in [*"ABCDEFGH", "words", "structure", "meaning"]:
        scores = (mean_f(data, *column, partial(ja.cluster, by=method)) for column in columns)
        papers = (str(paper.get(method, "")) for paper in (TABLE_3, TABLE_4))
        rows.append([method, *papers, *(f"{score:.3f}" for score in scores)])
    return rows


def author_tables(works, figure):
    authors = {
        name: [s for work in works[folder] for s in work] for folder, name in AUTHORS.items()
    }
    tables = {
        f"{short} {by}": ja.compare_authors(
            authors, ja.ArcProbabilities.default(by), fragments=kind
        )
        for short, kind in (("SST", "subset"), ("ST", "subtree"))
        for by in ("count", "score")
    }
    author_figure(tables["SST count"], raw=True).savefig(figure)
    everything, names = ja.compare_authors(authors, sample=None), list(authors)
    rows = [["pair", "Table 1", *tables, "all sentences", "normalised"]]
    for printed, i, j in zip(TABLE_1, *np.triu_indices(len(names), 1), strict=True):
        cells = [f"{t.raw[i, j]:.2f} ± {t.raw_spread[i, j]:.2f}" for t in tables.values()]
        cells += [f"{everything.raw[i, j]:.2f}", f"{everything.normalized[i, j]:.3f}"]
        rows.append([f"{names[i]} {names[j]}", str(printed), *cells])
    return rows


def main(data, figure="authors.png"):
    data = Path(data)
    print(table(parser_scores(data)), table(clustering_scores(data)), sep="\n\n", flush=True)
    print("", table(author_tables(read_works(data), figure)), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
