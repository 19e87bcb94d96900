import io
import zipfile

import openpyxl
import pytest

from bayesviz.data import read_table
from bayesviz.data._reader import source, workbook
from bayesviz.data.cells import read_cells


def read(text, hint=None):
    return read_cells(io.BytesIO(text.encode()), hint)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file


def edited(file, old, new):
    """Return a workbook with its first sheet's XML changed, as another program would write it."""
    result = io.BytesIO()
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(result, "w") as target:
        assert old in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return result


@pytest.mark.parametrize("hint", [None, "studentid", "absent"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_roster_stays_text_under_its_title(hint, separator):
    text = "Class list\nTerm,Spring\n\nStudent ID,Name,Group\n 007 ,张三,a\n,,\n0012,NA,\n9,Bo,b\n"
    assert read(text.replace(",", separator), hint).to_dict("index") == {
        5: {"Student ID": "007", "Name": "张三", "Group": "a"},
        7: {"Student ID": "0012", "Name": "NA", "Group": ""},
        8: {"Student ID": "9", "Name": "Bo", "Group": "b"},
    }


@pytest.mark.parametrize(
    ("text", "hint", "first_row"),
    [
        ("id\n01\n02\n", None, 2),
        ("Roster\nid\n01\n02\n", "ID", 3),
        ("Roster, spring\n\nid\n01\n02\n", "id", 4),
        ("id,name\n01\n02,Bo\n", "id", 2),
        ("Sorted by,id\nid,name,mail\n01,Al,a\n02,Bo,b\n", "id", 3),
        ("Course,Bayes\nid,name\n01,Al\n02,Bo\n", "id", 3),
        ("```\nid\n01\n02\n```\n", "id", 3),
        ("id,name,\n01,Al,\n02,Bo,\n", None, 2),
    ],
)
def test_header_is_found(text, hint, first_row):
    assert read(text, hint)["id"].to_dict() == {first_row: "01", first_row + 1: "02"}


def test_accents_are_composed():
    assert read("id,name\n1,Jose\u0301\n")["name"].tolist() == ["Jos\u00e9"]


def test_a_table_that_is_all_text():
    table = read("People\nid,name\nab,Al\ncd,Bo\nef,Cy\n")
    assert table.to_dict("list") == {"id": ["ab", "cd", "ef"], "name": ["Al", "Bo", "Cy"]}


def test_workbook_cells_read_as_they_are_shown():
    book = openpyxl.Workbook()
    for row in [["Roster"], [], ["id", "name"], [42, "NA"], ["007", "李"], [20240001.0, True]]:
        book.active.append(row)
    book.active["A4"].number_format = "000000"
    assert read_cells(saved(book), "id").to_dict("index") == {
        4: {"id": "000042", "name": "NA"},
        5: {"id": "007", "name": "李"},
        6: {"id": "20240001", "name": "TRUE"},
    }


def test_formulas_give_their_stored_result_or_a_message():
    book = openpyxl.Workbook()
    for row in [["id", "n"], ["a", 1], ["b", "=1+1"], ["c", 3]]:
        book.active.append(row)
    with pytest.raises(ValueError, match="B3 holds a formula"):
        read_cells(saved(book))
    calculated = edited(saved(book), b"</f><v />", b"</f><v>2</v>")
    assert read_cells(calculated)["n"].tolist() == ["1", "2", "3"]


def test_a_wrongly_stated_sheet_size_loses_no_row():
    book = openpyxl.Workbook()
    for row in [["id", "n"], ["a", 1], ["b", 2]]:
        book.active.append(row)
    assert read_cells(edited(saved(book), b"A1:B3", b"A1:A2"))["n"].tolist() == ["1", "2"]


def test_sheets():
    book = openpyxl.Workbook()
    book.active.append(["Some notes"])
    for title in ["Spring", "Autumn"]:
        sheet = book.create_sheet(title)
        sheet.append(["id", "term"])
        sheet.append(["a", title])
    with pytest.warns(UserWarning, match="'Spring' and left out 'Autumn'"):
        assert read_cells(saved(book))["term"].tolist() == ["Spring"]
    for row in [["b", "Autumn"], ["c", "Fall"], ["d", "Fall"]]:
        sheet.append(row)
    assert read_table(saved(book), sheet="Autumn")[1].tolist() == ["Autumn"] * 2 + ["Fall"] * 2
    with pytest.raises(ValueError, match=r"no sheet 'Winter'.*'Autumn'"):
        read_table(saved(book), sheet="Winter")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0", r"old \.xls"),
        ("id,name\n1,张三\n".encode("gbk"), "Line 2 of the file is not utf-8"),
        (b"id,name\n1,Al\0\n", "Line 2 .* NUL"),
        (b'id,name\n1,"Al\n2,Bo\n3,"Cy"\n', "Row 2 has a quotation mark"),
        (b"id,name\n1,Al\n2,Li, Bo\n3,Cy\n", "Row 3 .*'Bo'.* has 3 cells, but the table has 2"),
        (b"id,id\n1,2\n", "'id' more than once"),
    ],
)
def test_unreadable_files(content, message):
    with pytest.raises(ValueError, match=message):
        read_cells(io.BytesIO(content), "id")


def test_a_file_over_the_size_limit_is_refused_unread():
    class Huge(io.BytesIO):
        def seek(self, *_):
            return source.MAX_BYTES + 1

        def read(self, *_):
            pytest.fail("The file was read.")

    with pytest.raises(ValueError, match="250,000,000 bytes"):
        read_cells(Huge())


def test_too_many_rows():
    with pytest.raises(ValueError, match="5,000,000 rows"):
        read("x,y\n" + "1,a\n" * 5_000_001)


def test_a_workbook_that_unzips_too_large(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNZIPPED_BYTES", 1000)
    with pytest.raises(ValueError, match="unzips to over"):
        read_cells(saved(openpyxl.Workbook()))
