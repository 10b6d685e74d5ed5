"""The trees that the benchmarks use: public corpora under TREEKERN_DATA, or stand-ins."""

import ast
import os
import random
import sysconfig
from functools import cache
from pathlib import Path

import treekern as tk

DATA = Path(os.environ["TREEKERN_DATA"]) if os.environ.get("TREEKERN_DATA") else None


def grown(rng, size, labels):
    """A random tree whose labels follow Zipf's law."""
    names = rng.choices(labels, [1 / rank for rank in range(1, len(labels) + 1)], k=size)
    children = [[] for _ in names]
    for node in range(size - 1, 0, -1):
        children[rng.randrange(node)].append(tk.Tree(names[node], children[node]))
    return tk.Tree(names[0], children[0])


def random_corpus(count, mean_size, n_labels, seed=0):
    rng, labels = random.Random(seed), [f"l{k}" for k in range(n_labels)]
    sizes = (1 + int(rng.gammavariate(2, mean_size / 2)) for _ in range(count))
    return tk.Corpus(grown(rng, size, labels) for size in sizes)


def library_asts(kinds, smallest, largest, count):
    """Syntax trees from this Python's standard library."""

    def children(node):
        return [c for c in ast.iter_child_nodes(node) if not isinstance(c, ast.expr_context)]

    trees = []
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, kinds):
                tree = tk.Tree.from_object(node, lambda n: type(n).__name__, children)
                if smallest <= len(tree) <= largest:
                    trees.append(tree)
        if len(trees) >= count:
            break
    return tk.Corpus(trees[:count])


# name: (file, how many of its trees, the stand-in)
CORPORA = {
    "dependencies": ("trees/ud_ewt_dev.trees", None, lambda: random_corpus(2000, 12, 50)),
    "constituents": ("trees/gum_const.trees", 1000, lambda: random_corpus(1000, 60, 5000)),
    "functions": (
        "trees/cpython_ast.trees",
        200,
        lambda: library_asts(ast.FunctionDef, 100, 700, 200),
    ),
    "trees of words": ("trees/en_ewt-ud-dev.conllu", None, lambda: random_corpus(2000, 12, 10_000)),
    "questions": ("questions/train.tsv", None, lambda: library_asts(ast.stmt, 10, 40, 4000)),
}


@cache
def corpus(name, whole=False):
    file, count, stand_in = CORPORA[name]
    label = "form" if name == "trees of words" else None
    return tk.read(DATA / file, label=label)[: None if whole else count] if DATA else stand_in()


def write_trees(path, trees):
    Path(path).write_text("".join(f"{tree}\n" for tree in trees), encoding="utf-8")


def spine(rng, size, sides):
    """A path whose leaves hang on the given sides in turn."""
    tree = tk.Tree(rng.choice("abcdefghij"))
    for depth in range(size // 2):
        children = [tree]
        children.insert(sides[depth % len(sides)], tk.Tree(rng.choice("abcdefghij")))
        tree = tk.Tree(rng.choice("abcdefghij"), children)
    return tree


def balanced(rng, size):
    halves = [n for n in (size // 2, (size - 1) // 2) if n]
    return tk.Tree(rng.choice("abcdefghij"), [balanced(rng, n) for n in halves])


def similar(rng, size):
    text = str(grown(rng, size, "abcdefghij"))
    return tk.parse(text), tk.parse(text.replace("{a}", "", 5).replace("{b", "{c", 5))


@cache
def shape(name, size):
    """One pair of trees."""
    if DATA and (path := DATA / f"trees/shapes/{name}_{size}.trees").exists():
        return tuple(tk.read(path))
    rng = random.Random(0)
    if name == "similar":
        return similar(rng, size)
    make = {
        "left": lambda: spine(rng, size, [1]),
        "right": lambda: spine(rng, size, [0]),
        "zigzag": lambda: spine(rng, size, [0, 1]),
        "binary": lambda: balanced(rng, size),
        "random": lambda: grown(rng, size, "abcdefghij"),
    }[name]
    return make(), make()
