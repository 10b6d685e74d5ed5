import json
from functools import cache, partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from peers import xted
from test_edit_matrices import sample
from workloads import DATA

import treekern as tk
from treekern import ja

pytestmark = pytest.mark.skipif(DATA is None, reason="needs Japanese corpora in TREEKERN_DATA")


@cache
def texts():
    paths = sorted(DATA.glob("ja/treebanks/*-test.jsonl")) + sorted(
        DATA.glob("ja/treebanks/*-dev.*")
    )
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    return ["".join(json.loads(line)["chunks"]) for line in lines]


def test_mecab(timed):
    tagger = pytest.importorskip("MeCab").Tagger(pytest.importorskip("ipadic").MECAB_ARGS)
    call = lambda: [tagger.parse(text) for text in texts()]  # noqa: E731
    timed("parsing Japanese", "MeCab's tokenising alone", call, peer=True, rounds=15)


def test_parser(timed):
    assert [sentence.text for sentence in ja.parse(texts())] == texts()
    timed("parsing Japanese", "treekern", partial(ja.parse, texts()), rounds=15)


def test_unit_costs_by_xted(timed):
    convert, compare = xted()
    forests = ja.SentenceDistance().trees(texts())
    X = tk.Corpus(
        tk.Tree.from_object(t, lambda n: str(n.label)) for t in forests if type(t) is tk.Tree
    )
    trees, (i, j, places) = [convert(tree) for tree in X], sample(X)

    def run():
        return [compare(trees[a], trees[b]) for a, b in zip(i.tolist(), j.tolist(), strict=True)]

    assert np.array_equal(run(), tk.pdist(X)[places])
    n = len(texts())
    timed("pdist, Japanese", "x-ted, unit costs", run, peer=True, scale=n * (n - 1) / 2 / len(i))


def test_case_h(timed):
    sentences = ja.parse(texts())
    measure = ja.SentenceDistance().fit(sentences)
    X = measure.trees(sentences)
    i, j, places = sample(X)
    assert_allclose(tk.pdist(X, measure)[places], tk.paired(X[i], X[j], measure), rtol=1e-12)
    timed("pdist, Japanese", "treekern, case H", partial(tk.pdist, sentences, measure, workers=1))


def test_parsing_the_works(timed):
    sentences = [s for path in DATA.glob("ja/aozora/*/*") for s in ja.clean(ja.read_aozora(path))]
    timed("Aozora Bunko", "parsing alone", partial(ja.parse, sentences), peer=True, rounds=2)


def test_files_to_author_table(timed):
    def run():
        ja.compare_authors(ja.read_authors(DATA / "ja/aozora"), sample=None)

    timed("Aozora Bunko", "from the files to the table", run, rounds=2)
