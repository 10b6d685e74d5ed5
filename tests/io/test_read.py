import gzip
import io

import pytest

import treekern as tk


@pytest.fixture
def read(tmp_path):
    def read(content, name="trees.txt", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tk.read(path, **options)

    return read


def words(*heads):
    return "".join(
        f"{k}\tw{k}\t_\tP{k}\t_\t_\t{head}\tr{k}\t_\t_\n" for k, head in enumerate(heads, 1)
    )


@pytest.mark.parametrize(
    "content",
    [
        "{S{a}{b}}\n{T{c}}\n",
        "\ufeff{S{a}{b}}  \r\n\r\n  {T{c}}",
        "(S a b)\n(T c)",
        "( (S\n\t(a)\n\tb) )\n\n(\n(T c)\n)\n",
    ],
)
def test_brackets(read, content):
    assert read(content) == tk.Corpus(["{S{a}{b}}", "{T{c}}"])


@pytest.mark.parametrize(
    "content", ["x y\t{S{a}}\n1\t{T}\n", "x y\t(S\n\t(a))\r\n1 \t (T)", "x y\t( (S a))\n1\t(T)\n"]
)
def test_classes_are_kept(read, content):
    assert read(content) == tk.Corpus(["{S{a}}", "{T}"], classes=["x y", "1"])


def test_numeric_classes_are_not_taken_for_conllu(read):
    assert read("1\t(a b)\n-1\t(c)\n").classes == ["1", "-1"]


def test_unusual_spaces(read):
    assert read("(S\xa0(A\xa0a\xa0)\xa0b)")[0] == tk.parse("(S (A a) b)")
    assert [leaf.label for leaf in read("(S \u3000 a\xa0b)")[0].children] == ["\u3000", "a\xa0b"]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("", 1, "empty"),
        ("{a}\n{b{c}\n{d}\n", 2, "never closed"),
        ("{a}\n\n{b}}\n", 3, "closes nothing"),
        ("{a}\n{b} c\n", 2, "text after a tree"),
        ("{a}\n(b)\n", 2, "expected a tree"),
        ("(a)\n(b (c)\n(d)\n", 2, "never closed"),
        ("( (a))\n( (b)\n( (c))\n", 2, "still open"),
        ("x\t(a (b)\ny\t(c))\n", 1, "never closed"),
        ("(a\n b)\n)\n", 3, "closes nothing"),
        ("x\t(a)\n(b)\n", 2, "no class"),
        ("class\ttree\nx\t(a)\n", 1, "expected a tree"),
        (words(0, 3, 2), "[23]", "cycle"),
        (words(0, 2), 2, "cycle"),
        (words(0) + "\n" + words(0, 7), 4, "not in the sentence"),
        (words(0, -1), 2, "not in the sentence"),
        (words(0, "_"), 2, "no head"),
        (words(0, "x"), 2, "not a CoNLL-U word"),
        (words(0, 1) + words(0), 3, "blank line"),
        (words(0, 1)[:-5], 2, "10 columns"),
        (words(0) + "\n# text = Lost.\n\n" + words(0), 3, "no words"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(read, content, line, cause):
    with pytest.raises(tk.FormatError, match=rf"trees\.txt, line {line}: .*{cause}"):
        read(content)


def test_dependency_encodings(read):
    def tree(**options):
        return read("# a comment\n" + words(2, 0, 2), **options)[0]

    assert tree() == tk.parse("(r2 r1 r3)")
    assert tree(label="form") == tk.parse("(w2 w1 w3)")
    assert tree(label=["upos", "DEPREL"]).label == ("P2", "r2")
    grct = "(rel:r2 (rel:r1 (pos:P1 w1)) (pos:P2 w2) (rel:r3 (pos:P3 w3)))"
    assert tree(scheme="grct") == tk.parse(grct)
    lct = "(w2 (w1 pos:P1 rel:r1) (w3 pos:P3 rel:r3) pos:P2 rel:r2)"
    assert tree(scheme="lct") == tk.parse(lct)


def test_several_roots_make_a_forest(read):
    assert list(read(words(0, 1, 0))) == [tk.Forest(["(r1 r2)", "(r3)"])]


def test_ranges_and_empty_nodes_are_not_words(read):
    blank = "\tx" + "\t_" * 8 + "\n"
    assert read("1-2" + blank + words(0, 1) + "2.1" + blank)[0] == tk.parse("(r1 r2)")


def test_a_label_column_must_exist_and_hold_something(read):
    with pytest.raises(ValueError, match="label must be one of"):
        read(words(0), label="pos")
    with pytest.raises(tk.FormatError, match="lemma is '_' on every word"):
        read(words(0), label="lemma")


def test_newick(read):
    wanted = tk.Corpus(["{{A}{x{B;}{C}}}", "{{D}{}}"])
    assert read("[note] (A:0.1,\n ('B;',C[&x])x:2);\n(D,);\n") == wanted
    assert read("('it''s (so)':1e-3[x[y]],b : .5{7})95:0:1;") == tk.Corpus(["{{it's (so)}{b}}"])
    assert read("(a:0.1 #1,b:NA,c:-nan,d:2{Test});") == tk.Corpus(["{{a}{b}{c}{d}}"])
    assert read("(a,b);\n(c)\n(d,e)", "trees.nwk").sizes.tolist() == [3, 2, 3]
    for content, cause in [
        ("(a,b);\n(a,(b);", "unbalanced"),
        ("(a);\nA\n(b,c);", "';' missing"),
        ("(a):1\nb:2;", "missing"),
        ("(a);\n(a,b(c,d));", "',' missing"),
        ("(a);\n(a:1 b:2,c:3);", "missing"),
        ("(a);\n(a:1b:2,c:3);", "missing"),
        ("(a);\n(a);;", "ends no tree"),
    ]:
        with pytest.raises(tk.FormatError, match=f"line 2: .*{cause}"):
            read(content, "trees.nwk")


def test_files_that_were_joined_with_their_boms(read):
    assert read("\ufeffa\t(S a)\n" * 2).classes == ["a", "a"]


CLEAN = {
    "a.trees": "{é{b c}}\n{木}\n",
    "a.mrg": "x\t(S é\n b)\ny\t(T 木)\n",
    "a.conllu": words(0, 1).replace("r1", "é") + "\n" + words(0),
    "a.nwk": "(é,b)c;\n(木);\n",
}
SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "spaces": lambda text: "\n\n" + text.replace("\n", "  \n") + "\n\n",
    "no final newline": str.rstrip,
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them(read, name, save):
    assert read(save(CLEAN[name]), "木" + name.upper()) == read(CLEAN[name], name)


@pytest.mark.parametrize("name", CLEAN)
def test_standard_input(read, name, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN[name].encode())))
    assert tk.read("-") == read(CLEAN[name], name)


