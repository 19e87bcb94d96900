"""The upload panel, driven from Python. tests/browser has the button itself."""

import io
import re
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from ipywidgets.widgets.widget import _instances as open_widgets

import bayesviz as bv
from bayesviz.view.jupyter.upload import upload
from bayesviz.view.upload.state import UploadState

PETS = "mass,height,kind\n3,20,cat\n5,26,cat\n4,20,cat\n20,50,dog\n30,70,dog\n25,54,dog\n"
FILES = Path(__file__).parents[1] / "data" / "files"
MEANS = np.array([[4, 22], [25, 58]])


def loaded(content, name="pets.csv"):
    panel = upload()
    panel.load(name, content.encode() if isinstance(content, str) else content)
    return panel


def said(panel):
    return "\n".join(panel.messages)


def offered(panel):
    return set(panel._form.view["controls"])


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(file := io.BytesIO())
    return file.getvalue()


ARFF = "@relation p\n@attribute mass real\n@attribute height real\n@attribute kind {cat,dog}\n@data"


@pytest.mark.parametrize(
    "content",
    [PETS, PETS.replace(",", "\t"), workbook(pets=PETS), ARFF + PETS[PETS.index("\n") :]],
    ids=["csv", "tsv", "xlsx", "arff"],
)
def test_each_format_reaches_a_fitted_figure(content):
    panel = loaded(content)
    assert panel.model.means == pytest.approx(MEANS)
    assert panel.model.covariances[0] == pytest.approx(np.array([[1, 3], [3, 12]]))
    assert (panel.model.labels, list(panel.X)) == (("cat", "dog"), ["mass", "height"])
    assert panel.y.tolist() == ["cat"] * 3 + ["dog"] * 3
    assert panel.figure.error == ""
    assert "Misclassified: 0 of 6" in str(panel.figure.front_end.view)
    assert offered(panel) > {"target", "decimal", "categorical", "features", "covariance"}
    assert len(offered(panel) & {"sheet", "encoding"}) == 1


def test_before_a_file_it_gives_the_size_limit_and_words_for_a_page_with_no_kernel():
    panel = upload()
    assert (panel.model, panel.X, panel.y, offered(panel)) == (None, None, None, set())
    assert "10 MB" in panel.children[1].value
    bundle = panel._repr_mimebundle_()
    assert "run this cell" in bundle["text/markdown"]
    assert "application/vnd.jupyter.widget-view+json" in bundle


def test_covariance_shrinkage_and_features_refit():
    panel = loaded(PETS)
    panel.controls["covariance"].value = "shared"
    assert panel.model.covariances[1] == pytest.approx(np.array([[13, 26.5], [26.5, 62]]))
    panel.controls["shrinkage"].value = 0.5
    assert panel.figure.model.covariances[1, 0, 1] == pytest.approx(13.25)
    panel.controls["features"].value = ["height"]
    assert panel.model.means.ravel() == pytest.approx([22, 58])
    panel.controls["features"].value = []
    assert panel.model is None
    assert "Select from 1 to 200 features" in said(panel)


def test_what_is_left_out_is_named_by_its_row_in_the_file():
    text = (
        "My pets\n\nmass,height,coat,legs,kind\n3,20,grey,4,cat\n9,9,red,4,?\n5,26,red,4,cat\n\n"
        "NA,21,red,4,cat\n4,20,red,4,cat\n20,50,red,4,dog\n30,70,red,4,dog\n25,54,red,4,dog\n"
        "1,,red,4,rat\n2,,red,4,rat\n"
    )
    panel = loaded(text)
    assert panel.model.means == pytest.approx(MEANS)
    assert panel.X.index.tolist() == panel.y.index.tolist() == [4, 6, 9, 10, 11, 12]
    for words in [
        "no class in column 'kind': row 5.",
        "not numeric: 'coat'",
        "never vary: 'legs'",
        "3 of 9 rows for a missing value in 'height', 'mass': row 8, 13, 14.",
        "no row of class 'rat'",
    ]:
        assert words in said(panel)
    panel.controls["features"].value = ["mass"]
    assert panel.model.labels == ("cat", "dog", "rat")


