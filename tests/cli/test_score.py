import csv
import gzip
import json
import shutil
import tracemalloc
from pathlib import Path

import lxml.html
import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

from treekern import metrics
from treekern.cli import main
from treekern.cli.score import run as batches
from treekern.cli.score.interval import confidence_interval
from treekern.io.records import json as json_reader


def table(*cells):
    return "<table><tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr></table>"


TRUE = table("表", "abcd")
PREDICTIONS = [TRUE, table("表", "abcx"), table('a,\n"b"'), " ", "=no table", None]
ROWS = [
    {"id": f"n{k}", "kind": "ab"[k % 2], "predicted": predicted, "true": TRUE}
    for k, predicted in enumerate(PREDICTIONS)
]
UNPARSABLE = "unparsable: it holds no HTML or Markdown table"
SCORES = metrics.teds(PREDICTIONS, [TRUE] * len(ROWS)).tolist()


def save(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def load(name):
    return [json.loads(line) for line in Path(name).read_bytes().splitlines()]


def run(line, code=0, **options):
    metric = [] if "-m " in line else ["-m", "teds"]
    arguments = ["score", *line.split(), *metric]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False, **options)
    assert result.exit_code == code, result.stderr
    return result


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(batches, "BATCH_PAIRS", 4)
    save("x.jsonl", ROWS)


def test_summary():
    result = run("x.jsonl --by kind --worst 1 --progress")
    lines = result.stdout.splitlines()
    assert lines[0].startswith(f"teds: mean {np.mean(SCORES):.4f} ")
    assert lines[1:4] == [
        "1 missing, scored 0: n5",
        "1 empty, scored 0: n3",
        "1 unparsable, scored 0: n4",
    ]
    assert lines[6].split()[:3] == ["a", "3", f"{np.mean(SCORES[::2]):.4f}"]
    assert lines[-2].startswith("worst") and lines[-1].split() == ["n2", f"{SCORES[2]:.4f}"]
    assert "100%" in result.stderr and "6 pairs" in result.stderr


def test_standard_input_as_powershell_writes_it():
    text = "\r\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS)
    assert run("-", input=gzip.compress(text.encode("utf-16"))).stdout == run("x.jsonl").stdout


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl"])
def test_an_output_can_be_scored_again(suffix):
    run(f"x.jsonl -o once.{suffix}")
    run(f"once.{suffix} -o twice.jsonl")
    rows = load("twice.jsonl")
    assert list(rows[0]) == [*ROWS[0], "input_problem", "input_score", "problem", "score"]
    assert [row["score"] for row in rows] == [float(row["input_score"]) for row in rows] == SCORES


def test_a_table_gets_every_column_as_text():
    save("x.jsonl", [ROWS[4], ROWS[0] | {"=late": {"a": [1]}, "log": "-1.5", "half": "\ud800"}])
    run("x.jsonl -o out.csv")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            [*ROWS[0], "'=late", "log", "half", "problem", "score"],
            ["n4", "a", "'=no table", TRUE, "", "", "", UNPARSABLE, "0"],
            ["n0", "a", TRUE, TRUE, '{"a": [1]}', "-1.5", "\\ud800", "", "1"],
        ]


@pytest.mark.parametrize("suffix", ["csv", "json", "jsonl", "html"])
def test_a_bad_true_item_leaves_no_output(suffix):
    save("x.jsonl", [*ROWS, ROWS[0] | {"true": "words"}])
    result = run(f"x.jsonl -o out.{suffix}", code=1)
    assert "x.jsonl, line 7: the true item 'n0' cannot be used" in result.stderr
    assert not result.stdout and [path.name for path in Path().iterdir()] == ["x.jsonl"]


@pytest.fixture
def sides():
    predicted = {row["id"]: row["predicted"] for row in ROWS[4::-1]}
    Path("p.json").write_text(json.dumps(predicted))
    Path("t.json").write_text(json.dumps({row["id"]: {"html": TRUE} for row in ROWS}))
    save("p.jsonl", [{"id": name, "predicted": value} for name, value in predicted.items()])
    save("t.jsonl", [{"id": row["id"], "true": TRUE} for row in ROWS])
    Path("p").mkdir()
    Path("t").mkdir()
    Path("t/.DS_Store").write_bytes(bytes(20))
    for name, value in predicted.items():
        Path(f"p/{name}.md").write_text(value, encoding="utf-16")
    for row in ROWS:
        Path(f"t/{row['id']}.html").write_text(TRUE, encoding="utf-8")


