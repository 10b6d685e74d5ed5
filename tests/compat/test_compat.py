"""Each layer against the package that it stands in for."""

import math
import operator
import pickle
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from types import SimpleNamespace

import apted
import edist.ted
import numpy as np
import pytest
import zss
from click.testing import CliRunner
from table_recognition_metric import TEDS as PublishedTEDS

from tests.generate import chain, random_trees
from tests.metrics.samples import random_table
from treekern.compat import apted as our_apted
from treekern.compat import edist as our_edist
from treekern.compat import zss as our_zss
from treekern.compat.apted.__main__ import main

TREES = random_trees(0, 60, 1, 14, ["a", "bb", "abc", ""])
PAIRS = list(zip(TREES[::2], TREES[1::2], strict=True))


def configs(module):
    class Lengths(module.Config):
        def delete(self, node):
            return len(node.name) + 1

        def rename(self, a, b):
            return abs(len(a.name) - len(b.name))

    class Real(module.Config):
        def rename(self, a, b):
            return math.inf if a.name == "a" != b.name else math.sqrt(len(a.name) * len(b.name))

        def cost_key(self, node):
            return node.name or None

    class Floats(module.Config):
        valuecls = float

    constant = [module.PerEditOperationConfig(*costs) for costs in ((1, 2, 3), (0.4, 0.4, 0.6))]
    return [None, Lengths(), Real(), Floats(), *constant]


@pytest.mark.parametrize("number", range(6))
def test_apted(number):
    for pair in PAIRS:
        wanted = apted.APTED(
            *(apted.helpers.Tree.from_text(str(t)) for t in pair), configs(apted)[number]
        ).compute_edit_distance()
        a, b = (our_apted.helpers.Tree.from_text(str(tree)) for tree in pair)
        ours = our_apted.APTED(a, b, configs(our_apted)[number])
        assert ours.compute_edit_distance() == pytest.approx(wanted)
        if number != 2:
            assert type(ours.compute_edit_distance()) is type(wanted)
        mapping = ours.compute_edit_mapping()
        assert ours.mapping_cost(mapping) == pytest.approx(wanted)
        for side, tree in enumerate(pair):
            assert len({id(nodes[side]) for nodes in mapping if nodes[side]}) == len(tree)
        assert a.bracket() == str(pair[0])


def test_apted_with_real_callers():
    class Wrapped(our_apted.Config):
        def children(self, node):
            return (SimpleNamespace(item=child) for child in node.item[1:])

        def rename(self, a, b):
            return Fraction(a.item[0] != b.item[0], 3)

    leaf = ["x"]
    a, b = SimpleNamespace(item=["r", leaf, leaf]), SimpleNamespace(item=["r", ["y"]])
    with ThreadPoolExecutor(2) as pool:
        runs = pool.map(
            lambda _: our_apted.APTED(a, b, Wrapped()).compute_edit_distance(), range(50)
        )
        assert set(runs) == {Fraction(4, 3)}
    assert our_apted.APTED(a, b, Wrapped()).compute_edit_mapping()[0] == (a, b)
    with pytest.raises(AttributeError, match="name"):
        our_apted.APTED(a, b).compute_edit_distance()


def test_apted_callbacks_raise_unchanged():
    error = TypeError("mine")

    class Failing(our_apted.Config):
        def rename(self, a, b):
            raise error

    tree = our_apted.helpers.Tree("a")
    with pytest.raises(TypeError) as caught:
        our_apted.APTED(tree, tree, Failing()).compute_edit_distance()
    assert caught.value is error


def test_apted_without_its_faults():
    Tree = our_apted.helpers.Tree
    with pytest.raises(ValueError, match="never closed"):
        Tree.from_text("{a{b}")
    deep = Tree.from_text(f"{chain(1500)}\n")
    assert deep.bracket() == str(chain(1500))
    assert our_apted.APTED(deep, Tree(["a"])).compute_edit_distance() == 1500
    chained = our_apted.meta_chained_config(our_apted.Config)()
    assert our_apted.APTED(deep, Tree("a"), chained).compute_edit_distance().value == 1499
    deep.children.append(deep)
    with pytest.raises(ValueError, match="own descendant"):
        our_apted.APTED(deep, deep)


