import random

import pytest

import treekern as tk
from treekern.io import dot_bracket
from treekern.io.text import Text

HAIRPIN, OPEN = "(R (P (P U U U)) U)", "(R U U U U U U U U)"
RNAFOLD = """>one of two
GGAAACCA
((...)). ( -1.20)
{(...)}, [ -1.45]
((...)). { -1.20 d=0.52}
((...)). { -1.20 MEA=7.10}
 frequency of mfe structure in ensemble 0.66; ensemble diversity 0.90
>two
AAAAAAAA
........ (  0.00)
........ [ -0.00]
"""


def read(content):
    return dot_bracket.read(Text("t.dbn", content))


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("((...)).\n\n........", None),
        ('"((...))."\n"........"', None),
        ("((..&.)). (-1.00 = -0.90 + -0.10)\n........", None),
        (RNAFOLD, ["one of two", "two"]),
        (">x [100]\nGGAAACCA  -1.20   2.00\n((...)).  -1.20\n........   0.00\n", ["x", "x"]),
        ("GGAAACCA\n((...)). (-1.20)\n>b\n........\n", [None, "b"]),
        ("#Name: a\n#Length: 8\nGGAAA\nCCA\n((...\n)).\n>b\nAAAA\nAAAA\n........", ["a", "b"]),
    ],
)
def test_layouts(content, names):
    assert dot_bracket.recognise(Text("", content))
    assert read(content) == tk.Corpus([HAIRPIN, OPEN])
    assert read(content).names == names


def test_only_labels_that_occur_are_in_the_vocabulary():
    assert set(read("...").vocabulary) == {"R", "U"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("(.)\n((..[[..))..]]", "pseudoknot"),
        ("(.)\n((...)", "never closed"),
        ("(.)\n(...))", "base 6 closes nothing"),
        ("(.)\n((.x.))", "base 4"),
        ("(.)\n(S a)", "expected"),
        ("GGAAACC\n(...)", "5 bases, its sequence 7"),
        ("(.)\n>a\nACGU\n>b\nACGU\n....", "no structure"),
        pytest.param("(.)\n" + "(" * 1_000_001, "1,000,000 levels", id="deep"),
    ],
)
def test_errors(content, cause):
    assert dot_bracket.recognise(Text("", content))
    with pytest.raises(tk.FormatError, match=f"line 2: .*{cause}"):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "(S (. .))",
        "(. .)",
        "(())\n(S a)",
        "(())",
        "1\t(a b)",
        "...\nShe left.",
        "Hello\n...",
        "{a}",
    ],
)
def test_what_is_not_dot_bracket(content):
    assert not dot_bracket.recognise(Text("", content))


def test_random_structures_agree_with_curly_brackets():
    rng = random.Random(0)

    def write(depth):
        parts = range(rng.randrange(1, 4))
        return "".join(f"({write(depth - 1)})" if rng.randrange(depth) else "." for _ in parts)

    structures = [write(5) for _ in range(200)]
    curly = str.maketrans({"(": "{P", ")": "}", ".": "{U}"})
    wanted = tk.Corpus(["{R" + structure.translate(curly) + "}" for structure in structures])
    assert read("\n".join(structures)) == wanted


def test_a_bare_string_with_other_marks_is_not_taken_for_penn():
    with pytest.raises(ValueError, match="dot-bracket"):
        tk.distance("((..--..))", "{a}")
