"""Files with two plausible readings get a question, and none loses a row or a class."""

import csv
import gzip
import io
import json
import re
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from bayesviz.data import read_table

FILES = Path(__file__).with_name("files")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def read(text, *args, **options):
    content = text.encode() if isinstance(text, str) else text
    return read_table(io.BytesIO(content), *args, **options)


def with_labels(labels):
    return "w,k\n" + "".join(f"{n}.5,{label}\n" for n, label in enumerate(labels))


def rows_in(name):
    return list(csv.reader((FILES / name).read_text().splitlines()))


@pytest.mark.parametrize("name", ["genotypes.csv", "quoted-na.csv"])
def test_every_class_is_kept(name):
    assert read_table(FILES / name)[1].tolist() == [row[-1] for row in rows_in(name)[1:]]


@pytest.mark.parametrize(
    "labels",
    [
        ["AABB", "AaBb", "aabb"],
        ["RR", "Rr", "rr", "unknown"],
        ["T/T", "T/t", "t/t"],
        ["WxWx", "Wxwx", "wxwx"],
        ["Vg/Vg", "Vg/vg", "vg/vg"],
    ],
)
def test_genotypes_stay_apart(labels):
    assert read(with_labels(labels * 3))[1].tolist() == labels * 3


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["setosa"] * 4 + ["Setosa", "SETOSA", "other"], {"setosa": 6, "other": 1}),
        (["yes", "yes", "Yes", "no", "no", "No"], {"yes": 3, "no": 3}),
        (["McIntosh", "McIntosh", "mcintosh", "Fuji"], {"McIntosh": 3, "Fuji": 1}),
    ],
)
def test_a_word_in_another_case_is_the_same_class(labels, classes):
    assert Counter(read(with_labels(labels))[1]) == classes


@pytest.mark.parametrize(
    "labels", [["M", "M", "m", "F"], ["ABc", "ABc", "AbC", "xyz"], ["Sod1", "Sod1", "SOD1", "none"]]
)
def test_codes_that_differ_in_case_get_a_question(labels):
    text = with_labels(labels * 2)
    with pytest.raises(ValueError, match=r"Row 4 .* ignore_case=True.* categorical=\['k'\]"):
        read(text)
    assert read(text, ignore_case=True)[1].tolist() == ([labels[0]] * 3 + labels[3:]) * 2
    assert read(text, ignore_case=False)[1].tolist() == labels * 2
    assert read(text, categorical=["k"])[1].tolist() == labels * 2


@pytest.mark.parametrize(
    "labels",
    [["NA", "EU", "AS"], ["null", "alternative"], ["#NULL!", "ash", "elm"], [".", "ash", "elm"]],
)
def test_a_marker_that_may_be_a_class_gets_a_question(labels):
    text = with_labels(labels * 4)
    with pytest.raises(ValueError, match=rf"missing=\['{labels[0]}'\].* categorical=\['k'\]"):
        read(text)
    assert read(text, categorical=["k"])[1].tolist() == labels * 4
    assert read(text, "k", missing=[labels[0]])[1].tolist() == labels[1:] * 4


def test_r_quotes_the_label_na_and_not_the_missing_value():
    labels = ['"NA"', '"EU"', "NA", '"NA"', '"EU"']
    assert read(with_labels(labels))[1].tolist() == ["NA", "EU", "NA", "EU"]


@pytest.mark.parametrize(("kind", "label"), [("units", 2), ("repeat", 3), ("remarks", 2)])
def test_a_file_with_no_header_gets_advice_that_works(kind, label):
    path = FILES / f"no-header-{kind}.csv"
    with pytest.raises(ValueError, match=r"Row 1 .* looks like data.* header=0"):
        read_table(path)
    X, y = read_table(path, header=0)
    rows = rows_in(path.name)
    assert X["column 1"].tolist() == [float(row[0].removesuffix(" kg")) for row in rows]
    assert y.tolist() == [row[label] for row in rows]


@pytest.mark.parametrize("separator", ", ")
@pytest.mark.parametrize("remarked", [{0}, {0, 5}, {1, 2, 4, 5, 7, 8, 10}, {11}])
def test_remarks_cost_no_row(remarked, separator):
    rows = [[f"{n}.5", "ab"[n % 2], *["check"][: n in remarked]] for n in range(12)]
    X, y = read("\n".join(map(separator.join, rows)), header=0)
    assert (X["column 1"].tolist(), y.tolist()) == ([n + 0.5 for n in range(12)], [*"ab"] * 6)


