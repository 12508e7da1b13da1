import datetime
import re
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.datasets import TABLES, files, load_shipped, load_table

HEADER = "纹理,密度,重量,好瓜"
LINES = ["清晰,0.5,12.25,是", "模糊,0.75,11.5,是", "清晰,0.25,8.125,否"]
LINES += ["稍糊,0.625,7.5,否", "模糊,0.875,13,是", "稍糊,0.375,9.75,否"]
CLEAN = "\n".join([HEADER, *LINES, ""])
ROWS = [[a, float(b), float(c), d] for a, b, c, d in (line.split(",") for line in LINES)]


@pytest.fixture
def load(tmp_path):
    def write_and_load(content, **options):
        path = tmp_path / "my table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_table(path, **options)

    return write_and_load


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        book = openpyxl.Workbook(write_only=True)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


def assert_clean(data, note):
    assert [*data.feature_names, data.target_name] == HEADER.split(",")
    assert np.column_stack([data.X, data.y]).tolist() == ROWS
    assert note in "\n".join(data.notes)


def with_column(name, cells):
    return "\n".join(f"{a},{b}" for a, b in zip([name, *cells], [HEADER, *LINES], strict=True))


def column_of(*cells):
    return "x\ty\n" + "".join(f"{cell}\t{'ab'[j % 2]}\n" for j, cell in enumerate(cells))


SAME_TABLE = {
    "clean": (CLEAN, "categories: '纹理'"),
    "BOM and CRLF": (CLEAN.replace("\n", "\r\n").encode("utf-8-sig"), "target is '好瓜'"),
    "CR": (CLEAN.replace("\n", "\r"), "target is '好瓜'"),
    "GBK": (CLEAN.encode("gbk"), "gb18030"),
    "Unicode text": (CLEAN.replace(",", "\t").encode("utf-16"), "utf_16"),
    "decimal comma": (CLEAN.replace(",", ";").replace(".", ","), "'0,5' is 0.5"),
    "Chinese commas": (CLEAN.replace(",", "，"), "separated by '，'"),
    "spaces": (CLEAN.replace(",", " , "), "target is '好瓜'"),
    "lined up": ("".join(f"  {line} \n" for line in CLEAN.replace(",", "   ").split("\n")), "' '"),
    "single spaces": (CLEAN.replace(",", " "), "separated by ' '"),
    "spaces and tabs": (CLEAN.replace(",0", "\t0").replace(",", " "), "separated by ' '"),
    "full-width spaces": (CLEAN.replace(",", "\u3000"), "separated by ' '"),
    "spaces under comments": ("# one two three four\n# five\n" + CLEAN.replace(",", " "), "line 2"),
    "spaces and decimal commas": (CLEAN.replace(",", " ").replace(".", ","), "'0,5' is 0.5"),
    "tabs under four words": ("Melons of this year\n" + CLEAN.replace(",", "\t"), "line 1"),
    "single quotes": (re.sub("[^,\n]+", r"'\g<0>'", CLEAN), "target is '好瓜'"),
    "mean and total": (CLEAN + "Mean,0.56,10.4,\nTotal,3.375,62.125,-\n", "line 9 ('Total"),
    "shuffled index": (with_column("", [31, 9, 4, 17, 7, 8]), "'column 1' is set aside"),
    "sep line": ("sep=;\n" + CLEAN.replace(",", ";"), "line 1 ('sep=')"),
    "padded title": ("西瓜,,,\n,,,\n" + CLEAN + ",,,\n", "skipped: line 1 ('西瓜')"),
    "title with commas": ("Melons, by Li, 2024\n" + CLEAN, "skipped: line 1"),
    "total and footnote": (CLEAN + "合计,3.375,62.125,\nSource: us\n", "skipped: line 8"),
    "header twice": (CLEAN.replace(LINES[3], f"{HEADER}\n{LINES[3]}"), "skipped: line 5"),
    "trailing separators": (CLEAN.replace("\n", ",\n"), "target is '好瓜'"),
    "margin": (
        CLEAN.replace("\n", ",\n").replace("13,是,", "13,是,odd"),
        "'column 5' is set aside",
    ),
    "row numbers": (with_column("编号", [3, 9, 4, 1, 7, 8]), "'编号' is set aside"),
    "pandas index": (with_column("", range(6)), "'column 1' is set aside"),
    "names": (with_column("who", "ABCDEF"), "'who' is set aside"),
    "empty column": (with_column("later", [""] * 6), "'later' is set aside: it is empty"),
    "no target": (CLEAN + "清晰,0.1,2,?\n", "Their lines are: 8"),
}


