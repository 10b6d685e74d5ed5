import random

import conllu as library
import pytest

import treekern as tk
from treekern.io import conllu
from treekern.io.dependencies import find_dependents, postorder
from treekern.io.text import Text

LAYOUTS = {
    "CoNLL-X": "{id} {form} _ N {tag} _ {head} {rel} _ _",
    "eight columns": "{id} {form} _ N {tag} _ {head} {rel}",
    "CoreNLP": "{id} {form} _ {tag} O {head} {rel}",
    "Sketch Engine": "{id} {form} _ {tag} {head} {rel}",
    "Malt-TAB": "{form} {tag} {head} {rel}",
    "CoNLL-2009": "{id} {form} _ _ {tag} X _ _ {head} 0 {rel} x _ _",
    "CoNLL-2009, predicted": "{id} {form} _ _ _ {tag} _ _ -1 {head} _ {rel} _ _ A0",
}
WORDS = [(1, "1", "CD", 2, "num"), (2, "#", "SYM", 3, "sbj"), (3, "fell", "VBD", 0, "root")]


def read(content, **options):
    return conllu.read(Text("t.conll", content), **options)


def written(layout, separator="\t"):
    lines = [layout.format(id=i, form=f, tag=t, head=h, rel=r) for i, f, t, h, r in WORDS]
    return "\n".join(lines).replace(" ", separator) + "\n"


@pytest.mark.parametrize("separator", ["\t", " ", "   ", " \t"])
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(layout, separator):
    content = "# a comment\n" + written(layout, separator) + "\n" + written(layout, separator)
    assert conllu.recognise(Text("", content))
    assert read(content) == tk.Corpus(["(root (sbj num))"] * 2)
    assert read(content, label="form")[0] == tk.parse("(fell (# 1))")
    assert read(content, label="xpos")[0] == tk.parse("(VBD (SYM CD))")
    assert next(conllu.sentences(Text("", content))).heads == [1, 2, -1]


def test_four_columns_with_ids():
    assert read(written("{id} {form} {head} {rel}"), label="form")[0] == tk.parse("(fell (# 1))")


def test_a_layout_has_only_its_own_columns():
    content = written("{form} {tag} {head}")
    assert read(content, label="xpos")[0] == tk.parse("(VBD (SYM CD))")
    with pytest.raises(tk.FormatError, match="no relations"):
        read(content)
    with pytest.raises(ValueError, match="label must be one of 'form', 'xpos', 'head'"):
        read(content, label="upos")


def test_declared_columns():
    header = "# global.columns = ID HEAD MY:TAG FORM DEPREL\n"
    content = header + written("{id} {head} {tag} {form} {rel}")
    assert conllu.recognise(Text("", content))
    assert read(content + "\n" + content, label="MY:TAG") == tk.Corpus(["(VBD (SYM CD))"] * 2)
    with pytest.raises(tk.FormatError, match=r"line 6: .*differ"):
        read(content + "\n" + content.replace("FORM", "LEMMA"))
    with pytest.raises(tk.FormatError, match="no HEAD"):
        read(content.replace("HEAD", "X"))
    with pytest.raises(tk.FormatError, match=r"line 1: .*global\.columns"):
        read(content.removeprefix(header))


def test_names():
    sentence = written(LAYOUTS["CoNLL-X"]) + "\n"
    assert read(sentence).names is None
    named = f"# sent_id = a 1\n# text = x\n{sentence}{sentence}# sent_id c\n{sentence}"
    assert read(named).names == ["a 1", None, "c"]


def test_a_spreadsheets_quotes():
    word = "1\t{}\t_\t_\t_\t_\t0\troot\t_\t_\n"
    saved = '"# sent_id = a,b"\t\t\n' + word.format('""""')
    assert conllu.recognise(Text("", saved))
    assert read(saved).names == ["a,b"]
    assert read(saved, label="form") == read(word.format('"'), label="form")


@pytest.mark.parametrize(
    "content",
    [
        "1\t(a b)",
        "1\t(a 0 b)\n2\t(c)",
        "(S a 0 b)",
        "(S (, ,) (CD 1,000))",
        "Chapter the 2 begins",
        "1 cup of flour and 2 eggs",
        "1\tgood\t0\tx\n2\tbad\t0\ty",
        "# only a comment",
        "# a comment\n(S a)",
    ],
)
def test_what_is_not_conll(content):
    assert not conllu.recognise(Text("", content))


def slow_tree(node, columns, scheme):
    word = node.token
    cells = tuple(word[column] for column in columns)
    label = cells if len(cells) > 1 else cells[0]
    before, after = (
        [slow_tree(c, columns, scheme) for c in node.children if (c.token["id"] > word["id"]) == k]
        for k in (False, True)
    )
    tag = "pos:" + (word["upos"] if word["upos"] != "_" else word["xpos"])
    relation = "rel:" + word["deprel"]
    if scheme == "plain":
        return tk.Tree(label, before + after)
    if scheme == "grct":
        return tk.Tree(relation, [*before, tk.Tree(tag, [tk.Tree(label)]), *after])
    return tk.Tree(label, [*before, *after, tk.Tree(tag), tk.Tree(relation)])


@pytest.mark.parametrize("letters", ["abé", "a木ĉ", "a😀ĉ"])  # each width of Python's strings
@pytest.mark.parametrize("scheme", conllu.SCHEMES)
@pytest.mark.parametrize("columns", [["form"], ["head"], ["form", "deprel", "id"]])
def test_random_sentences_agree_with_the_conllu_library(letters, scheme, columns):
    rng, content = random.Random(0), ""
    for _ in range(60):
        order = rng.sample(range(1, (n := rng.randrange(1, 12)) + 1), n)
        heads = {word: rng.choice(order[:k] or [0]) for k, word in enumerate(order)}
        for word in range(1, n + 1):
            form, tag = "".join(rng.choices(letters, k=rng.randrange(1, 6))), rng.choice("_NV")
            content += f"{word}\t{form}\t_\t{tag}\tx\t_\t{heads[word]}\t{rng.choice('rs')}\t_\t_\n"
        content += "\n"
    wanted = tk.Corpus([slow_tree(s.to_tree(), columns, scheme) for s in library.parse(content)])
    corpus = read(content, label=columns, scheme=scheme)
    assert corpus == wanted
    assert sorted(map(repr, corpus.vocabulary)) == sorted(map(repr, wanted.vocabulary))


def test_orders_of_a_forest():
    heads = [2, -1, -1, 0, 2, 1]
    assert postorder(heads) == ([5, 1, 3, 0, 4, 2], [1, 2, 1, 2, 1, 4])
    assert find_dependents(heads) == ([[3], [5], [0, 4], [], [], [], [1, 2]], [1, 2, 5, 0, 4, 3])
    with pytest.raises(ValueError, match="node 1 is not in"):
        postorder([-1, 2**70])