def test_a_continuous_last_column_is_put_right_by_choosing_the_target():
    X, y = bv.load_dataset("iris")
    panel = loaded(y.to_frame("species").join(X).to_csv(index=False))
    assert "so the target is 'species'" in said(panel)
    panel.controls["target"].value = "petalwidth"
    assert panel.model is None
    assert "looks continuous" in said(panel)
    assert "select 'petalwidth' under “categorical”" in said(panel)
    panel.controls["target"].value = "species"
    assert panel.model.means == pytest.approx(X.groupby(y).mean().to_numpy())
    assert "looks continuous" not in said(panel)

    panel.figure.controls["up"].value = 3
    panel.controls["covariance"].value = "shared"
    assert panel.figure.model.features == (X.columns[0], X.columns[3])


def test_an_encoding_is_offered_when_needed_and_forgotten_with_the_file():
    panel = loaded(PETS.replace("cat", "猫").replace("kind", "种类").encode("gbk"))
    assert (panel.model, offered(panel)) == (None, {"encoding"})
    assert "set “encoding” to gbk" in said(panel)
    panel.controls["encoding"].value = "gbk"
    assert panel.model.labels == ("dog", "猫")
    panel.load("next.csv", PETS.replace("cat", "猫").encode())
    assert panel.model.labels == ("dog", "猫")
    assert panel.controls["encoding"].label == "Unicode"


def test_a_decimal_mark_is_offered_when_needed():
    panel = loaded("mass;kind\n1,000;a\n3,000;a\n5,000;b\n9,000;b\n")
    assert panel.model is None
    assert "decimal" in offered(panel)
    for mark, means in [(",", [2, 7]), (".", [2000, 7000])]:
        panel.controls["decimal"].value = mark
        assert panel.model.means.ravel() == pytest.approx(means)


def test_a_sheet_is_offered_when_there_are_rivals():
    panel = loaded(workbook(pets=PETS, birds="wing,sort\n1,a\n3,a\n5,b\n9,b"))
    assert said(panel).count("left out 'birds'") == 1
    panel.controls["target"].value = "kind"
    panel.controls["sheet"].value = "birds"
    assert panel.model.means.ravel() == pytest.approx([2, 7])
    assert "sort" in panel.controls["target"].options


def test_labels_that_differ_in_case_are_kept_apart_until_the_reader_says():
    panel = loaded("x,sex\n1,m\n3,m\n5,M\n9,M\n11,F\n13,F\n")
    assert panel.model.labels == ("F", "M", "m")
    assert "set “letter case” to ignored" in said(panel)
    panel.controls["ignore_case"].value = True
    assert panel.model.means.ravel() == pytest.approx([12, 4.5])


def test_labels_can_be_kept_as_written():
    panel = loaded("x,word\n1,polish\n3,polish\n5,Polish\n9,Polish\n11,wax\n13,wax\n")
    assert panel.model.n_classes == 2
    panel.controls["categorical"].value = ["word"]
    assert panel.model.labels == ("Polish", "polish", "wax")


def test_a_column_of_numbers_and_words_can_be_set_aside():
    panel = loaded(PETS.replace("26", "tall"))
    assert panel.X.index.tolist() == [2, 4, 5, 6, 7]
    assert "Row 3 has 'tall' in column 'height'" in said(panel)
    panel.controls["categorical"].value = ["height"]
    assert panel.model.means.ravel() == pytest.approx([4, 25])
    assert "not numeric: 'height'" in said(panel)


def test_classes_of_one_row_get_advice_in_the_panels_words():
    panel = loaded("u,kind\n1,a\n2,a\n4,a\n5,b\n")
    cause = "has only one row, too few to estimate a covariance."
    assert f"'b' {cause} Add rows, or set “covariance” to shared (LDA)." in said(panel)
    panel.controls["covariance"].value = "shared"
    assert panel.model.labels == ("a", "b")
    panel.load("two.csv", b"u,kind\n1,a\n5,b\n")
    assert said(panel).endswith(f"'a' {cause} Add rows.")


