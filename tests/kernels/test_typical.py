import json
import math
import random
from collections import defaultdict

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

import treekern as tk
from tests.generate import corpora, random_trees
from tests.kernels.fragment_oracle import partial_fragments, rule_fragments
from treekern.cli import main
from treekern.kernels.fragments import occurrences
from treekern.kernels.fragments.surprise import surprise
from treekern.kernels.fragments.typical import _Holders


def holders_of(X, max_size):
    found = defaultdict(set)
    for k, item in enumerate(X):
        for tree, _ in rule_fragments(item, max_size):
            found[tree, False].add(k)
        for tree in partial_fragments(item, max_size):
            found[tree, True].add(k)
    return {fragment: items for fragment, items in found.items() if len(items) > 1}


def bits(holders, members, among):
    k, d, m, n = (
        len(holders & members & among),
        len(holders & among),
        len(members & among),
        len(among),
    )
    if k * n <= d * m:
        return 0
    ways = sum(math.comb(d, i) * math.comb(n - d, m - i) for i in range(k, min(d, m) + 1))
    return math.log2(math.comb(n, m) / ways)


@pytest.mark.parametrize("total", [7, 300, 100_000])
def test_surprise_is_the_hypergeometric_tail(total):
    rng = np.random.default_rng(total)
    d, m = rng.integers(1, total, (2, 40))
    k = rng.integers(np.maximum(0, d + m - total), np.minimum(d, m) + 1)
    wanted = np.where(k * total > d * m, -hypergeom.logsf(k - 1, total, d, m) / math.log(2), 0)
    assert surprise(k, d, m, total) == pytest.approx(wanted, rel=1e-7)


@pytest.mark.parametrize("max_size", [1, 2, 3, 5])
@given(corpora("ab", 10), st.integers(0, 1000))
def test_the_enumeration_against_brute_force(max_size, X, seed):
    X = X + random_trees(seed, 5, 1, 12, "ab")
    holders, everyone = _Holders(tk.Corpus(X), max_size, 2), np.ones(len(X), np.int64)
    fragments = [holders.example(k, everyone)[:2] for k in range(len(holders))]
    found = {fragment: set(holders.of(k).tolist()) for k, fragment in enumerate(fragments)}
    assert len(found) == len(holders)
    assert found == holders_of(X, max_size)
    assert holders.n_nodes.tolist() == [len(tree) for tree, _ in fragments]


@given(st.integers(0, 1000))
def test_the_lists_against_brute_force(seed):
    X = random_trees(seed, 12, 2, 9, "abc") + random_trees(seed, 12, 2, 9, "bcd")
    groups, everyone = [0] * 12 + [1, 2] * 6, set(range(24))
    holders = holders_of(X, 3)
    n_tests = 3 * len({frozenset(items) for items in holders.values()})
    for group, found in tk.typical_fragments(X, groups, None, alpha=1).items():
        members = {k for k in everyone if groups[k] == group}
        listed = [holders[f.tree, f.partial] for f in found]
        for f, items in zip(found, listed, strict=True):
            assert (f.inside, f.outside) == (len(items & members), len(items - members))
            assert f.surprise == pytest.approx(bits(items, members, everyone))
            assert f.p_value == pytest.approx(min(1, n_tests * 2**-f.surprise))
            assert f.example == min(sorted(items & members), key=lambda k: len(X[k]))
            assert len(f.tree) == min(len(t) for (t, _), same in holders.items() if same == items)
        assert [f.surprise for f in found] == sorted((f.surprise for f in found), reverse=True)
        for items in holders.values():
            if own := bits(items, members, everyone):
                at = listed.index(items) if items in listed else len(listed)
                shares = [
                    (bits(items, members, other) + bits(items, members, everyone - other)) / own
                    for other, f in zip(listed[:at], found, strict=False)
                    if f.surprise > own - 1e-9
                ]
                least = min(shares, default=1)
                assert least > 0.5 - 1e-9 if items in listed else least < 0.5 + 1e-9


def test_random_groups_give_nothing():
    X, rng = tk.Corpus(random_trees(0, 200, 5, 20)), np.random.default_rng(0)
    runs = [tk.typical_fragments(X, rng.integers(4, size=200)) for _ in range(100)]
    assert sum(any(found.values()) for found in runs) <= 5


