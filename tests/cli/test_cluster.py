import csv
import json
from pathlib import Path

import lxml.html
import pytest
from click.testing import CliRunner

from treekern import ja
from treekern.cli import main
from treekern.ja import terms

from ..io.test_xlsx import save

POWER = ["洗濯機の電源が入らない。", "洗濯機の電源が入りません。", "洗濯機の電源が\n入らないです。"]
NOISE = ["冷蔵庫の音がうるさい。", "夜は冷蔵庫の音がうるさいです。"]
STRAY = "ありがとう"
TABLE = [
    ["お客様の声", "", ""],
    ["ID", "本文", "備考"],
    ["007", POWER[2], " a,\n\nb "],
    ["-5", NOISE[0], ""],
    ["", "", ""],
    ["9", "", "無回答"],
    ["10", POWER[0], ""],
    ["11", STRAY, ""],
    ["12", POWER[1], '"'],
    ["13", NOISE[1], ""],
]


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open("t.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(TABLE)


def cluster(line):
    result = CliRunner().invoke(main, ["cluster", *line.split()], catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def report_of(line):
    cluster(f"{line} -o out.json")
    return json.loads(Path("out.json").read_text(encoding="utf-8"))


def test_the_summary():
    output = cluster("t.csv")
    assert output.splitlines()[0].endswith("; 1 unassigned")
    assert output.splitlines()[1].startswith("Chose k = 2,")
    assert "3 items (50.0%)\n    Key words: 洗濯機 (3), 電源 (3), 入る (3)\n" in output
    assert ": in 3 of 3, and 0 of 3 others" in output
    assert output.endswith(f"sharing nothing with any medoid\n    8: {STRAY}\n")


def test_only_all_lists_every_item():
    Path("a.trees").write_text("{a{b}}\n" * 9 + "{x{y}{z}}\n" * 10)
    assert cluster("a.trees").count(": {a{b}}\n") == 3
    assert cluster("a.trees --all").count(": {a{b}}\n") == 9


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_the_table_keeps_every_row_and_column(name):
    save("t.xlsx", TABLE)
    cluster(f"{name} --medoids 7,4 -o out.csv")
    rows = rows_of("out.csv")
    assert [row[:3] for row in rows] == TABLE
    assert rows[1][3:] == ["item", "cluster", "medoid"]
    assert [row[3] for row in rows[2:]] == [str(number) for number in range(3, 11)]
    assert [row[4] for row in rows[2:]] == ["1", "2", "", "", "1", "", "1", "2"]


def test_an_output_can_be_clustered_again():
    cluster("t.csv -o out.csv")
    cluster("out.csv -o again.csv")
    assert rows_of("again.csv")[1][3:] == [
        *("item", "cluster", "medoid", "item_2", "cluster_2", "medoid_2")
    ]


def test_a_table_without_a_header_gets_one():
    Path("a.csv").write_text("1,雨だ。\n2,雪だ。,=A1\n", encoding="utf-8")
    cluster("a.csv --column 2 -k 2 -o out.csv")
    assert rows_of("out.csv") == [
        ["column 1", "text", "column 3", "item", "cluster", "medoid"],
        ["1", "雨だ。", "", "1", "1", "True"],
        ["2", "雪だ。", "'=A1", "2", "2", "True"],
    ]


def test_the_json_report():
    report = report_of("t.csv")
    assert (report["version"], report["k"], report["k_chosen_by"]) == (2, 2, "silhouette")
    assert report["unassigned"] == 1
    assert report["items"][3] == {"item": 8, "cluster": None, "medoid": False, "text": STRAY}
    for group in report["clusters"]:
        inside = [item for item in report["items"] if item["cluster"] == group["cluster"]]
        assert len(inside) == group["size"]
        assert [item["item"] for item in inside if item["medoid"]] == [group["medoid"]]


@pytest.mark.parametrize(
    ("by", "patterns"), [("meaning", terms.word_patterns), ("structure", terms.reduced_patterns)]
)
def test_counts_are_of_the_items_that_hold_a_word_or_pattern(by, patterns, examples):
    report = report_of(f"{examples / 'questions_ja.txt'} -k 3 --by {by}")
    sentences = ja.parse([item["text"] for item in report["items"]])
    for listed, key, held in (
        ("key_words", "word", terms.content_words),
        ("fragments", "pattern", patterns),
    ):
        found = [(g["cluster"], entry) for g in report["clusters"] for entry in g[listed]]
        assert found
        for number, entry in found:
            holders = [
                item["cluster"] == number
                for item, sentence in zip(report["items"], sentences, strict=True)
                if entry[key] in held(sentence)
            ]
            assert (entry["inside"], entry["outside"]) == (sum(holders), holders.count(False))


def test_words_and_patterns():
    (sentence,) = ja.parse(["洗濯機の電源が急に入らなくなりました。"])
    assert terms.content_words(sentence) == ["洗濯機", "電源", "急", "入る"]
    assert terms.word_patterns(sentence)[:2] == ["洗濯機の → 電源", "電源が → 入る+ない"]
    assert terms.reduced_patterns(ja.parse(["犬が猫を追う。"])[0]) == [
        *("nが → v", "nを → v", "nが + nを → v")
    ]


@pytest.mark.parametrize("method", ["--case H", "--by words"])
def test_the_papers_methods_assign_every_item(method):
    assert report_of(f"t.csv {method}")["unassigned"] == 0


def test_unassigned_items_earn_no_score_as_a_group():
    texts = [*(("a", text) for text in POWER[:2]), ("b", STRAY), ("b", "雪")]
    Path("g.csv").write_text("".join(f"{g},{t}\n" for g, t in texts), encoding="utf-8")
    report = report_of("g.csv --column 2 --groups 1 -k 1")
    assert report["f_measure"] == pytest.approx((1 + 2 / 3) / 2)


@pytest.mark.parametrize("form", ["{{{0}{{a}}}}\n", "画面の{0}が壊れた。\n"])
def test_text_stays_text_on_the_page(form):
    text = '<b id="x">&amp;</b><script>'
    Path("a<i>.txt").write_text(form.format(text) * 9 + form.format("猫") * 9, encoding="utf-8")
    cluster("a<i>.txt -k 2 -o out.html")
    page = lxml.html.fromstring(Path("out.html").read_bytes())
    assert text in page.text_content()
    assert not page.xpath("//script | //i | //*[@id='x'] | //*[@src] | //link")
    links = [link[1:] for link in page.xpath("//@href")]
    assert links == page.xpath("//section/@id") == ["cluster-1", "cluster-2"]


@pytest.mark.parametrize(
    ("name", "separator", "cell"),
    [
        ("a.txt", "\t", "お世話に\nなります。\n電源が\n入りません。"),
        ("a.csv", ";", "お世話に\nなります。\n電源が\n入りません。"),
        ("a.csv", ",", "型番\tA\n色\t白\n数\t1\n店\t東京"),
        ("a.csv", ",", '表示は "E1"  \nです。'),
        *(("a.csv", ",", number) for number in ("-1.5%", "-1,000,000")),
    ],
)
def test_cells_come_back_as_they_were(name, separator, cell):
    rows = [["ID", "備考", "本文"], ["1", cell, NOISE[0]], ["2", cell, NOISE[1]]]
    with open(name, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    cluster(f"{name} --column 本文 -o out.csv")
    assert [row[:3] for row in rows_of("out.csv")] == rows


def test_a_header_is_not_clustered_in_silence():
    Path("a.csv").write_text(f"\n本文,本文\n{NOISE[0]},a\n", encoding="utf-8")

    def errors(*options):
        return CliRunner().invoke(main, ["cluster", "a.csv", "--column", *options]).stderr

    assert "line 2: two columns are named" in errors("本文")
    assert "give --header" in errors("1")
    assert not errors("1", "--header")
    assert cluster("a.csv --column 1 --header").startswith("1 item in 1 cluster,")
