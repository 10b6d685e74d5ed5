"""The compatibility layers beside the originals, on the same foreign trees."""

from functools import partial

import pytest
from workloads import corpus

from treekern.compat import apted as our_apted
from treekern.compat import zss as our_zss


def pairs(convert, count):
    trees = [convert(tree) for tree in corpus("functions")[: 2 * count]]
    return list(zip(trees[::2], trees[1::2], strict=True))


def layer(name, ours):
    return ours if name == "treekern" else pytest.importorskip(name)


@pytest.mark.parametrize("name", ["apted", "treekern"])
def test_apted(timed, name):
    def run(module, trees):
        return [module.APTED(a, b).compute_edit_distance() for a, b in trees]

    trees = pairs(lambda tree: our_apted.helpers.Tree.from_text(str(tree)), 12)
    module, wanted = layer(name, our_apted), run(our_apted, trees)

    def checked():
        assert run(module, trees) == wanted

    timed(
        "apted's interface",
        name,
        checked,
        peer=name == "apted",
        rounds=2 if name == "apted" else 100,
        plot=True,
    )


@pytest.mark.parametrize("name", ["zss", "treekern"])
def test_zss(timed, name):
    def convert(tree):
        return our_zss.Node(tree.label, [convert(child) for child in tree.children])

    module, trees = layer(name, our_zss), pairs(convert, 4)
    wanted = [our_zss.simple_distance(a, b) for a, b in trees]

    def checked():
        assert [module.simple_distance(a, b) for a, b in trees] == wanted

    timed(
        "zss's interface",
        name,
        checked,
        peer=name == "zss",
        rounds=1 if name == "zss" else 100,
        plot=True,
    )


class Callback(our_apted.Config):
    def rename(self, a, b):
        return int(a.name != b.name)


@pytest.mark.parametrize("name", ["the calls alone", "treekern"])
def test_callback(timed, name):
    trees = pairs(lambda tree: our_apted.helpers.Tree.from_text(str(tree)), 12)
    nodes = [[walked.nodes for walked in our_apted.APTED(*pair)._trees] for pair in trees]

    def calls(rename=Callback().rename):  # noqa: B008
        return [[[rename(x, y) for y in second] for x in first] for first, second in nodes]

    def ours(config):
        return [our_apted.APTED(a, b, config).compute_edit_distance() for a, b in trees]

    assert ours(Callback()) == ours(None)
    call = partial(ours, Callback()) if name == "treekern" else calls
    timed("a Python cost callback", name, call, peer=name != "treekern", rounds=15)