def test_a_mostly_empty_last_column_gets_a_question():
    with pytest.raises(ValueError, match=r"no class labels in 18 of 30 rows.* target="):
        read_table(FILES / "survey-tick-all.csv")
    X, y = read_table(FILES / "survey-tick-all.csv", "your team?")
    rows = rows_in("survey-tick-all.csv")[2:]
    assert X[["Your age?", "Your height?"]].to_numpy().tolist() == [
        [int(row[6]), int(row[7])] for row in rows
    ]
    assert y.tolist() == [row[8] for row in rows]


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("aligned-commas.txt", ["Width", "Height"]),
        ("aligned-long-names.txt", ["Leaf width", "Leaf height"]),
    ],
)
def test_aligned_files(name, names):
    X, y = read_table(FILES / name)
    lines = (FILES / name).read_text().splitlines()[1:]
    expected = [[*map(float, re.findall(r"\d\.\d", line))] for line in lines]
    assert (X[names].to_numpy().tolist(), y.name) == (expected, "Tree")


@pytest.mark.parametrize(
    "text",
    [
        "Leaf width Leaf height Tree\n"
        + "4.3        2.5         ash\n7.4                    elm\n" * 2,
        "Leaf width Leaf height Tree\n"
        + "       4.3         2.5  ash\n       7.4              elm\n" * 2,
    ],
    ids=["left", "right"],
)
def test_an_aligned_file_needs_no_marker_for_a_gap(text):
    X, _ = read(text)
    assert list(X) == ["Leaf width", "Leaf height"]
    np.testing.assert_array_equal(X, [[4.3, 2.5], [7.4, np.nan]] * 2)


@pytest.mark.parametrize(("name", "delimiter"), [("octave.txt", None), ("savetxt.csv", ",")])
def test_numpy_reads_the_same(name, delimiter):
    X, y = read_table(FILES / name)
    expected = np.loadtxt(FILES / name, delimiter=delimiter)
    np.testing.assert_allclose(X, expected[:, :2], rtol=1e-15)
    assert y.tolist() == [f"{label:.0f}" for label in expected[:, 2]]


@pytest.mark.parametrize("fmt", ["%.18e", "%.3f", "%8.4f"])
@pytest.mark.parametrize("delimiter", " ,\t")
@pytest.mark.parametrize("names", [["w", "h", "k"], []])
def test_what_savetxt_writes(fmt, delimiter, names):
    data = np.c_[np.arange(10) / 8, np.arange(10) % 3 - 0.5, np.arange(10) % 2]
    header = "Trees, as measured in 2026" + ("\n" + delimiter.join(names) if names else "")
    np.savetxt(file := io.BytesIO(), data, fmt, delimiter, header=header, footer="the end")
    X, y = read_table(file)
    assert list(X) == (names[:2] or ["column 1", "column 2"])
    assert (X.to_numpy().tolist(), y.tolist()) == (data[:, :2].tolist(), ["0", "1"] * 5)


def test_two_separators_get_a_question():
    text = "".join(f"North,{n} {n}.5 {'ab'[n % 2]}\n" for n in range(8))
    with pytest.raises(ValueError, match=r"separator=','.* separator=' '"):
        read(text)
    assert read(text, separator=" ", header=0)[1].tolist() == [*"ab"] * 4
    assert read("w:k\n1:a\n2:a\n3:b\n4:b", separator=":")[0]["w"].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("word", ["5", "#NULL!"], ids=["all numbers", "with a word"])
def test_missing_values_can_be_named(word):
    text = f"age,mass,k\n99,99,a\n20,{word},a\n99.0,70,b\n30,-1,b\n40,60,99\n"
    X, y = read(text, missing=[99, word, "-1"])
    np.testing.assert_array_equal(X, [[np.nan] * 2, [20, np.nan], [np.nan, 70], [30, np.nan]])
    X, y = read(text, missing={"Age": 99, "mass": [word]})
    np.testing.assert_array_equal(X.T, [[np.nan, 20, np.nan, 30, 40], [99, np.nan, 70, -1, 60]])
    assert y.tolist() == ["a", "a", "b", "b", "99"]


def test_a_word_among_numbers_is_offered_as_missing():
    with pytest.raises(ValueError, match=r"Row 3 .* missing=\['#NULL!'\]"):
        read("w,k\n1,a\n#NULL!,a\n3,b\n4,b\n")


def test_merged_cells_give_each_row_its_class():
    book = openpyxl.Workbook()
    for row in [["Trees"], ["w", "k"], [1, "ash"], [2], [3], [4, "elm"], [5], [6]]:
        book.active.append(row)
    for cells in ["A1:B1", "B3:B5", "B6:B7"]:
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    X, y = read_table(file)
    assert (X["w"].tolist(), y.tolist()) == ([1, 2, 3, 4, 5], ["ash"] * 3 + ["elm"] * 2)


def test_a_typed_comma_among_a_workbooks_numbers_gets_a_question():
    book = openpyxl.Workbook()
    for row in [["w", "k"], [1.5, "a"], ["1,234", "a"], [2.125, "b"], [4, "b"]]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    with pytest.raises(ValueError, match=r"Row 3 .* could mean 1234 or 1\.234"):
        read_table(file)
    assert read_table(file, decimal=".")[0]["w"].tolist() == [1.5, 1234, 2.125, 4]