def test_apted_command_line(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments))).stdout

    assert run("-t", "{a{b}}", "{a{c}{b}}", "-m") == "1\n2 -> 3\n0 -> 1\n1 -> 2\n"
    (tmp_path / "a").write_text("{a}\n")
    assert run("-v", "-m", "-f", tmp_path / "a", tmp_path / "a").splitlines()[::2] == [
        "distance:             0",
        "{a} -> {a}",
    ]


def as_nodes(module, tree):
    return module.Node(tree.label, [as_nodes(module, child) for child in tree.children])


@pytest.mark.parametrize("options", [{}, {"label_dist": lambda a, b: abs(len(a) - len(b)) / 3}])
def test_zss(options):
    for pair in PAIRS:
        wanted = zss.simple_distance(*(as_nodes(zss, tree) for tree in pair), **options)
        a, b = (as_nodes(our_zss, tree) for tree in pair)
        found, operations = our_zss.simple_distance(a, b, return_operations=True, **options)
        assert (type(found), found) == (type(wanted), pytest.approx(wanted))
        assert sorted(id(op.arg1) for op in operations if op.arg1) == sorted(map(id, a.iter()))
        assert sorted(id(op.arg2) for op in operations if op.arg2) == sorted(map(id, b.iter()))
        costs = (lambda n: 2), (lambda n: len(n.label)), (lambda m, n: 3 * (m.label != n.label))
        assert our_zss.distance(a, b, a.get_children, *costs) == zss.distance(
            a, b, a.get_children, *costs
        )
        assert str(a) == str(as_nodes(zss, pair[0]))


def python(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).strip()


def test_zss_uses_editdistance_where_it_is_installed(tmp_path):
    (tmp_path / "editdistance.py").write_text(
        "from rapidfuzz.distance.Levenshtein import distance as eval"
    )
    code = "import sys; sys.path.append({!r}); import {} as z\n"
    code += "print(z.simple_distance(z.Node('abc'), z.Node('x')))"
    assert {python(code.format(str(tmp_path), m)) for m in ("zss", "treekern.compat.zss")} == {
        "3.0"
    }


def adjacency(tree, rng=None):
    nodes = list(tree.preorder())
    numbers = rng.sample(range(len(nodes)), len(nodes)) if rng else range(len(nodes))
    labels, adj = [None] * len(nodes), [[] for _ in nodes]
    for place, node in enumerate(nodes):
        labels[numbers[place]], child = node.label, place + 1
        for subtree in node.children:
            adj[numbers[place]].append(numbers[child])
            child += len(subtree)
    return labels, adj


def delta(x, y):
    return 1.5 if x is None else 0.7 if y is None else abs(len(x) - len(y)) / 3


def test_edist():
    rng = random.Random(0)
    for pair in PAIRS:
        x, y = map(adjacency, pair)
        shuffled = [adjacency(tree, rng) for tree in pair]
        wanted = edist.ted.standard_ted(*x, *y)
        assert our_edist.standard_ted(*x, *y) == our_edist.standard_ted(*shuffled) == wanted
        wanted = pytest.approx(edist.ted.ted(*x, *y, delta))
        assert our_edist.ted(x, y, delta=delta) == wanted
        alignment = our_edist.ted_backtrace(*shuffled, delta=delta)
        assert alignment.cost(shuffled[0][0], shuffled[1][0], delta) == wanted
        alignment = our_edist.standard_ted_backtrace(*x, *y)
        assert [entry._left for entry in alignment if entry._left >= 0] == list(range(len(x[0])))
        assert [entry._right for entry in alignment if entry._right >= 0] == list(range(len(y[0])))
    assert our_edist.ted([], [], ["a"], [[]]) == 1


@pytest.mark.parametrize("adj", [[[1], [0]], [[1, 1], []], [[2], []], [[-1], []], [[1]]])
def test_edist_refuses_what_is_no_tree(adj):
    with pytest.raises(ValueError, match="no tree"):
        our_edist.standard_ted(["a", "b"], adj, ["a"], [[]])