def test_a_singular_class_is_put_right_by_shrinkage():
    panel = loaded("u,v,kind\n0,0,line\n1,1,line\n2,2,line\n4,0,blob\n5,2,blob\n6,1,blob\n")
    assert "class 'line' is singular" in said(panel)
    assert panel.controls["shrinkage"].value == 0.1
    assert panel.model.covariances[1, 0, 1] == pytest.approx(0.9)
    panel.load("pets.csv", PETS.encode())
    assert panel.controls["shrinkage"].value == 0
    panel.load("line.csv", b"u,v,kind\n0,0,line\n1,1,line\n4,0,blob\n5,2,blob\n")
    panel.controls["shrinkage"].value = 0
    assert panel.model is None
    assert "Use more shrinkage, such as 0.1," in said(panel)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "a picture"),
        (b"PK\x03\x04 cut short", "damaged"),
        (PETS + "6,30,red,fox\n7,31,red,deer\n" * 2, "has 4 cells, but the table has 3"),
        (PETS.replace("4,20", '1,2,"cat\n4,20'), "Row 4 has a quotation mark"),
        (ARFF + PETS[PETS.index("\n") :] + "1,2,rat", "Row 12 has 'rat'"),
        (PETS.replace("5,26", "1,cat\n" * 3 + "5,26"), "has 2 cells, but the table has 3"),
        (PETS.replace("dog", "cat"), "1 class in"),
        ("coat,kind\nred,cat\ngrey,dog\nred,dog\ngrey,cat\n", "No numeric feature"),
        ("x,name\n" + "".join(f"{n},pet{n // 2}\n" for n in range(62)), "31 classes"),
        ("u,v,kind\n1,?,a\n2,?,a\n?,3,b\n?,4,b\n", "4 of 4 rows"),
    ],
)
def test_a_bad_file_leaves_no_stale_model_and_the_next_one_works(content, words):
    panel = loaded(PETS)
    panel.load("bad.csv", content.encode() if isinstance(content, str) else content)
    assert words in said(panel)
    assert "Cannot use bad.csv" in said(panel)
    assert (panel.model, panel.X, panel.y, panel.figure) == (None,) * 4
    panel.load("pets.csv", PETS.encode())
    assert panel.model.means == pytest.approx(MEANS)


def test_old_figures_are_closed():
    panel = loaded(PETS)
    first, count = panel.figure, len(open_widgets)
    for shrinkage in (0.1, 0.2, 0.3):
        panel.controls["shrinkage"].value = shrinkage
    assert first.comm is None
    assert first.front_end.comm is None
    assert len(open_widgets) == count


def test_a_path_is_read_from_disk(tmp_path):
    (tmp_path / "pets.csv").write_text(PETS)
    assert upload(tmp_path / "pets.csv").model.means == pytest.approx(MEANS)
    assert "Cannot use absent.csv" in said(upload(tmp_path / "absent.csv"))


@pytest.mark.parametrize("numbers", [range(12), [*range(2001, 2007), *range(2010, 2016)]])
def test_row_numbers_start_unselected_and_can_be_put_back(numbers):
    rows = [f"{number},{n * n % 7},{'ab'[n // 6]}" for n, number in enumerate(numbers)]
    panel = loaded("\n".join(["ID,mass,kind", *rows]))
    assert list(panel.X) == ["mass"]
    assert "start unselected: 'ID'" in said(panel)
    panel.controls["features"].value = ["ID", "mass"]
    assert list(panel.X) == ["ID", "mass"]


def test_a_sorted_measurement_or_a_lone_count_stays_selected():
    rows = [f"{n * n},{n * n % 7},{'ab'[n // 6]}" for n in range(12)]
    assert list(loaded("\n".join(["age,mass,kind", *rows])).X) == ["age", "mass"]
    rows = [f"{n},{'ab'[n // 6]}" for n in range(12)]
    assert list(loaded("\n".join(["age,kind", *rows])).X) == ["age"]


def test_a_file_that_the_browser_held_back_or_could_not_read_leaves_no_model():
    for size, words in [(12_000_000, "It is 12.0 MB"), (50, "could not read it")]:
        panel = loaded(PETS)
        panel.children[0]._handle_custom_msg({"name": "next.csv", "size": size}, [])
        assert panel.model is None
        assert words in said(panel)