@pytest.mark.parametrize("predicted", ["p", "p.json", "p.jsonl"])
@pytest.mark.parametrize("true", ["t", "t.json", "t.jsonl"])
def test_joins(sides, predicted, true):
    result = run(f"{predicted} {true} -o out.jsonl")
    assert all(f"1 {kind}," in result.stdout for kind in ("missing", "empty", "unparsable"))
    rows = load("out.jsonl")
    assert [row["score"] for row in rows] == SCORES
    assert [row.get("predicted") for row in rows] == PREDICTIONS


def test_broken_predictions_do_not_stop_a_join(sides):
    Path("p/n0.md").write_bytes(b"\xff\x81")
    assert "2 unparsable" in run("p t").stdout
    with open("p.jsonl", "a") as file:
        file.write('{"id": "other"}\nnull\n{"id": "n5", "predicted": "<tab')
    notes = run("p.jsonl t").stderr
    assert "2 line(s) of predictions; p.jsonl, line 7" in notes
    assert "1 prediction(s) with no true item, such as 'other'" in notes


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x.jsonl --predicted out", "no item has the field 'out' for --predicted; it has 'id',"),
        ("x.jsonl --true gold", "line 1: this item has no field 'gold'"),
        ("x.jsonl --by type", "no item has the field 'type'"),
        ("x.jsonl --name key", "no item has the field 'key'"),
        ("x.jsonl x.jsonl --name kind", "line 3: 'a' has the same name as the item in x.jsonl"),
        ("x.jsonl t --name key", "line 1: this item has no field 'key'"),
        ("p.jsonl t --name predicted", "no name is on both sides"),
        ("x.jsonl --unordered", "--unordered does not apply to --metric teds"),
        ("x.jsonl -m tsed", "needs --language"),
        ("x.jsonl --encoding rot13", "unknown text encoding"),
        ("x.jsonl -o x.jsonl", "would replace an input"),
        ("p t -o t/n0.html", "among the inputs"),
        ("p", "is a folder"),
        ("- -", "only one of the two"),
    ],
)
def test_errors(sides, line, message):
    assert message in run(line, code=1).stderr


def test_nested_fields_and_values():
    save("x.jsonl", [{"choices": [{"text": '{"a": ["x", "yy"]}'}], "true": {"a": ["yy", "x"]}}])
    line = "x.jsonl -m json_accuracy --predicted choices.0.text"
    assert "mean 1.0000" not in run(line).stdout
    assert "mean 1.0000" in run(line + " --unordered").stdout


def test_pubtabnet(data):
    for name in ("sample_pred.json", "sample_gt.json"):
        shutil.copy(data / "tables" / name, name)
    run("sample_pred.json sample_gt.json -o out.jsonl")
    expected = json.loads((data / "tables/expected.json").read_text())["batch"]
    assert {row["name"]: row["score"] for row in load("out.jsonl")} == pytest.approx(expected)


@pytest.mark.parametrize("line", ["x.jsonl -o out.csv", "x.jsonl x.jsonl -o out.json"])
def test_memory_does_not_grow_with_the_file(line, monkeypatch):
    monkeypatch.setattr(json_reader, "_LONGEST_FIRST_LINE", 100)
    run(line)  # imports
    save("x.jsonl", (ROWS[1] | {"id": k, "prompt": "x" * 20_000} for k in range(400)))
    tracemalloc.start()
    try:
        run(line)
        assert tracemalloc.get_traced_memory()[1] < Path("x.jsonl").stat().st_size / 4
    finally:
        tracemalloc.stop()


def page_of(line):
    run(f"{line} -o out.html")
    return lxml.html.fromstring(Path("out.html").read_text(encoding="utf-8"))


def texts(page, path):
    return [node.text_content() for node in page.xpath(path)]


def test_the_page_marks_cells_and_words():
    true = table("same", "12 kg", "lost")
    save("x.jsonl", [{"predicted": table("same", "13 kg"), "true": true}])
    page = page_of("x.jsonl")
    assert texts(page, "//td[@class='rename']") == ["13 kg", "12 kg"]
    assert texts(page, "//td//mark") == ["3", "2"]
    assert texts(page, "//td[@class='insert']") == ["lost"]


def test_the_page_lines_up_json():
    true = {"a": "tea", "b": "new", "c": "cup"} | {f"k{k}": "v" for k in range(20)}
    predicted = {key: value for key, value in true.items() if key != "b"} | {"c": "cap"}
    save("x.jsonl", [{"predicted": f"```json\n{json.dumps(predicted)}\n```", "true": true}])
    page = page_of("x.jsonl -m json_accuracy")
    assert texts(page, "//article/div//mark") == ["cap", "cup"]
    assert texts(page, "//article/div//td[@class='insert']") == ['  "b": "new",']
    assert texts(page, "//article/div//td[@class='note']") == ["15 equal lines"]


