import csv
import io
import unicodedata

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesviz.data import DATASETS, load_dataset, read_table

CLEAN = """length,mass,岛,species
39.1,3750,Dream,Adélie
-0.25,,北岛,Adélie
40,3800.5,Dream,Adélie
46.125,4500,,Gentoo
50,5700,北岛,Gentoo
"""
X_CLEAN = pd.DataFrame(
    {
        "length": [39.1, -0.25, 40, 46.125, 50],
        "mass": [3750, np.nan, 3800.5, 4500, 5700],
        "岛": pd.Categorical(["Dream", "北岛", "Dream", None, "北岛"]),
    }
)
Y_CLEAN = pd.Series(["Adélie"] * 3 + ["Gentoo"] * 2, name="species")
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

VARIANTS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "full-width commas": CLEAN.replace(",", "，"),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "decimal commas under a title": "Penguins, 2009, all\n" + EUROPEAN,
    "thousands points": EUROPEAN.replace("3750", "3.750").replace("3800", "3.800"),
    "only thousands points": EUROPEAN.replace("3800,5", "3\u202f800,5").replace("3750", "3.750"),
    "thousands commas": CLEAN.replace("3750", '"3,750"'),
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows lines": CLEAN.replace("\n", "\r\n"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n , ,,\n"),
    "spaces": CLEAN.replace(",", " , "),
    "title": "Penguins\n\n" + CLEAN,
    "padded title": "Penguins,,,\nYear,2009,,\n" + CLEAN,
    "title that names the target": "species\n" + CLEAN,
    "group names": "size,,place,\n" + CLEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "label spaces": CLEAN.replace("Adélie", " Adélie ", 1),
    "aligned": CLEAN.replace(",,", ",?,").replace(",", "   "),
    "single spaces": "A title of five words\n" + CLEAN.replace(",,", ",NA,").replace(",", " "),
    "spaces and decimal commas": EUROPEAN.replace(";;", ";?;").replace(";", " "),
    "runs of tabs": CLEAN.replace(",,", ",?,").replace(",D", ",,D").replace(",", "\t"),
    "tabs under a title of four words": "Some birds we saw\n" + CLEAN.replace(",", "\t"),
    "numpy's header": "# " + CLEAN.replace(",,", ",nan,").replace(",", " "),
    "label period": CLEAN.replace("Adélie", "Adélie.", 1),
    "split accent": CLEAN.replace("é", unicodedata.normalize("NFD", "é"), 1),
    "typographic numbers": CLEAN.replace("-", "−").replace("39.1", "３９．１"),
    "Markdown fence": f"```csv\n{CLEAN}```\n",
    "terminal colours": CLEAN.replace("Dream", "\x1b[32mDream\x1b[0m", 1),
    "comment as wide as the table": "# a, b, c, d\n" + CLEAN,
    "title as wide as the table": "Penguins, Palmer, 2009, all\n\n" + CLEAN,
    "exponents": CLEAN.replace("3750", "3.75E+03"),
    **{f"missing {m}": CLEAN.replace(",,", f",{m},") for m in ["?", "NA", "n/a", "NaN", "#N/A"]},
}


def read(text, *args, **options):
    return read_table(io.BytesIO(text.encode()), *args, **options)


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file


def assert_clean(X, y):
    pd.testing.assert_frame_equal(X, X_CLEAN, check_exact=True)
    pd.testing.assert_series_equal(y, Y_CLEAN)


