"""Files in the forms that UCI, R, pandas and spreadsheets give them, read with no option."""

import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from matplotlib.figure import Figure

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.datasets import files, load_table, load_watermelon


@pytest.fixture
def load(tmp_path):
    def write_and_load(content, **options):
        path = tmp_path / "table.data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_table(path, **options)

    return write_and_load


def workbook(rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for span in merged:
        book.active.merge_cells(span)
    book.save(file := io.BytesIO())
    return file.getvalue()


def cells(data):
    return [
        [c if c == c else None for c in row] for row in np.column_stack([data.X, data.y]).tolist()
    ]


def with_column(values):
    return "x,y\n" + "".join(f"{value},{j % 2}\n" for j, value in enumerate(values))


HEADERLESS = {
    "all text": ("dry,warm,go\nwet,warm,stay\ndry,cold,go\nwet,cold,stay\ndry,warm,go\n", ","),
    "a rare first value": ("odd,x,o,won\n" + "b,x,o,won\nb,o,x,lost\n" * 3, ","),
    "a rare first class": ("0.13,0.56,rare\n" + "0.2,0.7,usual\n0.3,0.1,usual\n", ","),
    "a first row of 0 and 1": ("0,1\n1,0\n1,1\n0,0\n", ","),
    "a grade first": ("5more,low,bad\n2,low,bad\n3,high,good\n5more,high,good\n", ","),
    "comma and space": ("39, Self emp, low\n50, State gov, high\n38, Self emp, low\n", ", "),
    "lined up": ("  0.58  0.61  MIT\n  0.43 10.67  NUC\n  0.64  0.62  MIT\n", r"\s+"),
    "a tab before a name": ('18.0   8  3504.\t"old van"\n9.5    4  2130.\t"a, b"\n' * 3, r"\s+"),
    "dates and times": ("2024-01-01 10:00\t1.5\ta\n2024-01-01 11:00\t2.5\tb\n" * 2, "\t"),
}


@pytest.mark.parametrize("case", HEADERLESS)
def test_a_file_with_no_header_is_read_as_pandas_reads_it_when_told_how(load, case):
    text, separator = HEADERLESS[case]
    engine = "python" if separator == ", " else "c"
    expected = pd.read_csv(io.StringIO(text), sep=separator, header=None, engine=engine)
    data = load(text)
    assert [
        [*x, y] for x, y in zip(data.X.tolist(), data.y, strict=True)
    ] == expected.values.tolist()


@pytest.mark.parametrize("separator", [",", "，", " ", "   ", "\t"])
@pytest.mark.parametrize("headed", [True, False])
@pytest.mark.parametrize("width", [6, 8])
def test_the_melons_as_they_are_passed_round(load, separator, headed, width):
    lines = (shipped_root() / "data" / "watermelon_zh.csv").read_text("utf-8").splitlines()
    rows = [[*line.split(",")[:width], line.split(",")[-1]] for line in lines]
    numbered = [[str(j or "编号"), *row] for j, row in enumerate(rows)]
    melons = load_watermelon("all", "zh")
    for table, encoding in [(rows, "utf-8"), (numbered, "gbk")]:
        data = load("  \r\n".join(map(separator.join, table[not headed :])).encode(encoding))
        assert data.X.tolist() == melons.X[:, :width].tolist()
        assert data.y.tolist() == ["是"] * 8 + ["否"] * 9


@pytest.mark.parametrize(
    "text",
    [
        '"size" "kind" "y"\n"1" 1.5 "a b" 1\n"2" NA "c" 0\n"3" 2 "c" 1\n',
        '"size"\t"kind"\t"y"\n"Fiat 1"\t1.5\t"a b"\t1\n"Kia"\tNA\t"c"\t0\n"VW"\t2\t"c"\t1\n',
        '"","size","kind","y"\n"41",1.5,"a b",1\n"7",NA,"c",0\n"12",2,"c",1\n',
        '"";"size";"kind";"y"\n"1";1,5;"a b";1\n"2";NA;"c";0\n"3";2;"c";1\n',
    ],
    ids=["write.table", "write.table with names", "write.csv of a sample", "write.csv2"],
)
def test_rs_exports_lose_only_their_row_names(load, text):
    data = load(text)
    assert data.feature_names == ["size", "kind"]
    assert cells(data) == [[1.5, "a b", 1], [None, "c", 0], [2, "c", 1]]


def test_numpys_header_is_a_comment(load):
    table = np.arange(12).reshape(4, 3) / 8
    np.savetxt(file := io.StringIO(), table, header="x y z")
    assert cells(load(file.getvalue())) == table.tolist()


def test_a_header_that_lacks_a_name_is_not_taken_for_rs(load):
    either_end = ["a,b\n" + "red,1.5,0\nblue,2.5,1\n" * 3, "a,b\n" + "p,x,u\ne,y,v\n" * 3]
    for text in ("a,b\n0.5,1,x\n0.7,2,y\n", "a,b\n1,5,x\n1,7,y\n", *either_end):
        with pytest.raises(ValueError, match=r"line 2 has 3 cells.*must name every column"):
            load(text)


@pytest.mark.parametrize("classes", [["SKY", "PATH", "GRASS"], [1, 2, 3], [-1, 1]])
@pytest.mark.parametrize(("separator", "end"), [(",", "\n"), (" ", "\n"), (",", ",\n")])
def test_a_header_one_short_above_rows_that_start_with_their_class(load, classes, separator, end):
    X, y = np.random.default_rng(0).integers(0, 99, (12, 3)) / 4, np.resize(classes, 12).tolist()
    rows = [["ROW", "COL", "HUE"], [], *([label, *x] for label, x in zip(y, X, strict=True))]
    data = load(";;; comment\n\n" + "".join(separator.join(map(str, row)) + end for row in rows))
    assert (data.feature_names, data.X.tolist(), data.y.tolist()) == (rows[0], X.tolist(), y)


RISING = 1000 + np.cumsum(np.random.default_rng(0).integers(1, 50, 60))
IDENTIFIERS = {
    "rising": RISING,
    "falling": RISING[::-1],
    "counting from 501": np.arange(501, 561),
    "a hundred for each class": np.arange(60) // 20 * 100 + np.arange(60) % 20,
    "two out of order": RISING[[0, 30, *range(2, 30), 1, *range(31, 60)]],
    "three rows for each": np.repeat(RISING[:20], 3),
}


@pytest.mark.parametrize("case", IDENTIFIERS)
@pytest.mark.parametrize("place", [0, 2])
def test_unnamed_identifiers_cannot_give_away_a_sorted_class(load, case, place):
    y = np.arange(60) // 20
    X = np.random.default_rng(1).integers(0, 500, (60, 2)) + 400 * y[:, None]  # rises, untidily
    table = pd.DataFrame(np.column_stack([np.insert(X, place, IDENTIFIERS[case], axis=1), y]))
    data = load(table.to_csv(header=False, index=False), header=0)
    assert data.X.tolist() == X.tolist()
    assert data.set_aside[f"column {place + 1}"].tolist() == IDENTIFIERS[case].tolist()


def test_a_measurement_by_which_the_rows_are_sorted_is_kept(load):
    rng = np.random.default_rng(0)
    for area, y, header in [
        (RISING, rng.integers(0, 2, 60), False),  # the classes are mixed
        (RISING, RISING * 2.5, False),  # the target is a quantity
        (RISING / 8, RISING > 1700, False),  # it has fractions
        (RISING, RISING > 1700, True),  # it has a name
    ]:
        table = pd.DataFrame({"area": area, "other": rng.random(60), "y": y})
        assert load(table.to_csv(header=header, index=False)).X[:, 0].tolist() == area.tolist()


def test_names_stay_names_although_some_recur_below(load):
    assert load("colour,root,ripe\n" + "dark,curly,ripe\npale,stiff,unripe\n" * 2).y.size == 4
    assert load("0,1,class\n" + "0,1,a\n1,0,b\n" * 2).target_name == "class"


@pytest.mark.parametrize(
    "text",
    ["Ann,ripe\nBo,ripe\nCy,raw\n", "Ann,23,yes\nBo,31,no\nCy,40,no\n", "dry,go\nwet,stay\n" * 3],
)
def test_a_first_row_that_could_be_either_is_asked_about(load, text):
    with pytest.raises(ValueError, match="header=1 for names, or header=0 for data"):
        load(text)
    assert len(load(text, header=0).y) == text.count("\n")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Yes yes YES No no Ｙｅｓ", "Yes Yes Yes No No Yes"),
        ("Go go go go. stay", "go go go go stay"),
        ("Y y N n", "Y Y N N"),
        ("AA Aa aa AA unknown", "AA Aa aa AA unknown"),
        ("AaBb AABB aabb AaBb", "AaBb AABB aabb AaBb"),
        ("A a B b A", "A a B b A"),
        ("Co CO Co Fe", "Co CO Co Fe"),
    ],
)
def test_spellings_of_a_word_are_one_class_but_symbols_keep_their_case(load, written, meant):
    text = "x,label\n" + "".join(f"0.5,{label}\n" for label in written.split())
    assert load(text).y.tolist() == meant.split()
    assert load(text, categories="label").y.tolist() == written.split()