def test_other_encodings_are_never_guessed(read):
    content = "{a}\n{café}\n".encode("cp1252")
    with pytest.raises(tk.FormatError, match=r"line 2: .*give its encoding"):
        read(content)
    assert read(content, encoding="cp1252")[1].label == "café"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (lambda: bytes(100), "binary"),
        (lambda: gzip.compress(b"{a}\n" * 99)[:-9], "damaged"),
        (lambda: gzip.compress(b" " * 2**22) * 40, "over the limit of .* bytes"),
        (lambda: "{" * 1_000_001, "over the limit of .* levels"),
        (lambda: "(a" * 1_000_001, "over the limit of .* levels"),
        (lambda: "{" + "{}" * 10_000_000 + "}", "over the limit of .* nodes"),
        (lambda: "{" + "a" * 1_000_001 + "}", "over the limit of .* characters"),
        (lambda: words(0).replace("w1", "a" * 1_000_001), "over the limit of .* characters"),
        (lambda: "(" * 1_000_001 + "a,b" + ")" * 1_000_001 + ";", "over the limit of .* levels"),
    ],
)
def test_what_is_refused(read, make, cause):
    with pytest.raises(tk.FormatError, match=cause):
        read(make())


def test_conllu_lined_up_with_spaces(read):
    assert read(words(2, 0).replace("\t", "   ")) == read(words(2, 0))
