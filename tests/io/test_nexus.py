import pytest

import treekern as tk
from treekern.io import nexus
from treekern.io.text import Text

FILE = """#NEXUS
[a comment; with [another] and tree x = (y);]
BEGIN TAXA; TITLE Fish; DIMENSIONS NTAX=3; TAXLABELS red_cod 'eel; young' Jo's; END;
Begin taxa; title Birds; taxlabels owl jay; end;
begin data; format gap=- symbols="01"; matrix 'end; tree' {01}- Jo's (01)1; end;
begin paup; tree ignored = (a,b); title='x;y'; endblock;
begin trees;
  link taxa = Fish;
  tree * by_number [&lnP=-1.5] = [&R] ((1[&rate={1,2}]:1,2)3:2,3);
end;
begin trees;
  Translate
    1 sea_cow,
    2 'sea_pig',
    n inner,
  ;
  UTREE 'the second'=((1,2)1,(sea_cow,x9)n);
end;
begin trees; tree last=(2,1);
"""


def read(content):
    return nexus.read(Text("t.nex", content))


def test_blocks_translations_and_names():
    corpus = read(FILE)
    assert corpus == tk.Corpus(
        [
            "{{{red cod}{eel; young}}{Jo's}}",
            "{{{sea cow}{sea_pig}}{inner{sea cow}{x9}}}",
            "{{jay}{owl}}",
        ]
    )
    assert corpus.names == ["by_number", "the second", "last"]


def with_data(matrix, tree):
    data = f"begin data; dimensions ntax=3 nchar=4;\nmatrix\n{matrix};\nend;"
    return read(f"#NEXUS\n{data}\nbegin trees; tree t = {tree}; end;")[0]


@pytest.mark.parametrize(
    "matrix",
    [
        "[ 1234]\nowl ACGT\n'sea cow' AC GT [odd]\njay ACGA",
        "owl AC\nsea_cow AC\njay AC\n\nowl GT\nsea_cow GT\njay GA\n",
    ],
)
def test_taxa_of_a_data_block(matrix):
    assert with_data(matrix, "((1,2)90,3)") == tk.parse("((owl,sea_cow)90,jay);")


def test_a_wrapped_matrix_gives_no_numbers():
    matrix = "owl AC\nGT\nemu AC\nGT\njay AC\nGA\n"
    assert with_data(matrix, "(owl,jay)") == tk.parse("(owl,jay);")
    with pytest.raises(tk.FormatError, match="taxon 1 has no name"):
        with_data(matrix, "(1,3)")


def test_numbers_that_are_names():
    assert with_data("30 ACGT\n1 ACGT\n20 ACGT", "(30,1,20)") == tk.parse("(30,1,20);")
    assert read("#NEXUS\nbegin trees; tree t = (1,2);")[0] == tk.parse("(1,2);")


def test_files_that_were_joined():
    assert len(read("#NEXUS\nbegin trees; tree a = (b,c); end;\n" * 2)) == 2


def test_recognition():
    assert nexus.recognise(Text("", "\n" + FILE.lower()))
    assert not any(nexus.recognise(Text("", other)) for other in ("(a,b);", "# nexus", "Begin."))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("begin trees; tree a = (b,c)\nend;", "does not end in ';'"),
        ("begin trees\ntree a = (b,c); end;", "does not end in ';'"),
        ("begin trees; tree a = ((b,c),", "never closed"),
        ("begin trees; tree a (b,c); end;", "tree name ="),
        ("begin trees; translate 1 sea cow, 2 b;", "quotes"),
        ("begin trees; translate 1 a, 1 b;", "twice"),
        ("begin trees; translate 1 a,", "expected a token"),
        ("begin trees; stray\ntree a = (b,c); tree d = (e,f);", "'stray' runs into"),
        ("tree a = (b,c);", "no block"),
        ("begin trees; translate 1 a, 2 b; tree t = ((1,2),3);", "taxon 3 has no name"),
        ("begin taxa; taxlabels a b; end; begin trees; tree t = (1,3);", "taxon 3 has no name"),
    ],
)
def test_errors(body, cause):
    with pytest.raises(tk.FormatError, match=f"line 2: .*{cause}"):
        read("#NEXUS\n" + body)


def test_a_file_without_trees():
    with pytest.raises(tk.FormatError, match="no tree"):
        read("#NEXUS\nbegin data; matrix a 01; end;")