def test_the_page_marks_no_move_that_is_free():
    save("x.jsonl", [{"predicted": {"a": ["cap", "tea"]}, "true": {"a": ["tea", "cup"]}}])
    assert texts(page_of("x.jsonl -m json_accuracy --unordered"), "//td//mark") == ["cap", "cup"]


@pytest.mark.parametrize("metric", ["teds", "json_accuracy", "tsed --language python"])
def test_model_output_stays_text(metric):
    markup = "\"'></td></pre><script>x()</script><img src=x onerror=y>{{ 7*7 }}"
    written = markup + "\u202e\x1b\ud800"
    true, usable = {
        "teds": (TRUE, table(written.replace("<", "&lt;"), written)),
        "json_accuracy": ({"a": "b"}, {written: written}),
    }.get(metric, ("x = 1", written))
    rows = [{"id": written, "predicted": p, "true": true} for p in (usable, written, [written])]
    save("x.jsonl", rows)
    page = page_of(f"x.jsonl -m {metric} --by id")
    assert not page.xpath("//script | //img | //link | //@src | //@href | //@onerror")
    assert "<script>x()</script>" in page.xpath("//article/div")[0].text_content()
    assert markup + "\\u202e\\x1b\\ud800" in page.text_content()


def interval(scores):
    return confidence_interval(len(scores), np.sum(scores), np.sum(np.square(scores)))


@pytest.mark.parametrize(("k", "n"), [(0, 1), (1, 1), (20, 20), (3, 10), (1, 900), (9000, 10**5)])
def test_interval_of_zeros_and_ones_is_clopper_and_pearsons(k, n):
    expected = stats.binomtest(k, n).proportion_ci()
    assert confidence_interval(n, k, k) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("n", [3, 20, 200])
@pytest.mark.parametrize("zeros", [0, 0.01, 0.1, 0.5])
def test_interval_covers_the_mean(n, zeros):
    random = np.random.default_rng(0)
    samples = random.beta(9, 0.5, (400, n)) * (random.random((400, n)) >= zeros)
    low, high = np.transpose([interval(sample) for sample in samples])
    mean = 9 / 9.5 * (1 - zeros)
    assert np.mean((low <= mean) & (mean <= high)) >= 0.94


def test_interval_approaches_students():
    scores = np.random.default_rng(0).beta(4, 1, 50_000)
    expected = stats.t.interval(0.95, len(scores) - 1, scores.mean(), stats.sem(scores))
    assert interval(scores) == pytest.approx(expected, abs=5e-5)


def test_outputs_say_why_an_item_scored_zero():
    run("x.jsonl -o out.jsonl")
    reasons = [None] * 3 + ["empty", UNPARSABLE, "missing"]
    assert [row["problem"] for row in load("out.jsonl")] == reasons
    assert UNPARSABLE in texts(page_of("x.jsonl"), "//article/p")


def test_a_group_that_only_the_predictions_give(sides):
    save("p.jsonl", [{"id": "n0", "model": "m", "predicted": TRUE}])
    result = run("p.jsonl t.jsonl --by model")
    assert "5 item(s) have no prediction to give their 'model'" in result.stderr
    assert ["(no", "prediction)", "5"] in [line.split()[:3] for line in result.stdout.splitlines()]


@pytest.mark.parametrize("name", [2.0, "2.0"])
def test_a_whole_float_joins_its_integer(name):
    save("p.jsonl", [{"id": name, "predicted": TRUE}])
    save("t.jsonl", [{"id": 2, "true": TRUE}])
    assert "mean 1.0000" in run("p.jsonl t.jsonl").stdout


def test_an_encoding_that_is_not_recognised():
    Path("x.csv").write_bytes(f"predicted,true\n,{table('café')}\n".encode("cp1252"))
    assert "--encoding" in run("x.csv", code=1).stderr
    run("x.csv --encoding cp1252")


def test_a_forgotten_second_file(sides):
    Path("p.csv").write_text("id,predicted\n1,x\n")
    for name in "p.jsonl", "t.jsonl", "p.json", "p.csv":
        assert "in two files" in run(name, code=1).stderr
    assert "in two files" not in run("t.jsonl p.jsonl", code=1).stderr


def test_values_that_are_not_scored_are_counted():
    save("x.jsonl", [{"predicted": None, "true": {"a": "x", "b": b}} for b in (0, 1, False)])
    caveat = "2 true items have values that are not scored"
    assert caveat in run("x.jsonl -m json_accuracy").stdout
    assert caveat in page_of("x.jsonl -m json_accuracy").text_content()