def test_two_arcs_among_dependents_that_never_repeat():
    rng, X = random.Random(0), []
    for k in range(200):
        head, dependent = rng.choice(
            [("eat", "cats"), ("see", "dogs")] if k < 100 else [("eat", "dogs"), ("see", "cats")]
        )
        X.append(tk.Tree(head, [tk.Tree(f"w{k}"), tk.Tree(dependent), tk.Tree(f"v{k}")]))
    found = tk.typical_fragments(X, np.arange(200) < 100)[True]
    assert {str(f.tree) for f in found} == {"{eat{cats}}", "{see{dogs}}"}
    assert tk.typical_fragments(X, np.arange(200) < 100, top=1)[True] == found[:1]


def test_a_rule_that_is_part_of_another():
    found = tk.typical_fragments(["(NP NN)"] * 10 + ["(NP DT NN)"] * 10, list("a" * 10 + "b" * 10))
    assert [(str(f.tree), f.partial) for f in found["a"]] == [("{NP{NN}}", False)]
    assert [(str(f.tree), f.partial) for f in found["b"]] == [("{DT}", True)]


def test_a_wide_node_of_like_children():
    X = [tk.Tree("list", [tk.Tree("x")] * (50_000 + k)) for k in range(8)] + ["{a}"] * 8
    assert [f.inside for f in tk.typical_fragments(X, [0] * 8 + [1] * 8)[0]] == [8]


def test_too_little_to_compare():
    assert tk.typical_fragments([], []) == {}
    assert tk.typical_fragments(["{a}"] * 9, [0] * 9) == {0: []}
    assert tk.typical_fragments(["{a}", tk.Forest([])], [0, 1]) == {0: [], 1: []}


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"groups": [0]}, ValueError, "1 groups for 2 trees"),
        ({"groups": None}, TypeError, "each item's group"),
        ({"groups": [[0], [1]]}, TypeError, "hashable"),
        ({"groups": np.array([0, np.nan])}, ValueError, "NaN"),
        ({"top": -1}, ValueError, "top"),
        ({"max_size": None}, TypeError, "max_size"),
        ({"alpha": 0}, ValueError, "alpha"),
    ],
)
def test_bad_parameters(options, error, message):
    with pytest.raises(error, match=message):
        tk.typical_fragments(["{a}", "{b}"], **{"groups": [0, 1], **options})


def test_needs_no_scipy(python):
    code = """
        import sys
        sys.modules["scipy"] = sys.modules["sklearn"] = None
        print(tk.typical_fragments(["{a}"] * 9 + ["{b}"] * 9, [0] * 9 + [1] * 9)[1][0].tree)
    """
    assert python(code) == "{b}\n"


def cluster(path, *options):
    result = CliRunner().invoke(main, ["cluster", str(path), "-k", "2", *map(str, options)])
    assert result.exit_code == 0, result.stderr
    return result


def test_the_command_lists_them(tmp_path, examples):
    path, output = tmp_path / "a.trees", tmp_path / "out.json"
    path.write_text("{a{b}}\n" * 9 + "{x{y}{z}}\n" * 10)
    assert "{a}: in 9 of 9, and 0 of 10 others; see item 1\n" in cluster(path).stdout
    cluster(path, "-o", output)
    report = json.loads(output.read_text())
    assert report["version"] == 2
    for group in report["clusters"]:
        (fragment,) = group["fragments"]
        assert (fragment["inside"], fragment["outside"]) == (group["size"], 0)
        assert report["items"][fragment["example"] - 1]["cluster"] == group["cluster"]
    assert cluster(examples / "questions.tsv").stdout.count("none beyond chance") == 2


@pytest.mark.filterwarnings("default")
def test_the_command_keeps_its_clusters_if_memory_is_short(tmp_path, monkeypatch):
    monkeypatch.setattr(occurrences, "memory_limit", lambda: 10**6)
    wide = "{r" + "".join(f"{{{k}}}" for k in range(300)) + "}\n"
    (tmp_path / "a.trees").write_text(wide * 8 + "{a}\n" * 8)
    result = cluster(tmp_path / "a.trees")
    assert "up to size 2" in result.stderr
    assert result.stdout.count("in 8 of 8") == 2
