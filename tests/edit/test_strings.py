"""The compiled costs for labels that hold strings, against their definition."""

import random
from types import SimpleNamespace

import pytest
from rapidfuzz.distance import Levenshtein

import treekern as tk
from tests.edit.unordered.oracles import by_recurrence
from tests.generate import edited, random_tree
from tests.oracles import zhang_shasha
from treekern.edit.string_costs import StringCosts
from treekern.edit.strings import StringLabels, pair_distances

LENGTHS = [0, 1, 1, 2, 3, 5, 9, 20, 31, 32, 62, 63, 64, 65, 127, 128, 129, 200]


def random_labels(rng, count, lengths):
    def string():
        text = "".join(rng.choices(rng.choice(["a", "ab", "abc表😀"]), k=rng.choice(lengths)))
        return text if rng.random() < 0.8 else (text, rng.choice(["<b>", "a"]), "b")

    return [(rng.choice([None, None, "key"]), string()) for _ in range(count)]


def tokens(string):
    return list(string) if isinstance(string, str) else [*string[0], f"tag {string[1]}", *string[2]]


def by_definition(relative):
    def indel(label):
        return len(tokens(label[1])) if label[0] is None and not relative else 1

    def rename(old, new):
        a, b = tokens(old[1]), tokens(new[1])
        if old[0] != new[0]:
            return 1 if relative else 1 + len(a) + len(b)
        return Levenshtein.distance(a, b) / (max(len(a), len(b), 1) if relative else 1)

    return indel, indel, rename


def postorder(tree):
    nodes = list(tree.postorder())
    sizes = [len(list(node.postorder())) for node in nodes]
    return SimpleNamespace(labels=[node.label for node in nodes], sizes=sizes)


def check_distances(seed, relative, ordered, workers=1, most=14):
    rng = random.Random(seed)
    labels = random_labels(rng, 12, LENGTHS[:8])
    pairs = []
    for _ in range(25):
        a, b = (random_tree(rng, rng.randint(1, most), labels) for _ in range(2))
        near = edited(rng, a, rng.randint(0, 3), labels)
        pairs += [(a, b), (a, near if isinstance(near, tk.Tree) else a)]
    costs = by_definition(relative)
    oracle, kind = (
        (zhang_shasha, tk.EditDistance) if ordered else (by_recurrence, tk.UnorderedDistance)
    )
    trees = [postorder(tree) for pair in pairs for tree in pair]
    assert pair_distances(trees, StringLabels(relative, ordered), workers) == pytest.approx(
        [oracle(a, b, kind(*costs)) for a, b in pairs], abs=1e-12
    )


@pytest.mark.parametrize("relative", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_rename_table(seed, relative):
    labels, rename = random_labels(random.Random(seed), 80, LENGTHS), by_definition(relative)[2]
    assert StringCosts(labels, relative).renames(30).tolist() == [
        [rename(old, new) for new in labels[30:]] for old in labels[:30]
    ]


@pytest.mark.parametrize("relative", [False, True])
def test_ordered(relative, workers, simd):
    check_distances(0, relative, True, workers)


@pytest.mark.parametrize("relative", [False, True])
def test_the_algorithms_for_large_pairs(relative, tuned):
    check_distances(1, relative, True)


@pytest.mark.parametrize("relative", [False, True])
def test_unordered(relative, workers):
    check_distances(2, relative, False, workers, most=7)
