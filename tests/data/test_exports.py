"""Files as R, Weka, Excel and survey tools write them. The values in files/ are invented."""

import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.chart import BarChart, Reference

from bayesviz.data import read_table
from bayesviz.data._reader.ids import likely_ids
from bayesviz.data.cells import read_cells

FILES = Path(__file__).with_name("files")
TREES = {"w": [1.5, 2.5, 6.5, 7.5], "h": [2, 3, 7, 9]}
KINDS = ["ash", "ash", "elm", "elm"]
ROWS = "1.5,2,ash\n2.5,3,ash\n6.5,7,elm\n7.5,9,elm\n"


def read(text, *args, **options):
    return read_table(io.BytesIO(text.encode()), *args, **options)


def column(*cells, **options):
    rows = [f"{cell}\t{kind}" for cell, kind in zip(cells, KINDS, strict=True)]
    return read("\n".join(["x\tk", *rows]), **options)[0]["x"].tolist()


def assert_trees(X, y, names="wh"):
    assert X.to_dict("list") == dict(zip(names, TREES.values(), strict=True))
    assert y.tolist() == KINDS


@pytest.mark.parametrize(
    "name", ["aligned.txt", "spaces.arff", "extra-commas.arff", "row-on-data-line.arff"]
)
def test_text_tables_and_weka_files(name):
    assert_trees(*read_table(FILES / name))


@pytest.mark.parametrize("target", [None, "k"])
@pytest.mark.parametrize(
    "text",
    [
        (FILES / "r-default.txt").read_text(),
        (FILES / "r-tabs.tsv").read_text(),
        "w,h,k\n" + "".join(f"{n},{row}\n" for n, row in zip("9417", ROWS.split(), strict=True)),
        pd.DataFrame(TREES | {"k": KINDS}, index=list("abcd")).to_string(),
    ],
)
def test_row_names_that_the_header_skips(text, target):
    with pytest.warns(UserWarning, match="Left out column 1"):
        assert_trees(*read(text, target))


@pytest.mark.parametrize("header", ['"bark" "k"', '"" "bark" "k"', 'Trees\n\n"bark" "k"'])
@pytest.mark.parametrize("separator", " ,\t")
def test_r_files_with_no_numeric_feature(header, separator):
    text = header + "".join(f'\n"{n}" "{"pq"[n % 2]}" "{k}"' for n, k in enumerate(KINDS, 1))
    with pytest.warns(UserWarning, match="Left out column 1"):
        X, y = read(text.replace(" ", separator))
    assert (X.to_dict("list"), y.tolist()) == ({"bark": list("qpqp")}, KINDS)


def test_a_title_lends_no_names_to_a_table_with_row_numbers():
    text = "Trees, spring, 2026,\n" + pd.DataFrame(TREES | {"k": KINDS}).to_csv()
    with pytest.warns(UserWarning, match="Left out column 1"):
        assert_trees(*read(text))


def test_tabs_win_over_the_spaces_in_dates():
    rows = [f"{k}\t2026-03-0{n} 10:00\t" + "\t" * (n % 2) for n, k in enumerate(KINDS, 1)]
    X, y = read("\n".join(["k\twhen\tnote", *rows]), "k")
    assert (X["when"][0], y.tolist()) == ("2026-03-01 10:00", KINDS)


def test_an_r_file_whose_last_column_is_mostly_empty():
    lines = (FILES / "r-default.txt").read_text().splitlines()
    notes = ['"note"', '""', '""', '"old"', '""']
    with pytest.warns(UserWarning, match="Left out column 1"):
        X, y = read("\n".join(map(" ".join, zip(lines, notes, strict=True))), "k")
    assert_trees(X.drop(columns="note"), y)


def test_a_gap_in_the_first_row_of_an_r_file():
    with pytest.warns(UserWarning, match="Left out column 1"):
        X, _ = read((FILES / "r-tabs.tsv").read_text().replace("1.5", ""))
    np.testing.assert_array_equal(X, [[np.nan, 2], [2.5, 3], [6.5, 7], [7.5, 9]])


