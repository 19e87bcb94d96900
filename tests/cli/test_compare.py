import csv
from pathlib import Path

import pandas as pd
import pytest

from bayesviz.cli import main
from bayesviz.data import load_dataset
from bayesviz.naive.compare import METHODS, cross_validate

PETS = "kind,mass\n" + "cat,4\ndog,30\n" * 10


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pets.csv").write_text(PETS)


def run(*arguments):
    return main(["compare", "--folds", "2", "--jobs", "1", *arguments])


def test_a_bundled_set_stands_beside_the_paper(capsys):
    assert run("Iris", "--seed", "7", "--repeats", "2", "--jobs", "2", "-o", "out.csv") == 0
    expected = cross_validate(*load_dataset("iris"), folds=2, repeats=2, seed=7)
    table = pd.read_csv("out.csv")
    assert table.method.tolist() == list(METHODS)
    assert table.accuracy.tolist() == pytest.approx(expected.accuracy.tolist(), abs=0.005)
    assert table.paper.tolist() == [91.35, 93.62, 92.0, 92.0, 92.05]
    accuracy, spread = expected.loc["TAN"]
    assert f"{accuracy:.1f} ± {spread:4.1f} [93.62]" in capsys.readouterr().out


def test_a_file_beside_a_bundled_set(capsys):
    assert run("pets.csv", "iris", "--target", "kind", "-o", "out.csv") == 0
    table = pd.read_csv("out.csv", index_col="dataset")
    assert table.loc["pets.csv"].accuracy.tolist() == [100] * 5
    mean = next(line for line in capsys.readouterr().out.splitlines() if "(mean)" in line)
    assert float(mean.split()[1]) == pytest.approx(table.accuracy[::5].mean(), abs=0.06)
    assert "[" not in mean  # the paper has no figure for these two together


@pytest.mark.parametrize("name", ["=1+1.csv", "+a.csv", "-a.csv", "@a.csv", "a;=1.csv", "晴.csv"])
def test_no_cell_acts_as_a_formula(name):
    Path(name).write_text(PETS)
    assert run("--target", "kind", "-o", "out.csv", "--", name) == 0
    lines = Path("out.csv").read_text("utf-8-sig").splitlines()
    assert lines[1].replace("'", "").startswith(name)
    for separator in ",;":
        cells = [cell for row in csv.reader(lines, delimiter=separator) for cell in row]
        assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)


def test_a_file_does_not_borrow_the_papers_figures():
    Path("iris").write_text(PETS)
    assert run("iris", "--target", "kind", "-o", "out.csv") == 0
    assert pd.read_csv("out.csv").paper.isna().all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["irs"], "neither a file nor one of anneal"),
        (["iris", "--target", "kind"], "--target is for files"),
        (["pets.csv", "--target", "colour"], "colour"),
        (["pets.csv", "--folds", "50"], "pets.csv: 20 rows cannot fill 50 folds"),
        (["pets.csv", "-o", "./pets.csv"], "holds the data"),
        (["pets.csv", "-o", "nowhere/out.csv"], "folder that exists"),
        (["pets.csv", "-o", "out.xlsx"], "Write out.csv"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(arguments, message, capsys):
    assert run(*arguments) == 2
    error = capsys.readouterr().err
    assert message in error
    assert error.count("\n") == 1
    assert Path("pets.csv").read_text() == PETS


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (("重,kind\n" + "4,猫\n30,狗\n" * 10).encode("gbk"), ["--encoding", "gbk"]),
        (b"mass;kind\n" + b"4,125;cat\n30,250;dog\n" * 10, ["--decimal", ","]),
        (b"doors,kind\n" + b"2,car\n2,car\nmore,bus\n" * 10, ["--categorical", "doors"]),
        (b"4,cat\n30,dog\n" * 10, ["--header", 0]),
    ],
)
def test_the_advice_names_a_flag_that_works(content, advice, capsys):
    Path("mine.csv").write_bytes(content)
    assert run("mine.csv") == 2
    error = capsys.readouterr().err
    assert error.startswith("bayesviz: mine.csv: ")
    assert f"{advice[0]} {advice[1]!r}" in error
    assert run("mine.csv", *map(str, advice), "-o", "out.csv") == 0
    assert pd.read_csv("out.csv").accuracy.tolist() == [100] * 5
    assert "brackets" not in capsys.readouterr().out


def test_rows_are_not_left_out_in_silence(capsys):
    Path("pets.csv").write_text(PETS + ",7\n")
    assert run("pets.csv", "--target", "kind") == 0
    output = capsys.readouterr()
    assert "pets.csv: Left out 1 of 21 rows" in output.err
    assert "pets.csv: 20 rows, with 2 classes in column 'kind'." in output.out


def test_a_row_number_is_left_out_unless_asked_for(capsys):
    counter = str(Path(__file__).parents[1] / "data" / "files" / "counter.csv")
    assert run(counter, "-o", "out.csv") == 0
    assert "Left out 'serial' as a likely id" in capsys.readouterr().err
    assert pd.read_csv("out.csv").accuracy.max() < 65
    assert run(counter, "--keep-ids", "-o", "out.csv") == 0
    assert "serial" not in capsys.readouterr().err
    assert pd.read_csv("out.csv").accuracy.min() > 85
