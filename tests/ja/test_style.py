import json
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import treekern as tk
from tests.japanese import sentence
from treekern import ja, plot

BOOK = sentence(("私", "は", 2), ("本", "を", 2), ("読む", "", -1, "動詞"))


@pytest.fixture(scope="module")
def authors(examples):
    return ja.read_authors(examples / "authors")


def test_the_papers_reduction():
    assert (
        " ".join(ja.reduce("私は音楽を聴きながら、大好きな本を読んだ。"))
        == "n は n を vccr j n を v"
    )
    assert " ".join(ja.reduce("しかしその障害はすぐ発生した。")) == "c d n は a v"


def test_cleaning():
    assert ja.clean("　「行く。 帰る！」と言った（笑）。\n――\n") == [
        "行く。",
        "帰る！と言った（笑）。",
    ]


def test_fibonacci_groups():
    groups = [ja.distance_group(distance) for distance in range(1, 22)]
    assert groups == [0, 1, 2, 2, 3, 3, 3, *[4] * 5, *[5] * 8, 6]


@pytest.mark.parametrize(
    ("encoding", "tree", "value"), [("arcs", "(v nは (v nを v))", 2.8), ("heads", "(v nは nを)", 2)]
)
def test_worked_encodings(encoding, tree, value):
    counts = {("nは", "v", 1): 1.5, ("nを", "v", 0): 3.5, ("a", "v", 0): 9}  # 3 and 2 bits
    table = ja.ArcProbabilities({kind: (n, 0) for kind, n in counts.items()})
    X = ja.style_trees([BOOK], table, encoding)
    assert str(X[0]) == str(tk.parse(tree))
    assert tk.gram(X, kernel=tk.InformationKernel(None))[0, 0] == pytest.approx(value)


def test_arcs_that_point_left_and_forests():
    text = sentence(("a", "は", 1), ("b", "", -1), ("c", "", -1), ("d", "を", 1))
    assert str(ja.style_trees([text])[0]) == "{n{nを}{n{nは}{n}}}{n}"
    with pytest.raises(ValueError, match="cycle"):
        ja.style_trees([sentence(("a", "", 0))])


@pytest.mark.parametrize("name", ["arcs.json", "arcs.json.gz"])
def test_probabilities_fit_save_and_load(tmp_path, name):
    unsure = ja.Sentence((BOOK.chunks[0]._replace(probability=0.25), *BOOK.chunks[1:]))
    ja.ArcProbabilities.fit([BOOK, unsure], by="score").save(tmp_path / name)
    table = ja.ArcProbabilities.load(tmp_path / name)
    assert table["nは", "v", 1] == pytest.approx(1.75 / 4.75)
    assert table.counted_by("count")["nは", "v", 1] == pytest.approx(2.5 / 5.5)
    assert table.bits(("new", "v", 0)) == pytest.approx(math.log2(4.75 / 0.5))


def test_the_stored_format(tmp_path):
    table = {"format": "treekern arc probabilities", "version": 1, "by": "count"}
    table["arcs"] = [["nは", "v", 1, 3, 2.5]]
    path = tmp_path / "arcs.json"
    path.write_text(json.dumps(table))
    assert ja.ArcProbabilities.load(path)["nは", "v", 1] == pytest.approx(3.5 / 4)
    for change, cause in (({"version": 2}, "format 2"), ({"arcs": [["a"]]}, "damaged")):
        path.write_text(json.dumps(table | change))
        with pytest.raises(tk.FormatError, match=cause):
            ja.ArcProbabilities.load(path)


@pytest.mark.parametrize("fragments", ["subset", "subtree"])
def test_the_table_is_made_of_means_over_sentence_pairs(authors, fragments):
    table = ja.compare_authors(authors, fragments=fragments, sample=None)
    kernel = tk.InformationKernel(None, fragments=fragments)
    X, Y = (ja.style_trees(authors[name]) for name in table.authors[:2])
    own = [tk.gram(Z, kernel=kernel)[~np.eye(len(Z), dtype=bool)].mean() for Z in (X, Y)]
    assert table.raw[0, 1] == pytest.approx(tk.gram(X, Y, kernel).mean())
    if all(own):
        assert table.normalized[0, 1] == pytest.approx(table.raw[0, 1] / math.sqrt(math.prod(own)))
    assert not table.raw_spread.any()


def test_sampling_is_seeded(authors):
    first, same, other = (ja.compare_authors(authors, sample=3, seed=seed) for seed in (1, 1, 2))
    assert_allclose(first.raw, same.raw)
    assert not np.allclose(first.raw, other.raw)
    assert first.raw_spread.diagonal().all()


def test_shared_constructions_are_parts_of_the_kernel():
    texts = {"a": [BOOK, sentence(("雨", "", -1))], "b": ["犬は走った。", "猫は寝た。"]}
    (shared,) = ja.Constructions(texts).shared("a", "b")
    assert (str(shared), shared.example) == ("nは → v", BOOK.text)
    assert shared.score == pytest.approx(ja.compare_authors(texts).raw[0, 1])
    assert str(ja.Constructions(texts).typical("a")[0]) == "nを → v"


@pytest.mark.filterwarnings("ignore:the text is too short")
def test_ranking(authors):
    ranker = ja.AuthorRanker(authors)
    assert ranker.rank("父は戸を閉めた。猫が屋根で鳴いた。")[0][0] == "plain"
    assert (
        ranker.rank("ご連絡をいただき、ありがとうございます。お待ちしております。")[0][0]
        == "polite"
    )


def test_the_figure_draws_japanese_names(authors, tmp_path):
    named = dict(zip(["芥川", "$x_$", "<b>"], authors.values(), strict=True))
    figure = plot.author_figure(ja.compare_authors(named))
    figure.savefig(tmp_path / "map.png")  # a missing glyph warns, which fails the test
    assert [text.get_text() for text in figure.axes[0].texts] == list(named)