def test_aligned_cells_of_several_words():
    X, y = read("trunk width  tree kind\n" + "1.5  white ash\n6.5  elm\n" * 2)
    assert X.to_dict("list") == {"trunk width": [1.5, 6.5] * 2}
    assert y.tolist() == ["white ash", "elm"] * 2


def test_a_class_list_keeps_its_spaces_and_its_first_row():
    names = read_cells(io.BytesIO(b"name\nPat Ash\nSam Elm\n"), "name")
    assert names["name"].tolist() == ["Pat Ash", "Sam Elm"]
    ids = read_cells(io.BytesIO(b"id,name\nguest,Al\n2,Bo\n3,Cy\n4,Di\n"), "id")
    assert ids["id"].tolist() == ["guest", "2", "3", "4"]


@pytest.mark.parametrize(
    ("header", "options", "names"),
    [
        ('Q1,Q2,Q3\nWide?,Tall?,Kind?\n{"a": 1},{"a": 2},{"a": 3}', {}, ["Wide?", "Tall?"]),
        ('Q1,Q2,Q3\nSize,Size,Kind?\n{"a": 1},{"a": 2},{"a": 3}', {}, ["Q1", "Q2"]),
        ("Q1,Q2,Q3\nWide?,Tall?,Kind?", {"target": "q3"}, ["Q1", "Q2"]),
        ("Q1,Q2,Q3\nWide?,Tall?,Kind?", {"header": 1}, ["Q1", "Q2"]),
        ("Wide?,Tall?,Kind?\nOpen answer,Open answer,Choice", {}, ["Wide?", "Tall?"]),
        ("Size,,Kind?\nWidth,Height,", {}, ["Size Width", "Size Height"]),
        ("Size,,Kind?\nWidth,Height,Choice", {"target": "Kind?"}, ["Width", "Height"]),
        ("w,h,k\n(cm),(m),(name)", {}, "wh"),
    ],
)
def test_headers_of_several_rows(header, options, names):
    with pytest.warns(UserWarning, match="as the header"):
        assert_trees(*read(f"{header}\n{ROWS}", **options), names)


@pytest.mark.parametrize("rows", ["1 cm,2 m,ash\n3 cm,4 m,elm\n", "low,low,ash\nhigh,high,elm\n"])
def test_a_second_header_above_no_plain_numbers(rows):
    with pytest.warns(UserWarning, match="as the header|without the unit"):
        X, y = read("Q1,Q2,Q3\nWide?,Tall?,Kind?\n" + rows * 8)
    assert (list(X), y.tolist()) == (["Wide?", "Tall?"], ["ash", "elm"] * 8)


def test_a_bad_first_row_is_not_taken_for_a_header():
    with pytest.raises(ValueError, match="Row 2 has 'wide'"):
        read("w,h,k\nwide,tall,elm\n" + ROWS)


def test_the_header_option():
    assert_trees(*read("A title\n" + ROWS, header=0), ["column 1", "column 2"])
    assert_trees(*read("a,b,c\n\n400,410,3\n" + ROWS, header=3), ["400", "410"])
    with pytest.raises(ValueError, match="Row 99 is blank, or not among"):
        read(ROWS, header=99)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("name", "measurements"),
    [
        ("survey-three-headers.csv", ["How wide is the tree?", "How tall is the tree?"]),
        ("survey-zh.csv", ["1、树宽", "2、树高"]),
        ("survey-addresses.csv", ["w", "h"]),
        ("units.csv", ["w", "h"]),
    ],
)
def test_surveys(name, measurements):
    expected = pd.read_csv(FILES / "ids-with-gaps.csv")[["w", "h"]].to_numpy(copy=True)
    if name == "survey-zh.csv":
        expected[5, 1] = np.nan
    np.testing.assert_array_equal(read_table(FILES / name)[0][measurements], expected)


@pytest.mark.parametrize(
    "form", ["{} %", "{}kg", "${}", "{} €", "{}秒", "{} km/h", "{} °C", "{} m²"]
)
def test_a_common_unit_is_dropped_and_named(form):
    with pytest.warns(UserWarning, match=f"without the unit '\\\\?.*{form.strip('{}$ ')}'"):
        assert column(*map(form.format, [12, 3, -40, 7])) == [12, 3, -40, 7]