@pytest.mark.parametrize("case", SAME_TABLE)
def test_the_same_table_however_it_is_saved_with_a_note(load, case):
    content, note = SAME_TABLE[case]
    assert_clean(load(content), note)


@pytest.mark.parametrize("name", TABLES)
def test_the_shipped_tables_read_as_they_are(name):
    ours, plain = load_table(shipped_root() / "data" / f"{name}.csv"), load_shipped(name)
    assert ours.feature_names == plain.feature_names
    assert (ours.X.astype(str) == plain.X.astype(str)).all()
    assert (ours.y.astype(str) == plain.y).all()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "1,000"], [1234.5, 1000]),
        (["1.234,5", "1.000"], [1234.5, 1000]),
        (["1 234,5", "1\u00a0000"], [1234.5, 1000]),
        (["−3", "(4.5)", "2-", "１２"], [-3, -4.5, -2, 12]),
        (["12%", "7.5 %"], [0.12, 0.075]),
        (["$4", "-$1,200.50"], [4, -1200.5]),
        (["7 kg", "8.5kg"], [7, 8.5]),
        (["007", "12"], [7, 12]),
        (["1", "n/a", "-", "#DIV/0!", "2e3"], [1, np.nan, np.nan, np.nan, 2000]),
    ],
)
def test_numbers_as_people_write_them_with_a_note(load, cells, values):
    data = load(column_of(*cells))
    assert data.X[:, 0].tolist() == pytest.approx(values, nan_ok=True)
    assert any("'x'" in note and "read as" in note.lower() for note in data.notes)


def test_a_doubtful_mark_is_settled_by_another_column_or_an_option_or_refused(load):
    doubtful = "x;y\n1.234;a\n5.678;b\n"
    with pytest.raises(ValueError, match=r"'1.234' on line 2 .* decimal="):
        load(doubtful)
    assert [load(doubtful, decimal=mark).X[0, 0] for mark in ".,"] == [1.234, 1234]
    assert load("x;z;y\n1.234;0,5;a\n5.678;1;b\n").X[0].tolist() == [1234, 0.5]
    assert load(doubtful.replace(";", ",")).X[0, 0] == 1.234


def test_text_stays_text(load):
    grades = load(column_of("2", "3", "more", "2", "more", "3"))
    assert grades.X[:3, 0].tolist() == ["2", "3", "more"] and "mixes" in str(grades.notes)
    assert load(column_of("1st", "2nd", "1st")).X[1, 0] == "2nd"
    assert load("size,y\nsmall,a\nlarge,b\naverage,a\n").X[-1, 0] == "average"
    assert load(column_of("+", "-", "None", "-")).X[:, 0].tolist() == ["+", "-", "None", "-"]
    assert load(column_of("007", "12"), categories="x").X[:, 0].tolist() == ["007", "12"]
    assert load('x,y\n"a, b\nc",1\nd,2\n').X[0, 0] == "a, b\nc"
    assert load("Größe;Süße\nklein;süß\ngroß;fade\n".encode("cp1252")).target_name == "Süße"
    assert load("長さ,等級\n1,優\n2,劣\n".encode("cp932"), encoding="cp932").y[0] == "優"


def test_headers_that_are_missing_repeated_or_numbers(load):
    bare = load("\n".join(LINES))
    assert bare.X.tolist() == [row[:3] for row in ROWS] and "looks like data" in bare.notes[0]
    assert load("a,a,y\n1,2,3\n4,5,6\n").feature_names == ["a", "a (2)"]
    assert load("2019,2020,result\n1,2,a\n4,5,a\n").feature_names == ["2019", "2020"]
    assert load("2019,2020\n1,2\n4,5\n", header=1).target_name == "2020"
    assert load("a,b\nc,d\n", header=0).y.tolist() == ["b", "d"]
    assert load("a  b\n1   2\n3  4\n", separator=" ").y.tolist() == [2, 4]


def test_what_is_set_aside_can_be_kept_and_a_lone_attribute_is(load):
    assert load(with_column("id", range(6)), keep=["id"]).feature_names[0] == "id"
    assert load(column_of(*range(10))).X.shape == (10, 1)
    assert load(with_column("NO", [0.5, 1, 2, 3, 4, 5])).feature_names[0] == "NO"
    assert load(CLEAN, target="密度").feature_names == ["纹理", "重量", "好瓜"]


