"""TSED against its definition, and against the ``tsed`` package."""

import random

import pytest
import tree_sitter
import tree_sitter_python

import treekern as tk
from tests.metrics import originals
from tests.oracles import zhang_shasha
from treekern.metrics import tsed
from treekern.metrics.scoring import METRICS

PYTHON = tree_sitter.Language(tree_sitter_python.language())
STATEMENTS = {
    "python": [
        "x = f(a, b + 1)\n",
        "def g(n, k=2):\n    return [n * i for i in k]\n",
        "if a:\n    pass\nelse:\n    y = 'é'  # why\n",
        "import os.path\n",
        "while (x < 3): x += 1\n",
    ],
    "java": ["int x = f(a, 1);", "class A { void g(int n) { return; } }", "if (a) { b(); }"],
}


def programs(language, seed, damage=0):
    rng, found = random.Random(seed), []
    for _ in range(60):
        text = "".join(rng.choices(STATEMENTS[language], k=rng.randint(1, 2)))
        for _ in range(damage):
            place = rng.randrange(len(text))
            text = text[:place] + rng.choice(["", "", "(", ")", "$"]) + text[place + 1 :]
        found.append(text)
    return found


def literal_tsed(*sources):
    def tree(node):
        named = [k for k, child in enumerate(node.children) if child.is_named]
        fields = [f"{name}:" for name in map(node.field_name_for_child, named) if name]
        return tk.Tree([node.type, *fields][-1], map(tree, node.named_children))

    a, b = (tree(tree_sitter.Parser(PYTHON).parse(text.encode()).root_node) for text in sources)
    return max(0, 1 - zhang_shasha(a, b) / max(len(list(a.preorder())), len(list(b.preorder()))))


def test_definition(workers):
    predicted, true = programs("python", 0), programs("python", 1)
    wanted = list(map(literal_tsed, predicted, true))
    assert tsed(predicted, true, PYTHON, workers=workers) == pytest.approx(wanted, abs=1e-12)


@pytest.mark.parametrize("damage", [0, 1, 3])
@pytest.mark.parametrize("language", STATEMENTS)
def test_the_package(language, damage):
    score = originals.tsed(language)
    predicted, true = programs(language, 0, damage), programs(language, 1)
    assert tsed(predicted, true, language).tolist() == list(map(score, predicted, true))


def test_code_too_deep_to_print():
    scores = METRICS["tsed"]("python").score(["-" * 100_000 + "1", "x\n" * 3000], ["x"] * 2)
    assert scores.problems == ["unparsable", None]


def test_script():
    (operation,) = METRICS["tsed"]("Python").explain("x = 1", "x = a").operations
    assert (operation.old, operation.new) == ("integer", "identifier")


def test_unknown_language():
    with pytest.raises(ImportError, match="pip install tree-sitter-no-such"):
        tsed([], [], "no_such")
    with pytest.raises(ValueError, match="'cpp'"):
        tsed([], [], "c++")
    with pytest.raises(TypeError, match="language must be"):
        tsed([], [], None)