@pytest.mark.parametrize("target", [None, " Species"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_variants_read_as_the_clean_file(variant, target):
    assert_clean(*read(VARIANTS[variant], target))


@pytest.mark.parametrize(
    ("saved_as", "option"), [("utf-16", None), ("gbk", "gbk"), ("utf-8-sig", "utf-8")]
)
def test_encodings(saved_as, option):
    assert_clean(*read_table(io.BytesIO(CLEAN.encode(saved_as)), encoding=option))


def test_a_path_and_an_open_file_read_twice(tmp_path):
    path = tmp_path / "企鹅 (1).CSV"
    path.write_text(CLEAN, encoding="utf-8")
    with path.open("rb") as file:
        for source in (path, str(path), file, file):
            assert_clean(*read_table(source))


def test_workbooks():
    file = io.BytesIO()
    X_CLEAN.assign(species=Y_CLEAN).to_excel(file, index=False, startrow=2, startcol=1)
    assert_clean(*read_table(file))
    assert_clean(*read_table(workbook([["Title"], *csv.reader(EUROPEAN.split(), delimiter=";")])))


def test_a_workbooks_true_numbers_are_never_read_as_thousands():
    rows = [["x", "z", "y"], [1.234, "2,5", "a"], [5.678, "3,5", "a"], *[[1, "1", "b"]] * 2]
    X, _ = read_table(workbook(rows), decimal=",")
    assert X.iloc[0].tolist() == [1.234, 2.5]
    rows[2][0] = "2,5"
    with pytest.raises(ValueError, match="Row 3 has '2,5' in column 'x'"):
        read_table(workbook(rows))


@pytest.mark.parametrize("name", [name for name in DATASETS if name not in ("anneal", "postop")])
def test_bundled_sets_survive_a_european_export(name):
    X, y = load_dataset(name)
    X_read, y_read = read(pd.concat([X, y], axis=1).to_csv(sep=";", decimal=",", index=False))
    pd.testing.assert_frame_equal(X_read, X, check_exact=True)
    pd.testing.assert_series_equal(y_read, y)


@given(st.lists(st.floats(allow_infinity=False), min_size=4, max_size=9), st.sampled_from(".,"))
def test_every_float_comes_back_exactly(values, mark):
    labels = (["a", "b"] * 5)[: len(values)]
    text = pd.DataFrame({"x": values, "y": labels}).to_csv(sep="\t", decimal=mark, index=False)
    np.testing.assert_array_equal(read(text, decimal=mark)[0]["x"], values)


def test_ambiguous_numbers_need_the_option():
    text = "x;y\n7;a\n1,234;a\n5,678;b\n9;b\n"
    with pytest.raises(ValueError, match=r"Row 3 has '1,234' .* 1234 or 1\.234\. .* pass decimal="):
        read(text)
    assert read(text, decimal=",")[0]["x"].tolist() == [7, 1.234, 5.678, 9]
    assert read(text, decimal=".")[0]["x"].tolist() == [7, 1234, 5678, 9]
    assert read("x,y\n1.234,a\n5.678,a\n1,b\n2,b")[0]["x"].tolist() == [1.234, 5.678, 1, 2]


@pytest.mark.parametrize(
    ("text", "target", "message"),
    [
        (CLEAN, "kind", "no column 'kind'. Choose from 'length', 'mass'"),
        (CLEAN, "Gentoo", "no column 'Gentoo'. Choose from 'length'"),
        (CLEAN, "length", "'length' looks continuous"),
        (CLEAN.replace("4500", "heavy"), None, "Row 5 has 'heavy' in column 'mass'"),
        (CLEAN.replace("4500", "inf"), None, "Row 5 has 'inf'"),
        (CLEAN.replace("4500", "1e999"), None, "Row 5 has '1e999'"),
        (CLEAN.replace("4500", "4_500"), None, "Row 5 has '4_500'"),
        (CLEAN.replace("4500", "10²"), None, "Row 5 has '10²'"),
        (CLEAN.replace("4500", '"45,5"'), None, "Row 5 has '45,5'.* another decimal mark"),
        (CLEAN.replace("4500,", ""), None, "Row 5 .* has 3 cells, but the table has 4"),
        (CLEAN.replace("39.1", "39,1"), None, "Row 2 .* has 5 cells, but the table has 4"),
        (CLEAN.replace("mass", ""), None, "Column 2 has no name"),
        (CLEAN.split("\n", 1)[1], None, "Row 1 .* looks like data"),
        ("u,v,yes\nu,w,no\nu,v,yes\nt,v,no\nu,v,yes\n", None, "Row 1 .* looks like data"),
        ("1,2,a\n3,4,a\n5,6,b\n7,8,b\n", "a", "Row 1 .* looks like data"),
        (CLEAN + CLEAN, None, "Row 7 repeats the header"),
        (CLEAN.replace(",", "_"), None, "only one column"),
        ("x,y\n1.234,a\n²,a\n2.345,b\n3.456,b\n", None, "Row 3 has '²' in column 'x'"),
        ("x,y\n", None, "no rows"),
        ("x,y\n1,\n2,?\n", None, "'y' has no class labels"),
        ("x,y\n5%,a\n7%,a\n0.09,a\n", None, "Row 4 has '0.09' .* among amounts in '%'"),
        ("x,y\n1.5 kg,a\n2.5 kg,a\n900 g,a\n", None, "Row 4 has '900 g' .* in 'kg'"),
        ("x,y\n1,5,a\n2,5,a\n6,5,b\n7,5,b\n", None, "Column 3 has no name"),
        ("x,z\n1.5,2,a\n2.5,3,a\n6.5,7,b\n7.5,9,b\n", None, "Column 3 has no name"),
        ("x;y\n1.234;a\n5.678;a\n", None, "could mean 1.234 or 1234"),
    ],
)
def test_messages_name_the_cause(text, target, message):
    with pytest.raises(ValueError, match=message):
        read(text, target)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "1,2,Dream,?\n", "Left out 1 of 6 rows .* 'species': row 7"),
        (CLEAN.replace("species\n", "species\nmm,g,,\n"), "rows 1 to 2 as the header"),
        ("Penguins, Palmer, 2009, all\n" + CLEAN, "rows 1 to 2 as the header"),
        (CLEAN.replace("Adélie", " ADÉLIE ", 1), "'ADÉLIE' as 'Adélie'"),
        (X_CLEAN.assign(species=Y_CLEAN).to_csv(), "Left out column 1"),
    ],
)
def test_what_is_left_out_is_reported(text, message):
    with pytest.warns(UserWarning, match=message):
        assert_clean(*read(text))


