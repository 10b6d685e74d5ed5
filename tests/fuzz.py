"""Fuzzes the parsers with atheris. Only a ValueError may come out, and what parses must round-trip.

Usage: pip install atheris && python -m tests.fuzz -max_total_time=600
What it finds belongs in the reader's own tests, under tests/io or tests/ja.
"""

import contextlib
import pickle
import sys
import tempfile
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["treekern"]):
    import treekern as tk
    from treekern import ja
    from treekern.cli.items import load_items
    from treekern.cli.reader import Reader
    from treekern.compat.apted.helpers import Tree
    from treekern.io.formats import FORMATS

from tests.io.test_formats import BACKSLASHES, LOOKALIKES, OWN
from tests.io.test_read import CLEAN
from tests.ja.test_files import CONLLU, KNP, UNIDIC, WORK

SEEDS = [*CLEAN.values(), CONLLU, KNP, UNIDIC, WORK, 'id,text\n1,"犬が、走る。"\n', "「ｶﾞ。」 A!"]
SEEDS += [*OWN, *BACKSLASHES, *(text for texts in LOOKALIKES.values() for text in texts)]
SEEDS += [
    '"x"\t"( (S "") (ID y))"\n\n',
    '<?xml version="1.0" encoding="latin-1"?><!DOCTYPE a [<!ENTITY e "x">]><a b="c">&e;<d/></a>',
    "+1 |BT| (a b) |BT| (c) |ET| 1:1 |EV|",
    "A |BS:s| a |ES| |BT:t| (a(b)) |ET|",
    "#NEXUS\nbegin trees;\ntranslate 1 a, 2 b;\ntree t = [&R] (1,2);\nend;",
    ">a\nGGAAACC\n((...)) (-1.0)",
]
FOLDER = Path(tempfile.mkdtemp())


def trees(path, format=None):
    corpus = tk.read(path, format)
    assert pickle.loads(pickle.dumps(corpus)) == corpus
    assert all(tk.parse(str(item), "curly") == item for item in corpus if len(item))


def bare_string(path):
    """What passes as a bare string means the same to ``parse``."""
    text = path.read_bytes().decode().replace("\r", "")
    (item,) = tk.Corpus([text])
    assert item == tk.parse(text)


def sentences(path, **options):
    parsed = ja.read(path, **options)
    ja.style_trees(parsed)
    ja.SentenceDistance().trees(parsed)
    "".join(map(ja.to_cabocha, parsed))


def raw_text(path):
    text = path.read_bytes().decode(errors="replace")
    assert ja.parse([text])[0].text == text


READERS = [
    trees,
    bare_string,
    sentences,
    *(partial(sentences if f.rows else trees, format=name) for name, f in FORMATS.items()),
    lambda path: tk.parse(path.read_bytes().decode()),
    raw_text,
    ja.read_aozora,
    lambda path: sentences(path, column="text"),
    lambda path: sentences(path, column=2, header=True),
    lambda path: load_items([str(path)], Reader({})),
    lambda path: Tree.from_text(path.read_bytes().decode()),
]


def one_input(data):
    (FOLDER / "input").write_bytes(data)
    for reader in READERS:
        with contextlib.suppress(ValueError):
            reader(FOLDER / "input")


if __name__ == "__main__":
    (FOLDER / "seeds").mkdir()
    for number, seed in enumerate(SEEDS):
        (FOLDER / "seeds" / str(number)).write_bytes(seed.encode())
    atheris.Setup([*sys.argv, str(FOLDER / "seeds")], one_input)
    atheris.Fuzz()