def test_na_among_texts_is_a_category_and_in_the_target_a_question(load):
    text = with_column(["NA", "EU", "NA", "AS", "?"])
    assert [row[0] for row in cells(load(text))] == ["NA", "EU", "NA", "AS", None]
    with pytest.raises(ValueError, match=r"categories=\['x'\].*empty=\['NA'\]"):
        load(text, target="x")
    assert load(text, target="x", empty=["NA"]).y.tolist() == ["EU", "AS"]
    assert load(text, target="x", categories=["x"]).y.tolist()[:4] == ["NA", "EU", "NA", "AS"]


@pytest.mark.parametrize(
    ("last", "kept"),
    [("mean,9,1", 3), ("Total,4,7", 3), ("mean,2,5", 2), ("Total,4,10", 2), ("Sum,4,", 2)],
)
def test_a_last_row_is_a_total_only_if_it_adds_up(load, last, kept):
    data = load(f"rule,a,b\nmin,1,4\nmax,3,6\n{last}\n", target="a")
    assert len(data.y) == kept


def test_merged_cells_fill_their_range_and_titles_stay_titles(load):
    rows = [["Melons"], ["size", None, "class"], ["width", "height"]]
    rows += [[1.5, 2, "ripe"], [2.5, 3], [3.5, 4], [4.5, None, "raw"]]
    data = load(workbook(rows, ["A1:C1", "A2:B2", "C2:C3", "C4:C6", "A7:B7"]))
    assert (data.feature_names, data.target_name) == (["width", "height"], "class")
    assert data.X.tolist() == [[1.5, 2], [2.5, 3], [3.5, 4], [4.5, 4.5]]
    assert data.y.tolist() == ["ripe", "ripe", "ripe", "raw"]