def test_a_class_of_one_row_is_named():
    with pytest.warns(UserWarning, match=r"one row of class 'Gento' \(row 7\)"):
        assert read(CLEAN + "1,2,Dream,Gento\n")[1].iloc[-1] == "Gento"


def test_case_in_short_codes_is_not_merged():
    text = "gene,y\nAA,a\nAA,a\nAa,b\naa,b\n"
    with pytest.warns(UserWarning, match="'Aa' .* differs from 'AA' only in letter case"):
        assert read(text)[0]["gene"].tolist() == ["AA", "AA", "Aa", "aa"]
    assert read(text, categorical=["gene"])[0]["gene"].tolist() == ["AA", "AA", "Aa", "aa"]


def test_words_that_only_resemble_missing_values_or_numbers():
    X, y = read("doors,y\n2,Na\n4,Na\n4,None\n5more,None\n", categorical="doors")
    assert X["doors"].tolist() == ["2", "4", "4", "5more"]
    assert y.tolist() == ["Na", "Na", "None", "None"]


def test_numbered_classes_and_columns():
    X, y = read("400,410,kind\n1,2,1\n3,4,1.0\n5,6,2\n7,8,2.0\n", "kind")
    assert X.to_dict("list") == {"400": [1, 3, 5, 7], "410": [2, 4, 6, 8]}
    assert y.tolist() == ["1", "1", "2", "2"]


def test_a_label_that_equals_the_targets_name():
    X, y = read("x,y\n1,y\n2,n\n3,y\n4,n\n", "y")
    assert (X["x"].tolist(), y.tolist()) == ([1, 2, 3, 4], ["y", "n", "y", "n"])


def test_export_details_as_wide_as_the_table():
    X, _ = read("Exported by,Ann\n\nx,y\n1,a\n2,a\n3,b\n4,b\n")
    assert X.to_dict("list") == {"x": [1, 2, 3, 4]}


def test_a_stray_word_far_down_a_long_file():
    with pytest.raises(ValueError, match="Row 60002 has 'oops'"):
        read("x,y\n" + "1.5,a\n2.5,b\n" * 30_000 + "oops,a\n")


@pytest.mark.parametrize("separator", ",;\t|")
def test_spaces_may_follow_a_quoted_cell(separator):
    text = '"size" ,"note"  ,"kind" \r\n"1" , "a"" ,b" ,"p" \n2,"c",p\n3,5" ,q\n4,"c" ,"q" '
    X, y = read_table(io.BytesIO(text.replace(",", separator).encode()))
    notes = [f'a" {separator.strip()}b', "c", '5"', "c"]
    assert X.to_dict("list") == {"size": [1, 2, 3, 4], "note": notes}
    assert y.tolist() == ["p", "p", "q", "q"]
    with pytest.raises(ValueError, match="Row 6 has a quotation mark"):
        read_table(io.BytesIO((text + '\n5,"a" "b",q').replace(",", separator).encode()))


@pytest.mark.parametrize("source", [CLEAN.encode(), X_CLEAN, None], ids=["bytes", "frame", "none"])
def test_what_is_not_a_file_is_named(source):
    with pytest.raises(ValueError, match=f"not a {type(source).__name__}"):
        read_table(source)


def test_a_stray_quote_in_the_header_is_named():
    with pytest.raises(ValueError, match="Row 1 has a quotation mark"):
        read_table(io.BytesIO(b'a,"b"x,c\n1,2,p\n3,4,q\n'))
