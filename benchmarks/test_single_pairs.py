from functools import partial

import pytest
from peers import EDIT_PEERS
from workloads import shape

import treekern as tk

PAIRS = [(name, size) for size in (1000, 5000) for name in ("left", "right", "binary", "random")]
PAIRS += [("similar", 5000)]


@pytest.mark.parametrize(("name", "size"), PAIRS)
class TestShapes:
    @pytest.mark.parametrize("peer", EDIT_PEERS)
    def test_peer(self, timed, name, size, peer):
        if size > 1000 and peer == "edist":
            pytest.skip("the slower peer would take minutes")
        convert, compare = EDIT_PEERS[peer]()
        a, b = shape(name, size)
        if name == "left":  # its mirror image is the same problem, and kinder to the peers
            a, b = (tk.Tree.from_object(t, children=lambda n: n.children[::-1]) for t in (a, b))
        wanted, call = tk.distance(*shape(name, size)), partial(compare, convert(a), convert(b))

        def run():
            assert call() == wanted

        timed(f"one pair, {name} {size}", peer, run, peer=True, rounds=5 if size == 1000 else 2)

    def test_treekern(self, timed, name, size):
        call = partial(tk.distance, *shape(name, size), workers=1)
        timed(f"one pair, {name} {size}", "treekern", call, rounds=5, plot=size > 1000)


def test_zigzag_beside_binary(timed):
    call = partial(tk.distance, *shape("zigzag", 1000), workers=1)
    timed("one pair, binary 1000", "treekern on zigzag 1000", call)


@pytest.mark.parametrize("size", [2000, 1000])
def test_doubling_a_zigzag(timed, size):
    call = partial(tk.distance, *shape("zigzag", size), workers=1)
    timed("doubling a zigzag", f"{size} nodes", call, peer=size == 2000, rounds=3)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("name", "size"), [("random", 5000), ("zigzag", 1000)])
def test_threads(timed, name, size, workers):
    call = partial(tk.distance, *shape(name, size), workers=workers)
    timed(f"threads: one pair, {name} {size}", f"{workers} threads", call, peer=workers == 1)