def with_column(name, *cells):
    """PETS with one more column, at the end."""
    return "".join(f"{a},{b}\n" for a, b in zip(PETS.split(), [name, *cells], strict=True))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (with_column("age", 1, 2, "old", 4, 5, 6), "Row 4 has 'old' in column 'age'"),
        (with_column("age", 1, "", "", "", "", 6), "start unselected: 'age'"),
        (with_column("age", 1, 2, 3, "", "", ""), "start unselected: 'age'"),
        (with_column("tail", "1.5 m", "2.5 m", "90 cm", *["1.0 m"] * 3), "Row 4 has '90 cm'"),
        (
            with_column("price", "1.450", 980, 760, 10, 20, 30),
            "For the first, set “decimal” to point",
        ),
        (with_column("note", "", "ok", "", "ok", "shy", ""), "so the target is 'kind'"),
        (with_column("", *"abcdef"), "not numeric: 'column 4 (no name)'"),
        (PETS.replace("kind", "kind,note"), "absent cells count as empty"),
        (PETS.replace("height", "mass"), "'mass' more than once"),
        (PETS + "1,cat\n1,2,4,cat\n", "can't be read: row 8, 9."),
        (PETS.replace("20,50", "mass,height,kind\n20,50"), "Row 5 repeats the header"),
        (PETS + "1,2,rat\n", "Left out class 'rat' (row 8)"),
        (PETS.partition("\n")[2], "Row 1 looks like data"),
        (workbook(pets=PETS.replace("cat", "cat,,=1+1", 1)), "Cell E2 holds a formula"),
    ],
)
def test_a_bad_column_or_row_does_not_cost_the_file(content, words):
    panel = loaded(content)
    assert panel.model.means == pytest.approx(MEANS)
    assert words in said(panel)
    assert not re.search(r"\w=", said(panel))


@pytest.mark.parametrize(
    ("name", "features"),
    [
        ("ids-with-gaps.csv", ["w", "h"]),
        ("survey-addresses.csv", ["w", "h"]),
        ("survey-three-headers.csv", ["How wide is the tree?", "How tall is the tree?"]),
        ("survey-zh.csv", ["所用时间", "1、树宽", "2、树高"]),
        ("units.csv", ["w", "h", "moisture"]),
    ],
)
def test_exports_reach_a_figure(name, features):
    panel = upload(FILES / name)
    assert list(panel.X) == features
    assert panel.X.loc[:, features[:3]].iloc[0].isin([3.0, 12.9]).sum() == 2


def test_the_first_rows_are_shown_as_understood_and_as_text():
    panel = loaded("Pets\n" + with_column("<b>$", "1 kg", "", *["2 kg"] * 4))
    panel.controls["target"].value = "kind"
    rows = [re.findall(r">([^<>]*)</td>", row) for row in panel.state.first_rows().split("</tr>")]
    assert rows[:4] == [
        ["", "mass", "height", "kind", "&lt;b&gt;$"],
        ["row", "feature", "feature", "target", "feature"],
        ["3", "3", "20", "cat", "1"],
        ["4", "5", "26", "cat", "missing"],
    ]


def test_the_header_can_be_chosen():
    panel = loaded("A,B,C\n" + PETS)
    assert list(panel.X) == ["A", "B"]
    for row, names in [(2, ["mass", "height"]), (0, ["column 1", "column 2"]), ("", ["A", "B"])]:
        panel.controls["header"].value = row
        assert list(panel.X) == names
        assert panel.model.means == pytest.approx(MEANS)


def test_long_names_can_be_told_apart():
    question = "Thinking of the pet that you have had for longest, what is its {} in metric units?"
    names = [question.format(word) for word in ("mass", "height")]
    panel = loaded(PETS.replace(",", ";").replace("mass", names[0]).replace("height", names[1]))
    assert list(panel.X) == list(panel.model.features) == names
    for mass, height in [panel.controls["features"].label, panel.figure.model.features]:
        assert "mass" in mass[:20]
        assert "height" in height[:20]