def test_quotes_that_are_part_of_the_text_stay(load):
    assert load(with_column(["'tis", "O'Neil", "'tis"])).X[:, 0].tolist()[:2] == ["'tis", "O'Neil"]
    assert load("'x','y'\n'a, b','1'\n'c','2'\n").X[:, 0].tolist() == ["a, b", "c"]


def test_long_codes_stay_distinct(load):
    codes = [str(6222021234567890100 + j % 3) for j in range(6)]
    assert load(with_column(codes)).X[:, 0].tolist() == codes
    assert load(with_column(codes), target="x").y.tolist() == codes


def test_utf_8_is_never_taken_for_another_encoding(load):
    texts = ["憨挎鼻怪憨", "clear", "°±€", "★✓"] * 2
    assert load(with_column(texts)).X[:, 0].tolist() == texts


@pytest.mark.parametrize(
    ("encoding", "words", "n_rows"),
    [
        ("gbk", ["夜校", "父母所有", "自己做生意", "没有投资"], 8),
        ("gbk", ["夜校", "父母所有", "自己做生意", "没有投资"], 4000),
        ("gbk", ["优", "良", "良", "优"], 8),
        ("big5", ["臺北", "紋理清晰", "價格", "沒有投資"], 8),
        ("big5", ["男", "女", "女", "男"], 8),
        ("cp1252", ["München", "café", "Größe", "España"], 4000),
    ],
)
def test_a_few_words_anywhere_show_the_encoding(load, encoding, words, n_rows):
    texts = ["other"] * n_rows
    texts[n_rows // 8 : n_rows // 8 + 4] = words
    assert load(with_column(texts).encode(encoding), keep="x").X[:, 0].tolist() == texts


def zipped(*names):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, workbook([["a"]]) if name.endswith(".xlsx") else "<a/>")
    return file.getvalue()