def zipped(name, text):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (json.dumps([{"w": 1, "k": "a"}] * 3, indent=2), "JSON"),
        ('{"w": 1, "k": "a"}\n' * 3, "JSON"),
        (zipped("trees.csv", "w,k"), "zip archive of 'trees.csv'"),
        (zipped("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), r"\.ods"),
        (gzip.compress(b"w,k", mtime=0), "compressed"),
        ("<!DOCTYPE html><table>", "web page"),
        (b"r\x02\x01\0\x03\0\xff\xfe data", "own format"),
    ],
    ids=["json", "json lines", "zip", "ods", "gzip", "html", "binary"],
)
def test_other_formats_are_named(content, kind):
    with pytest.raises(ValueError, match=f"{kind}.* CSV UTF-8"):
        read(content)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a,1", "Row 502 .* has 2 cells"),
        ("a,1,2,3", "Row 502 .* has 4 cells"),
        ('"a,1,2\nb,1,2\n"a",1,2', "Row 502 has a quotation mark"),
        ("a,1.450,2", "Row 502 has '1.450' .* could mean"),
        ("a,inf,2", "Row 502 has 'inf'"),
    ],
)
def test_a_fault_below_the_first_rows_is_found(row, message):
    with pytest.raises(ValueError, match=message):
        read("k,w,h\n" + "a,980,2\nb,760,\n" * 250 + row + "\nb,1,2\n", "k")


WRITERS = {
    "commas": lambda table: table.to_csv(index=False),
    "semicolons": lambda table: table.to_csv(index=False, sep=";", decimal=","),
    "tabs": lambda table: table.to_csv(sep="\t", lineterminator="\r\n"),
    "quoted": lambda table: table.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "spaces": lambda table: table.to_csv(index=False, sep=" ", na_rep="NA"),
    "printed": lambda table: table.to_string(),
    "printed with no index": lambda table: table.to_string(index=False),
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("seed", range(8))
def test_a_random_table_comes_back(seed, writer):
    random = np.random.default_rng(seed)
    n = random.choice([8, 30, 300])
    columns = {
        "Leaf width": random.normal(5, 2, n).round(1),
        "mass (g)": np.where(np.arange(n) % 4 == 3, np.nan, random.normal(size=n).round(2)),
        "legs": random.integers(5, size=n).astype(float),
        "coat": pd.Categorical(random.choice(["red", "dark red", "pale, blue"], n)),
    }
    X = pd.DataFrame(columns)[["Leaf width", *random.permutation([*columns][1:])[: seed % 4]]]
    y = pd.Series(np.sort(np.resize(["ash", "white elm"], n)), name="kind")
    title = random.choice(["", "Trees\n", "Site: North, 2026\n\n", "# made by us\n"])
    X_read, y_read = read(title + WRITERS[writer](X.join(y)))
    pd.testing.assert_frame_equal(X_read, X, check_exact=True)
    pd.testing.assert_series_equal(y_read, y)


def test_a_wide_table():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 1500)).round(2)).add_prefix("gene")
    pd.testing.assert_frame_equal(read(X.assign(k=[*"ab"] * 3).to_csv(index=False))[0], X)


@pytest.mark.parametrize("labels", [["007", "7"], ["TRUE", "false"], ["Inf", "1e3"], ["e5", "5"]])
def test_labels_that_look_like_values_stay_as_written(labels):
    assert read(with_labels(labels * 3))[1].tolist() == labels * 3


def test_a_rare_na_among_regions_gets_a_question_and_among_logicals_is_missing():
    with pytest.raises(ValueError, match=r"'NA' .* may be a label"):
        read(with_labels(["EMEA", "APAC"] * 9 + ["NA"]))
    assert len(read(with_labels(["TRUE", "FALSE"] * 9 + ["NA"]))[1]) == 18
    assert read(with_labels(["+", "-"] * 3))[1].tolist() == ["+", "-"] * 3


@pytest.mark.parametrize("separator", ", ")
def test_a_label_that_holds_the_separator_is_not_taken_for_a_remark(separator):
    rows = [f"{n}.5 {label}" for n, label in enumerate(["dog", "red fox", "red deer"] * 4)]
    with pytest.raises(ValueError, match=r"Row 2 .* has 3 cells, but the table has 2.* quote"):
        read("\n".join(rows).replace(" ", separator), header=0)


def test_categories_with_no_header_get_a_question():
    with pytest.raises(ValueError, match="header=0"):
        read("k,z,e\n" + "f,s,e\nx,y,p\n" * 4)


@pytest.mark.parametrize("comments", ["% run 3\n% w h k", "# w, h, k"])
def test_other_comments_give_the_names(comments):
    X, y = read(comments + "\n1.5 2 0\n2.5 3 1" * 2)
    assert (X.to_dict("list"), y.name) == ({"w": [1.5, 2.5] * 2, "h": [2, 3] * 2}, "k")
