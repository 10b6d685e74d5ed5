"""The streaming readers give what the standard library gives for the whole text."""

import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treekern import FormatError
from treekern.io import stream
from treekern.io.records import json as json_reader
from treekern.io.records import open_records
from treekern.io.text import Text

TEXT = st.text('ab"\\,;\t\n {}[]é表\u2028😀', max_size=60)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
RECORDS = st.lists(st.fixed_dictionaries({"a": VALUES, "b": VALUES}), min_size=1, max_size=6)


@pytest.fixture
def read(tmp_path):
    def read(name, content, encoding=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with open_records(str(tmp_path / name), ["a", "b"], encoding) as records:
            return list(records.items)

    return read


@pytest.fixture
def tiny_blocks(monkeypatch):
    monkeypatch.setattr(stream, "BLOCK", 7)


@given(records=RECORDS, indent=st.sampled_from([None, 1]))
def test_json_across_blocks(read, tiny_blocks, records, indent):
    texts = [json.dumps(record, indent=indent) for record in records]
    starts = [1 + sum(text.count("\n") + 1 for text in texts[:k]) for k in range(len(texts))]
    members = [f'"n{k}": {text}' for k, text in enumerate(texts)]
    for name, content in [
        ("x.jsonl", "\r\n".join(texts)),
        ("x.json", "\n".join(texts)),
        ("x.json", "[" + ",\n".join(texts) + "]"),
        ("x", "{" + ",\n".join(members) + "}"),
    ]:
        found = read(name, content)
        assert [record.value for record in found] == records
        assert [record.line for record in found] == starts
    assert [record.name for record in found] == [f"n{k}" for k in range(len(records))]


def test_an_object_is_read_before_its_end(read, monkeypatch):
    monkeypatch.setattr(json_reader, "_LONGEST_FIRST_LINE", 10)
    items = {str(k): 1.5e300 * k for k in range(20_000)}
    assert {r.name: r.value for r in read("x.json", json.dumps(items))} == items


@given(rows=st.lists(st.tuples(TEXT, TEXT), max_size=6), separator=st.sampled_from(",;\t"))
def test_tables_across_blocks(read, tiny_blocks, rows, separator):
    rows = [[str(k), *row] for k, row in enumerate(rows)]
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([["A title"], ["id", "A", "b"], *rows])
    found = read("x.csv", table.getvalue(), "utf-8")
    assert [[record[field] for field in ("id", "a", "b")] for record in found] == rows


def test_long_cells_and_unquoted_tsv(read):
    assert len(read("x.csv", 'a,b\n"' + "x\n" * 200_000 + '",1')[0]["a"]) == 400_000
    found = read("x.tsv", 'a\tb\n"No" it said\t1\n"open\t2\n{"k": 1}\t3\n')
    assert [(r.line, r["a"]) for r in found] == [(2, '"No" it said'), (3, '"open'), (4, '{"k": 1}')]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp932", "euc-jp"])
def test_decoding_is_that_of_a_whole_file(tmp_path, encoding, pack):
    content = "plain line\r\n" * 11_000 + "今日は天気が良いので、公園を散歩しました。\r" * 4000
    path = tmp_path / "x"
    path.write_bytes(pack(content.encode(encoding)))
    with stream.open_stream(str(path)) as opened:
        assert "".join(opened.lines()) == Text.load(path).content
        assert opened.share_read() == 1


def test_a_broken_line_does_not_hide_the_next(read):
    found = read("x.jsonl", '{"a": 1}\n{"a":\n{"a": 3}\n\n{"a": "cut')
    assert [(r.line, r.value, bool(r.fault)) for r in found] == [
        (1, {"a": 1}, False),
        (2, None, True),
        (3, {"a": 3}, False),
        (5, None, True),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.csv", " \n", "line 1: the file is empty"),
        ("x.csv", "a,c\n1,2", "line 1: no row names the columns 'a' and 'b'.*'a', 'c'"),
        ("x.csv", "a,b,A\n1,2,3", "line 1: two columns are named 'a'"),
        ("x.csv", 'a,b\n"1\n",2\n1,2,3', "line 4: this row has more cells"),
        ("x.csv", 'a,b\n1,2\n"1,2\n3,4', "line 3: this row cannot be read"),
        ("x.tsv", 'a\tb\n"1\t2\n3"\t4', "line 2: a quotation mark here may join"),
        ("x.csv", b"a,b\n" * 30_000 + b"\xff\x81,1", "line 30001: .* not UTF-8"),
        ("x.csv", "a,b\n1,2".encode("utf-16-le"), "line 1: .* UTF-16 without a BOM"),
        ("x.csv", gzip.compress(b"a,b\n1,2")[:-5], "gzip file is damaged"),
        ("x.json", '[{"a": 1},\n{"a": 2}', "line 2: .* not the end of the file"),
        ("x.json", '{"n": 1,\n"m": {\n"a": oops}}', "line 3: this is not JSON"),
        ("x.json", "[" * 100_000, "line 1: Python cannot read"),
        ("x.json", "[{}]\n[{}]", "line 2: text follows"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_errors(read, name, content, message):
    with pytest.raises(FormatError, match=message):
        read(name, content)
