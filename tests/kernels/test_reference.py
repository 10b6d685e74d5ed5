"""Values that other programs computed on public corpora. These need TREEKERN_DATA."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

import treekern as tk


def test_apted_cases(data, simd):
    cases = json.loads((data / "ted-cases/apted.json").read_text())
    X, Y, wanted = ([case[key] for case in cases] for key in ("t1", "t2", "d"))
    assert list(map(tk.distance, X, Y)) == wanted
    assert tk.cdist(X, Y).diagonal().tolist() == wanted


def test_conllu_gives_the_published_bracket_trees(data):
    brackets = tk.read(data / "trees/ud_ewt_dev.trees")
    assert tk.read(data / "trees/en_ewt-ud-dev.conllu", label="deprel") == brackets


REFERENCES = {
    "svmltk_sst": lambda decay: tk.SubsetTreeKernel(decay),
    "svmltk_sstbow": lambda decay: tk.SubsetTreeKernel(decay, leaves=True),
    "svmltk_st": lambda decay: tk.SubtreeKernel(decay),
    "kelp_sst_leaves": lambda decay: tk.SubsetTreeKernel(decay, leaves=True),
    "kelp_ptk": lambda decay: tk.PartialTreeKernel(decay),
    "kelp_ptk_tf5": lambda decay: tk.PartialTreeKernel(decay, terminal_factor=5),
}


@pytest.mark.parametrize("name", REFERENCES)
@pytest.mark.parametrize(("prefix", "file"), [("train60", "train.tsv"), ("lct60", "lct60.tsv")])
def test_gram_matrices(data, name, prefix, file):
    X = tk.read(data / "questions" / file)[:60]
    paths = sorted((data / "questions/reference").glob(f"{prefix}_{name}_lam*.tsv"))
    assert paths
    for path in paths:
        kernel = REFERENCES[name](float(path.stem.rpartition("lam")[2]))
        rtol = 3e-6 if name.startswith("kelp") else 1e-9  # KeLP computes in float32
        assert_allclose(tk.gram(X, kernel=kernel), np.loadtxt(path), rtol=rtol)
