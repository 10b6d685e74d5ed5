"""Where several mappings are cheapest, each layer gives the one that its original does."""

import random

import apted
import edist.ted
import pytest
import zss
from edist import tree_edits

import treekern as tk
from tests.compat.test_asking import COSTS, Drawn, pairs
from tests.compat.test_compat import adjacency, as_nodes
from treekern.compat import apted as our_apted
from treekern.compat import edist as our_edist
from treekern.compat import zss as our_zss

# The larger ones reach the bands and the stripes.
PAIRS = [*pairs(2, 120, 1, 14), *pairs(3, 10, 50, 90)]
EXACT = {"quarters": ([0.25, 0.5, 1.5], [0, 0.25, 1.0]), "zeros": COSTS["zeros"]}


@pytest.mark.parametrize("costs", [(1, 1, 1), (1, 2, 3), (2, 1, 1), (0.5, 0.25, 0.75), *EXACT])
def test_apted(costs):
    rng = random.Random(0)
    for texts in PAIRS:
        trees = list(map(apted.helpers.Tree.from_text, texts))
        if costs in EXACT:
            ours, theirs = Drawn(rng, *EXACT[costs]), apted.Config()
            theirs.delete, theirs.insert, theirs.rename = ours.delete, ours.insert, ours.rename
        else:
            ours, theirs = (module.PerEditOperationConfig(*costs) for module in (our_apted, apted))
        theirs.valuecls = float
        wanted = apted.APTED(*trees, theirs).compute_edit_mapping()
        assert our_apted.APTED(*trees, ours).compute_edit_mapping() == wanted


@pytest.mark.parametrize("costs", [None, "unit", "zeros", "tenths", "infinite"])
def test_edist(costs):
    rng = random.Random(0)
    for texts in PAIRS:
        x, y = (adjacency(tk.parse(text)) for text in texts)
        if costs is None:
            found, wanted = (m.standard_ted_backtrace(*x, *y) for m in (our_edist, edist.ted))
        else:
            drawn = Drawn(rng, *COSTS[costs])
            table = drawn.renames | {(old, None): cost for old, cost in drawn.deletes.items()}
            table |= {(None, new): cost for new, cost in drawn.inserts.items()}
            found, wanted = (
                m.ted_backtrace(*x, *y, lambda *pair, table=table: table[pair])
                for m in (our_edist, edist.ted)
            )
        assert found == wanted
        assert wanted == found
        script = tree_edits.alignment_to_script(found, *x, *y)
        assert script == tree_edits.alignment_to_script(wanted, *x, *y)
        if costs is None:
            assert script.apply(*x) == y


def test_zss_gives_all_of_the_originals_operations_in_their_order():
    for texts in PAIRS[:120]:
        trees = [as_nodes(zss, tk.parse(text)) for text in texts]
        found, wanted = (
            [(op.type, id(op.arg1), id(op.arg2)) for op in operations]
            for _, operations in (
                module.simple_distance(*trees, return_operations=True) for module in (our_zss, zss)
            )
        )
        assert [operation for operation in found if operation in wanted] == wanted
