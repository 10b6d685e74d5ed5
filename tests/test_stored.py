"""What release 0.1.0 stored still opens, and gives the value that it gave then."""

import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import treekern as tk
from treekern import ja

FOLDER = Path(__file__).parent / "stored/0.1.0"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))
TREES = ["(S (A a) (B b))", "(S (A a) (B c))", "(S (B b) (C (A a) (A d)))", "(T (C c))"]
TEXTS = ["犬が猫を追った。", "猫を犬が追った。", "朝から強い雨が降った。"]

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def rounded(values):
    return np.round(values, 9).tolist()


def nodes(item):
    return [[repr(node.label), len(node), node.weight] for node in item.preorder()]


def style_gram(arcs):
    return rounded(tk.gram(ja.style_trees(TEXTS, arcs), kernel=tk.InformationKernel(None)))


VALUES = {
    "tree": nodes,
    "forest": nodes,
    "corpus": lambda X: [str(tree) for tree in X],
    "clustering": lambda found: [found.labels.tolist(), found.medoids.tolist()],
    "fragments": lambda found: [[str(f.tree), round(f.contribution, 9)] for f in found],
    "script": lambda script: [script.cost, str(script.apply(TREES[0]))],
    "sentences": lambda parsed: [
        [[c.text, c.parent, c.head.lemma] for c in sentence.chunks] for sentence in parsed
    ],
    "sentence_distance": lambda measure: rounded(tk.pdist(TEXTS, measure)),
    "arcs": style_gram,
    "ranker": lambda ranker: ranker.rank("姉は皿を洗った。弟は庭を掃いた。")[0][0],
    "neighbors": lambda model: model.transform(TREES).toarray().tolist(),
    "kmedoids": lambda model: model.predict(TREES).tolist(),
    **dict.fromkeys(
        ["edit", "vectorized", "sst", "st", "ptk", "information"],
        lambda measure: rounded(tk.paired(TREES, TREES[1:] + TREES[:1], measure)),
    ),
    **dict.fromkeys(
        ["kernel_transformer", "distance_transformer", "nystroem"],
        lambda model: rounded(model.transform(TREES)),
    ),
}


def load(name):
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_pickle_opens_and_can_be_stored_again(name):
    assert VALUES[name](load(name)) == EXPECTED[name]
    assert VALUES[name](pickle.loads(pickle.dumps(load(name)))) == EXPECTED[name]


def test_the_table_of_arcs_opens():
    assert style_gram(ja.ArcProbabilities.load(FOLDER / "arcs.json")) == EXPECTED["arcs"]


@pytest.mark.parametrize("name", EXPECTED)
def test_new_pickles_name_only_public_modules(name):
    class Recording(pickle.Unpickler):
        def find_class(self, module, name):
            modules.add(module)
            return super().find_class(module, name)

    modules = set()
    Recording(io.BytesIO(pickle.dumps(load(name)))).load()
    ours = {module for module in modules if module.startswith("treekern")}
    assert set() < ours <= {"treekern", "treekern.ja", "treekern.sklearn"}