@pytest.mark.parametrize(
    "cells",
    [
        ["4th", "5th", "6th", "4th"],
        ["2G", "3G", "4G", "5G"],
        ["1. Yes", "2. No", "1. Yes", "2. No"],
        ["(a)", "(b)", "(a)", "(c)"],
        ["192.168.100.101", "192.168.100.102", "10.0.0.1", "192.168.100.103"],
    ],
)
def test_codes_stay_categories(cells):
    assert column(*cells) == cells


def test_mixed_units_are_named():
    with pytest.warns(UserWarning, match="Row 4 has '1 week' .* categories"):
        assert column("2 days", "1 day", "1 week", "3 days")[2] == "1 week"


def test_a_word_in_brackets_among_numbers_is_missing():
    np.testing.assert_array_equal(column(1, "[skipped]", 3, 4), [1, np.nan, 3, 4])


def test_points_that_may_group_thousands():
    with pytest.raises(ValueError, match=r"'Stückzahl', which could mean 1\.45 or 1450.*decimal="):
        read_table(FILES / "grouped.tsv")
    with pytest.raises(ValueError, match=r"could mean 1\.451 or 1451"):
        column("1.451", 981, "3.102", 763)
    assert column("1.450", 980, "3.100", 760, decimal=",") == [1450, 980, 3100, 760]
    assert column("1.450", 0, "3.100", "2.000") == [1.45, 0, 3.1, 2]


def test_a_quoted_na_is_a_category_unless_named_as_missing():
    with pytest.warns(UserWarning, match=r"'NA' in column 'x'.* missing=\['NA'\]"):
        assert column('"NA"', '"EU"', '"NA"', '"EU"') == ["NA", "EU"] * 2
    assert column('"NA"', '"EU"', '"NA"', '"EU"', categorical=["x"]) == ["NA", "EU"] * 2
    assert pd.isna(column('"NA"', '"EU"', '"NA"', '"EU"', missing="NA")).tolist() == [1, 0] * 2
    np.testing.assert_array_equal(column('"1"', '"NA"', '"3"', '"4"'), [1, np.nan, 3, 4])


@pytest.mark.parametrize(
    ("name", "id"),
    [("counter.csv", "serial"), ("ids-with-gaps.csv", "tag"), ("id-column.csv", "id")],
)
def test_an_id_is_left_out_unless_asked_for(name, id):
    with pytest.warns(UserWarning, match=f"Left out '{id}' as a likely id.* keep_ids=True"):
        X, _ = read_table(FILES / name)
    assert [id, *X] == list(read_table(FILES / name, keep_ids=True)[0])


def test_ids_are_told_from_measurements():
    random = np.random.default_rng(0)
    rising = np.cumsum(random.integers(1, 30, 24))
    X = pd.DataFrame(
        {
            "tree": rising,
            "countdown": np.arange(24)[::-1],
            "student": rising + 20260000,
            "PatientID": random.permutation(rising),
            "mass": random.permutation(rising),
            "sorted mass": rising + 0.5,
            "age": np.arange(24) // 2,
            "acid": random.permutation(24),
        }
    )
    assert likely_ids(X) == ["tree", "countdown", "student", "PatientID"]


def test_a_workbook_with_chart_sheets_and_a_line_break_in_a_name():
    book, chart = openpyxl.Workbook(), BarChart()
    for row in [["w_x000D_\n(cm)", "h", "k"], *zip(*TREES.values(), KINDS, strict=True)]:
        book.active.append(row)
    chart.add_data(Reference(book.active, 1, 1, 1, 5))
    book.create_chartsheet("Chart", 0).add_chart(chart)
    book.create_chartsheet("Empty")
    book.save(file := io.BytesIO())
    assert_trees(*read_table(file), ["w (cm)", "h"])
    with pytest.raises(ValueError, match="no sheet 'Chart' with cells"):
        read_table(file, sheet="Chart")
