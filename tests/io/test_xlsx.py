import datetime

import openpyxl
import pytest
from click.testing import CliRunner

import treekern as tk
from treekern import ja
from treekern.cli import main
from treekern.io import xlsx

ROWS = [["お客様の声"], [], ["No", "本文"], [1, "雨が\n降った。"], [2], [3, "犬が走る。"]]


def save(path, *sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_sheet_is_a_table(tmp_path):
    path = save(tmp_path / "a.XLSX", ROWS)
    for options in ({}, {"column": "本文"}, {"format": "xlsx", "column": 2, "header": True}):
        assert [s.text for s in ja.read(path, **options)] == ["雨が\n降った。", "", "犬が走る。"]


def test_other_commands_read_it_and_number_by_row(tmp_path):
    path = save(tmp_path / "a.xlsx", ROWS)
    found = CliRunner().invoke(main, ["search", str(path), "-q", "犬が走る。", "-k", "1"])
    assert found.stdout.splitlines()[1].startswith("1\t1\t6\t")
    parsed = CliRunner().invoke(main, ["parse", "--format", "xlsx"], input=path.read_bytes())
    assert "走る" in parsed.stdout


def test_cells_become_text(tmp_path):
    day = datetime.datetime(2024, 1, 2)
    cells = [12, 3.0, -1.5, True, day, day.replace(hour=9), None, "1.0", "a_x000D_\nb"]
    book = openpyxl.load_workbook(save(tmp_path / "a.xlsx", [cells]))
    book.active["A1"].number_format = book.active["Z90"].number_format = "00000"
    book.save(tmp_path / "a.xlsx")
    assert xlsx.load(tmp_path / "a.xlsx").rows == [
        ["00012", "3", "-1.5", "TRUE", "2024-01-02", "2024-01-02 09:00:00", "", "1.0", "a\nb"]
    ]


def test_the_first_sheet_with_content_is_read_and_named(tmp_path):
    with pytest.warns(UserWarning, match="read the sheet 'Sheet1'"):
        assert len(ja.read(save(tmp_path / "a.xlsx", [], ROWS, [["x"]]))) == 3


def test_errors(tmp_path):
    path = tmp_path / "a.xlsx"
    with pytest.raises(tk.FormatError, match="every cell is empty"):
        ja.read(save(path, []))
    with pytest.raises(tk.FormatError, match=r"line 3: no row names the column 'x'"):
        ja.read(save(path, ROWS), column="x")
    with pytest.raises(tk.FormatError, match="raw text, not trees"):
        tk.read(path)
    for damaged in (path.read_bytes()[:900], b"No,text\n", b""):
        path.write_bytes(damaged)
        with pytest.raises(tk.FormatError, match=r"cannot be read as \.xlsx"):
            ja.read(path)


def test_a_duration_is_in_hours(tmp_path):
    spans = [datetime.timedelta(hours=30, seconds=5), datetime.timedelta(minutes=-90)]
    assert xlsx.load(save(tmp_path / "a.xlsx", [spans])).rows == [["30:00:05", "-1:30:00"]]


def test_a_formula_with_no_saved_value_is_not_lost_in_silence(tmp_path):
    with pytest.warns(UserWarning, match="formulas with no saved value"):
        assert xlsx.load(save(tmp_path / "a.xlsx", [["=1+1", "a"]])).rows == [["", "a"]]