REFUSED = {
    "line 4 has 5 cells": CLEAN.replace(LINES[2], LINES[2] + ",7"),
    "line 3 has 3 cells": CLEAN.replace("0.75,", ""),
    "only one column": "好瓜\n是\n否\n",
    "is empty": "\n \n",
    "no rows below": HEADER,
    "'0.7.5' on line 3": CLEAN.replace("0.75", "0.7.5"),
    "'inf' on line 3": CLEAN.replace("0.75", "inf"),
    "'1e999' on line 3": CLEAN.replace("0.75", "1e999"),
    "'75%' on line 3": CLEAN.replace("0.75", "75%"),
    "Line 3 .* quotation mark": CLEAN.replace("0.75", '"0.75'),
    "Line 3 .* NUL": CLEAN.replace("0.75", "0.\0"),
    "empty in every row": "x,y\n1,\n2,\n",
    "No column is left": "id,y\n1,a\n2,b\n",
    r"old \.xls": b"\xd0\xcf\x11\xe0\xa1\xb1",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_line_or_the_cause(load, cause):
    with pytest.raises(ValueError, match=cause):
        load(REFUSED[cause])


def test_a_wrong_name_lists_the_right_ones(load, workbook, tmp_path):
    with pytest.raises(ValueError, match=r"'ripe'\. The columns are '纹理', '密度', '重量'"):
        load(CLEAN, target="ripe")
    with pytest.raises(ValueError, match="'melons'"):
        load_table(workbook(melons=ROWS), sheet="Sheet1")
    with pytest.raises(ValueError, match="no file"):
        load_table(tmp_path / "absent.csv")


def test_a_workbook_with_a_cover_a_title_and_an_indent(workbook):
    rows = [["西瓜"], [], *([None, *row] for row in [HEADER.split(","), *ROWS])]
    data = load_table(workbook(cover=[["Read me"]], melons=rows, old=[["a", "b"], [1, 2]]))
    assert_clean(data, "The sheet 'melons' is read. For 'cover', 'old'")


def test_a_workbooks_own_types(workbook):
    day = datetime.datetime(2024, 2, 1)
    rows = [["day", "wet", "x", 2024], [day, True, 1.234, 1], [day, False, "2.5", 2]]
    data = load_table(workbook(one=rows), target="2024", header=1)
    assert data.X.tolist() == [["2024-02-01", "TRUE", 1.234], ["2024-02-01", "FALSE", 2.5]]
    assert data.y.tolist() == [1, 2] and data.y.dtype.kind == "i"


def test_files_past_the_limits_are_refused_unread(tmp_path, load, workbook, monkeypatch):
    with (tmp_path / "long.csv").open("wb") as file:
        file.truncate(51_000_000)
    with pytest.raises(ValueError, match=r"51\.0 MB, and the limit is 50 MB"):
        load_table(tmp_path / "long.csv")

    path = workbook(melons=ROWS)
    monkeypatch.setattr(files, "MOST_CELLS", 20)
    for too_many in (lambda: load(CLEAN), lambda: load_table(path)):
        with pytest.raises(ValueError, match="cells or more, and the limit is 20"):
            too_many()

    monkeypatch.setattr(files, "MOST_UNPACKED_MB", 1)
    monkeypatch.setattr(openpyxl, "load_workbook", None)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", " " * 2_000_000)
    with pytest.raises(ValueError, match=r"holds 2\.0 MB"):
        load_table(path)


def test_the_file_libraries_load_only_when_called():
    code = "import sys, ensemble_lib.datasets, ensemble_lib.theory.comparison; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"charset_normalizer", "openpyxl", "tqdm", "matplotlib"} & set(loaded)


def test_a_named_decimal_mark_is_never_overruled_in_silence(tmp_path):
    (tmp_path / "t.csv").write_text("size;kind\n2.5;a\n1,234;b\n")
    with pytest.raises(ValueError, match="'1,234' on line 3 could be a fraction or thousands"):
        load_table(tmp_path / "t.csv", decimal=",")


def test_a_named_category_column_is_read_as_typed(tmp_path):
    (tmp_path / "t.csv").write_text("region,kind\nNA,a\nEU,b\nNA,a\n")
    assert load_table(tmp_path / "t.csv", categories=["region"]).X[:, 0].tolist() == [
        "NA",
        "EU",
        "NA",
    ]


def test_a_word_can_be_named_as_empty(tmp_path):
    (tmp_path / "t.csv").write_text("mark,kind\n71,a\nabsent,b\n64,a\n58,b\n")
    with pytest.raises(ValueError, match=r"empty=\['absent'\]"):
        load_table(tmp_path / "t.csv")
    marks = load_table(tmp_path / "t.csv", empty="absent").X[:, 0]
    assert np.array_equal(marks, [71, np.nan, 64, 58], equal_nan=True)