def test_edist_pairwise():
    X = list(map(adjacency, TREES[:7]))
    wanted = np.array([[edist.ted.ted(x, y, delta=delta) for y in X] for x in X])
    for dist in (
        our_edist.ted,
        edist.ted.ted,
        lambda x, y, delta: our_edist.ted(x, y, delta=delta),
    ):
        assert our_edist.pairwise_distances(X, X, dist, lambda x, y: delta(x, y)) == pytest.approx(
            wanted
        )
    symmetric = our_edist.pairwise_distances_symmetric(X, our_edist.standard_ted)
    assert symmetric.tolist() == [[edist.ted.standard_ted(x, y) for y in X] for x in X]


TABLES = [random_table(random.Random(seed)) for seed in range(2)]


def test_install_reaches_an_unchanged_package():
    output = python(
        "import treekern.compat; treekern.compat.install(); import zss.compare, apted.helpers\n"
        "import table_recognition_metric as metric\n"
        f"print(metric.main.APTED.__module__, zss.Node.__module__, metric.TEDS()(*{TABLES[:2]!r}))"
    ).split()
    assert all(module.startswith("treekern.compat") for module in output[:2])
    assert float(output[2]) == pytest.approx(PublishedTEDS()(*TABLES[:2]))


def test_apted_notices_a_patched_class(monkeypatch):
    trees = [our_apted.helpers.Tree(name) for name in "ab"]
    monkeypatch.setattr(our_apted.Config, "rename", lambda self, a, b: -2e-16)  # as 1 - cosine is
    solver = our_apted.APTED(*trees)
    assert solver.compute_edit_distance() == 0
    assert len(pickle.loads(pickle.dumps(solver)).compute_edit_mapping()) == 1


def test_edist_tells_equal_nodes_of_other_types_apart():
    X = [([node], [[]]) for node in (1, 1.0, True)]
    found = our_edist.pairwise_distances(X, X, our_edist.ted, lambda a, b: type(a) is not type(b))
    assert found.tolist() == (1 - np.eye(3)).tolist()


def test_chained_values_add_as_apteds_do():
    for kind in (apted.helpers.ChainedValue, our_apted.helpers.ChainedValue):
        total = kind(1) + kind(2)
        assert (int(total), bool(total), bool(kind()), total == kind(3)) == (3, True, False, True)


def test_apted_reads_and_writes_brackets_as_the_original():
    rng, Ours = random.Random(0), our_apted.helpers.Tree
    for tree in TREES:
        text = str(tree).replace("bb", rng.choice([" b\\ ", "表\r\n", '"']))
        wanted = apted.helpers.Tree.from_text(text).bracket()
        assert Ours.from_text(text).bracket() == wanted == text
    assert Ours.from_text(" {a{b} {c}}\n").bracket() == "{a{b}{c}}"
    for text in ("", "}", "{a}}", "{a}{b}", "{a{b}x}", "{"):
        with pytest.raises(ValueError):
            Ours.from_text(text)


def slow_difference(x, y, delta):
    time.sleep(0.03)
    return delta(x, y)


def test_edist_pairwise_with_any_function():
    X = [1, 5, 12]
    for cost in (operator.sub, lambda x, y: x - y):  # only the first can go to other processes
        found = our_edist.pairwise_distances(X, X[:2], slow_difference, cost, num_jobs=2)
        assert found.tolist() == [[0, -4], [4, 0], [11, 7]]
        found = our_edist.pairwise_distances_symmetric(X, slow_difference, cost, num_jobs=2)
        assert found.tolist() == [[0, -4, -11], [-4, 0, -7], [-11, -7, 0]]
    assert our_edist.pairwise_distances(X, [], operator.sub).shape == (3, 0)


def test_the_helpers_of_zss():
    for tree in random_trees(0, 60, 1, 12, list("abcd")):
        found = []
        for layer in (zss, our_zss):
            root = as_nodes(layer, tree)
            parts = layer.AnnotatedTree(root, layer.Node.get_children)
            places = {id(node): k for k, node in enumerate(parts.nodes)}
            searches = [(places.get(id(root.get(x))), x in root) for x in "abcde"]
            found.append((str(root), parts.ids, parts.lmds, parts.keyroots, searches))
        assert found[0] == found[1]
