import random

import newick as library
import pytest

import treekern as tk
from treekern.io import newick
from treekern.io.text import Text


def read(content):
    return newick.read(Text("t.nwk", content))


@pytest.mark.parametrize(
    ("content", "trees"),
    [
        ("(a,b)\n(c,(d,e)f)g:1\n[&R] (h);", ["{{a}{b}}", "{g{c}{f{d}{e}}}", "{{h}}"]),
        ("(a,\nb)\n:0.5\n;(c,d)\nroot;", ["{{a}{b}}", "{root{c}{d}}"]),
        ("(([x]),[y]);", ["{{{}}{}}"]),
        ("a;(,);", ["{a}", "{{}{}}"]),
        ("(Jo's_newt,'a_b',5'end);", ["{{Jo's newt}{a_b}{5'end}}"]),
        (r"('it''s (so);','it\'s','');", ["{{it's (so);}{it's}{}}"]),
        ("([it's [nested]]a:1e-3[&&NHX:S=x,y],b : .5)95:0:1[0.5];", ["{{a}{b}}"]),
        ("(((1,2.5)0.98:1,(c)80.5/95)1e-3,(d)-/70%)100;", ["{{{{1}{2.5}}{{c}}}{{d}}}"]),
        ("((a)'95',(b)9x,(c)1.2.3,(d)-)n1/95;", ["{n1/95{95{a}}{9x{b}}{1.2.3{c}}{-{d}}}"]),
        ("(a:NA,b:-nan,c:inf,d:2{7},e {Test},f:);", ["{{a}{b}{c}{d}{e}{f}}"]),
        (
            "((a #1,b: 1 # 2)$1,(c,d) '>.06<.08',(e,f)'B(.1, .2)')@0.5;",
            ["{{{a}{b}}{{c}{d}}{{e}{f}}}"],
        ),
        ("((a #0.25 : 0.1,b)>0.1<0.2,c);", ["{{{a}{b}}{c}}"]),
        ("(lane#1,(x)#H1,#H1);", ["{{lane#1}{#H1{x}}{#H1}}"]),
        (
            " 3  2\n\n((a#1, b), c); // first\n(a,b,c)\n// end\nNotes (kept).",
            ["{{{a}{b}}{c}}", "{{a}{b}{c}}"],
        ),
        ("1\n(a,b);\n(c,d);", ["{{a}{b}}", "{{c}{d}}"]),
    ],
)
def test_trees(content, trees):
    assert read(content) == tk.Corpus(trees)
    assert newick.recognise(Text("", content)) == (content[0] != "a")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("(a,(b);", "never closed"),
        ("(a,b));", "unbalanced"),
        ("(a,b),c;", "unbalanced"),
        ("(a,b)(c,d);", "';' missing"),
        ("a\n(b,c);", "';' missing"),
        ("(a b,c);", "single quotes"),
        ("(a:1b:2,c);", "',' missing"),
        ("(a:x,c);", "',' missing"),
        ("('a,b);\n", "quotation mark"),
        ("(a[,b);\n", "comment"),
        (";", "ends no tree"),
        ('"(a,b);"', "double quotes"),
    ],
)
def test_errors(content, cause):
    with pytest.raises(tk.FormatError, match=f"line 2: .*{cause}"):
        read("(x,y);\n" + content)
    assert newick.recognise(Text("", "(x,y);\n" + content))


def test_a_paml_file_that_lacks_a_tree():
    with pytest.raises(tk.FormatError, match="promises 2 trees"):
        read("2 2\n(a,b);")


def test_depth():
    ladder = "(" * 100_000 + "a" + ",b)" * 100_000
    assert newick.recognise(Text("", ladder))
    assert read(ladder).sizes.tolist() == [200_001]
    with pytest.raises(tk.FormatError, match="1,000,000 levels"):
        read("(" * 1_000_001)
    with pytest.raises(tk.FormatError, match="1,000,000 characters"):
        read("(" + "a" * 1_000_001 + ");")


@pytest.mark.parametrize(
    "content",
    [
        "(S (, ,) (CD 1,000))",
        "(CD 1,000)",
        "( (S (: ;)\n (NP a,b)))",
        "(a)\n(b)",
        "(())\n(S (, ,))",
        "((...))",
        "1\t(a b)",
        "(Well, yes) he said.",
        "[1, 2]",
        "{a,b}",
    ],
)
def test_what_is_not_newick(content):
    assert not newick.recognise(Text("", content))


def test_random_trees_agree_with_the_newick_library():
    rng = random.Random(0)

    def write(depth):
        children = [write(depth - 1) for _ in range(rng.randrange(4) if depth else 0)]
        name = rng.choice(["", "a", "木", "0.95", "'x, (y)'", "'it''s'"])
        tail = rng.choice(["", ":1", ":2e-3", ":0.1[&&NHX:S=x]"])
        tail = tail or ("[note]" if name else ":3")  # the library refuses "()"
        return (f"({','.join(children)})" if children else "") + name + tail

    def label(node):
        return "" if node.descendants and node.name == "0.95" else node.unquoted_name or ""

    for _ in range(300):
        source = f"({write(4)},{write(2)});"
        (root,) = library.loads(source, strip_comments=True)
        wanted = tk.Tree.from_object(root, label, lambda n: n.descendants)
        assert list(read(source)) == [wanted]