def picture(kind):
    Figure(figsize=(1, 1)).savefig(file := io.BytesIO(), format=kind)
    return file.getvalue()


FRAME = pd.DataFrame({"size": [1.5, 2.5, 3.5], "好瓜": ["是", "否", "是"]})
NOT_TABLES = [
    ("is PDF", lambda: picture("pdf")),
    ("is PNG", lambda: picture("png")),
    ("is JPEG", lambda: picture("jpg")),
    ("neither a workbook nor text", lambda: bytes(range(256))),
    ("is Word", lambda: zipped("[Content_Types].xml", "word/document.xml", "word/chart.xlsx")),
    ("is PowerPoint", lambda: zipped("[Content_Types].xml", "ppt/presentation.xml")),
    ("is ZIP", lambda: zipped("marks.xlsx")),
    ("damaged", lambda: workbook(FRAME.values.tolist())[:3000]),
    ("is HTML", lambda: FRAME.to_html().encode("gbk")),
    ("is HTML", lambda: f"\n<!DOCTYPE html>{FRAME.to_html()}".encode("utf-16")),
    ("is JSON", lambda: FRAME.to_json(orient="records", indent=1).encode("utf-8-sig")),
    ("is ARFF", lambda: "% a, b\r\n\r\n@RELATION melons\r\n@attribute size real\r\n@data\r\n1"),
]


@pytest.mark.parametrize(("cause", "make"), NOT_TABLES)
def test_another_format_is_named(load, cause, make):
    with pytest.raises(ValueError, match=cause):
        load(make())


@pytest.mark.parametrize("name", ["<DATE>", "[cm]", "% water", "PK", "@relation", "{x}"])
def test_a_table_that_begins_like_another_format_is_read(load, name):
    assert load(f"{name},y\n1.5,a\n2.5,b\n").feature_names == [name]


def test_a_named_encoding_is_obeyed(load):
    text = '"°C",±,€\n1,2,°±€\n3,4,€€\n'
    for encoding in ("utf-8-sig", "cp1252", "utf-16-le", "gb18030"):
        data = load(text.encode(encoding), encoding=encoding)
        assert (data.feature_names, data.y.tolist()) == (["°C", "±"], ["°±€", "€€"])
    assert load(text.encode("utf-8-sig"), encoding="utf-8").feature_names[0] == "°C"
    for wrong in ("utf-8", "no such"):
        with pytest.raises(ValueError, match=f"not {wrong} text"):
            load(text.encode("cp1252"), encoding=wrong)


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
def test_cells_are_counted_whatever_ends_the_lines(load, monkeypatch, end):
    monkeypatch.setattr(files, "MOST_CELLS", 20)
    assert len(load(f"1,2{end}" * 10).y) == 10
    with pytest.raises(ValueError, match="22 cells"):
        load(f"1,2{end}" * 11)


def test_a_long_cell_is_named_as_the_cause(load):
    with pytest.raises(ValueError, match="Line 3 starts a cell of over") as refusal:
        load(with_column(["a", "b" * 200_000]))
    assert "quotation" not in str(refusal.value)


def test_the_advice_works(load):
    two_rows = "width,height,class\ncm,cm,name\n1.5,2,a\n2.5,3,b\n3.5,4,a\n"
    with pytest.raises(ValueError, match="pass header=2"):
        load(two_rows)
    assert load(two_rows, header=2).X.tolist() == [[1.5, 2], [2.5, 3], [3.5, 4]]
    notes = load(workbook([["a", "twice", "y"], [1.5, "=2*A2", 0], [2.5, "=2*A3", 1]])).notes
    [note] = [note for note in notes if "'twice'" in note]
    assert "save it again" in note and "keep=" not in note