def test_no_menu_is_blank_after_a_refusal():
    panel = loaded(workbook(pets=PETS, nothing=""))
    for name, value in [("target", "mass"), ("sheet", "nothing"), ("sheet", "pets")]:
        panel.controls[name].value = value
        assert (panel.model is None) == (value != "pets")
        menus = offered(panel) - {"features", "categorical", "shrinkage", "missing"}
        assert all(panel.controls[menu].label for menu in menus)


@pytest.mark.parametrize(
    ("name", "rows", "features", "labels"),
    [
        ("genotypes.csv", 20, ["width", "height"], ("AA", "Aa", "aa")),
        ("quoted-na.csv", 20, ["width", "height"], ("EU", "NA")),
        ("id-column.csv", 20, ["noise"], ("a", "b")),
        ("no-header-units.csv", 20, ["column 1", "column 2"], ("ash", "elm")),
        ("no-header-repeat.csv", 20, ["column 1", "column 2", "column 3"], ("1", "2")),
        ("no-header-remarks.csv", 20, ["column 1", "column 2"], ("ash", "elm")),
        ("aligned-commas.txt", 20, ["Width", "Height"], ("ash", "elm")),
        ("aligned-long-names.txt", 20, ["Leaf width", "Leaf height"], ("ash", "elm")),
        ("survey-tick-all.csv", 30, ["Your age?", "Your height?"], ("Blue", "Red")),
        ("octave.txt", 20, ["column 1", "column 2"], ("0", "1")),
        ("savetxt.csv", 20, ["width", "height"], ("0", "1")),
    ],
)
def test_the_state_alone_fits_every_row_and_class(name, rows, features, labels):
    state = UploadState()
    state.load(name, FILES / name)
    assert (len(state.X), list(state.X), state.model.labels) == (rows, features, labels)


@pytest.mark.parametrize(
    "text",
    [
        "mass,sex,kind\n" + "3.5,m,cat\n4.5,f,cat\n5.5,f,cat\n" * 3,
        "mass,legs,kind\n" + "3.5,3,1\n4.5,4,1\n5.5,4,1\n" * 3,
        "kind,age,mass\n" + "".join(f"cat,{n % 2},{n}.5\n" for n in range(30)),
    ],
)
def test_no_other_column_is_fitted_because_there_is_only_one_class(text):
    panel = loaded(text)
    assert panel.model is None
    assert "Column 'kind' has only one class" in said(panel)


def test_the_first_lines_are_shown_as_they_are_with_the_header_in_bold():
    panel = loaded("<b>Pets</b>\n\n" + PETS.replace(",", " ; "))
    cells = re.findall(r"(bold|normal)\">([^<>]*)</td>", panel.state.first_lines())
    assert cells[:4] == [
        ("normal", "&lt;b&gt;Pets&lt;/b&gt;"),
        ("normal", " "),
        ("bold", "mass ; height ; kind"),
        ("normal", "3 ; 20 ; cat"),
    ]
    assert panel.controls["separator"].label == "automatic (semicolon)"
    assert panel.controls["header"].label == "automatic (row 3)"


def test_it_asks_for_the_separator_and_shows_the_lines_meanwhile():
    panel = loaded("".join(f"North,{n} {n}.5 {'ab'[n % 2]}\n" for n in range(8)))
    assert panel.model is None
    assert "For the second, set “separator” to spaces" in said(panel)
    assert "North,0 0.5 a" in panel.state.first_lines()
    panel.controls["separator"].value = " "
    assert panel.model.means.ravel() == pytest.approx([3.5, 4.5])
    panel.load("pets.csv", PETS.encode())
    assert panel.controls["separator"].label == "automatic (comma)"


def test_missing_values_can_be_typed():
    panel = loaded(PETS + "99,20,cat\n20,#NULL!,dog\n")
    assert "type #NULL! under “missing”" in said(panel)
    panel.controls["missing"].value = " 99, #null! "
    assert panel.model.means == pytest.approx(MEANS)
    assert "Left out 2 of 8 rows" in said(panel)


def test_a_remark_after_the_last_column_does_not_cost_its_row():
    panel = loaded(PETS.replace("26,cat", "26,cat,weighed twice"))
    assert panel.model.means == pytest.approx(MEANS)
