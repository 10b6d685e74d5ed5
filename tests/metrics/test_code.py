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


def test_unknown_language(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(ImportError, match="pip install tree-sitter-c-sharp"):
        tsed([], [], "csharp")
    with pytest.raises(ValueError, match="'cpp'"):
        tsed([], [], "c++")
    with pytest.raises(TypeError, match="language must be"):
        tsed([], [], None)


@pytest.mark.parametrize(
    ("name", "advice"),
    [("py", "mean 'python'"), ("Pyton", "mean 'python'"), ("no_such", "check its name")],
)
def test_no_package_name_is_guessed(name, advice):
    with pytest.raises(ImportError, match=advice) as caught:
        tsed([], [], name)
    assert "pip install" not in str(caught.value)


CODE = "def g(n):\n    return n + 1\n"
DOCUMENTED = 'def g(n):\n    """Use:\n\n```python\ng(1)\n```\n    """\n    return n\n'


@pytest.mark.parametrize("language", ["python", PYTHON])
@pytest.mark.parametrize(
    "chat",
    [
        "```python\n{}```",
        "Here's the 関数:\n\n```\n{}```\nThat's all.",
        "Sure: ```py\r\n{}",
        "```bash\npip install g\n```\nThen:\n~~~Python\n{}~~~",
        "<think>\n```python\npass\n```\n</think>\n```python\n{}```",
        "<think>Hm.</think>\n{}",
    ],
)
def test_code_within_chat(chat, language):
    assert tsed([chat.format(CODE)], [CODE], language)[0] == 1


def test_a_longer_fence_holds_a_shorter_one():
    assert tsed([f"Here:\n````python\n{DOCUMENTED}````"], [DOCUMENTED], "python")[0] == 1


@pytest.mark.parametrize(
    "code",
    [
        DOCUMENTED,
        f"s = '{'表' * 40}'\n{DOCUMENTED}",
        '"""```python\ng(1)\n```"""\nx = 1\n',
        "# ```python\n# g(1)\n# ```\nx = 1\n",
        "x = ~~~y\nz = 1\n",
        's = """\n</think>\n"""\nx = 1\n',
    ],
)
def test_a_fence_within_code_is_code(code):
    assert tsed([code], [CODE], "python")[0] == pytest.approx(literal_tsed(code, CODE))


def test_a_fence_within_broken_code_is_code():
    assert tsed([DOCUMENTED + "x = ("], [DOCUMENTED], "python")[0] > 0.7
    assert tsed([CODE + "```\nIt adds."], [CODE], "python")[0] > 0.5
