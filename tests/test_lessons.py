"""Every lesson runs cleanly, matches its committed notebook, and has exercises that work."""

import ast
import importlib
import re
import runpy
import tomllib
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest

ROOT = Path(__file__).parents[1]
builder = SimpleNamespace(**runpy.run_path(str(ROOT / "tools" / "build_lessons.py")))
each_lesson = pytest.mark.parametrize("source", builder.sources(), ids=lambda source: source.stem)
each_language = pytest.mark.parametrize("language", ["en", "zh"])
NUMBER = re.compile(r"(-?\d+\.\d*(?:e[-+]?\d+)?|-?\d+e[-+]?\d+)")
CHINESE = re.compile("[一-鿿]")
MACHINE_PATH = re.compile(
    r"(?<![\w.])/(home|Users|tmp|root|work|opt|usr)/|site-packages|[A-Z]:\\\\Users"
)


def exercises_in(notebook):
    """Each exercise's name, cell number, call to `check`, and printed solution."""
    for number, cell in enumerate(notebook.cells):
        if cell.cell_type != "code" or "bv.check(" not in cell.source:
            continue
        call = ast.parse(cell.source).body[-1]
        assert ast.unparse(call).startswith("bv.check("), f"End the cell with it:\n{cell.source}"
        name = call.value.args[0].value
        following = "".join(later.source for later in notebook.cells[number + 1 : number + 2])
        details = re.search(
            r"<summary>(?:Solution|解答)</summary>(.*?)</details>", following, re.DOTALL
        )
        blocks = re.findall(r"```python\n(.*?)```", details[1] if details else "", re.DOTALL)
        assert blocks, f"Exercise {name} needs a Solution with a python block in the next cell"
        yield name, number, ast.unparse(call), "\n".join(blocks)


def wrong_answers(source):
    path = ROOT / "tests" / "wrong_answers" / f"{source.name[:2]}.toml"
    answers = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return {name: [code] if isinstance(code, str) else code for name, code in answers.items()}


def attempt(code, call, name, status):
    """A cell that tries an answer on a copy of the lesson's variables."""
    program = f"{code}\n_feedback = {call}"
    cell = nbformat.v4.new_code_cell(
        f"exec({program!r}, _copy := dict(globals()))\nvars(_copy['_feedback'])"
    )
    cell.metadata["attempt"] = {"name": name, "status": status, "code": code}
    return cell


def feedback(cell):
    return cell.outputs[-1]["data"]["text/plain"]


def texts(cell):
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if any(kind.startswith("image/") for kind in data):
            yield "a picture"
        else:
            kinds = ("text/latex", "text/markdown", "text/plain")
            yield output.get("text") or next((data[kind] for kind in kinds if kind in data), "")


def same_text(old, new):
    """Equal but for spacing, addresses, and the last digits that differ between machines."""
    old, new = (NUMBER.split(re.sub(r"0x[0-9a-f]+", "", text)) for text in (old, new))
    words = [["".join(piece.split()) for piece in pieces[::2]] for pieces in (old, new)]
    numbers = [[float(piece) for piece in pieces[1::2]] for pieces in (old, new)]
    return words[0] == words[1] and numbers[0] == pytest.approx(numbers[1], rel=1e-3, abs=1e-9)


@each_lesson
@each_language
def test_the_committed_notebook_is_its_source_with_stills(source, language):
    text = builder.built(source, language).read_text(encoding="utf-8")
    committed = nbformat.reads(text, 4)
    nbformat.validate(committed)
    both = committed, builder.read(source, language)
    old, new = ([(cell.cell_type, cell.source) for cell in notebook.cells] for notebook in both)
    assert old == new, f"Run: python tools/build_lessons.py {source.name[:2]} --lang {language}"
    code = [cell for cell in committed.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert any(cell.outputs for cell in code)
    assert committed.metadata.kernelspec.name == "python3"
    assert len(text.encode()) < 1_000_000
    assert "vnd.jupyter.widget" not in text
    assert not MACHINE_PATH.search(re.sub(r'"image/png": ".*"', "", text))


@each_lesson
def test_every_exercise_has_a_check_and_a_wrong_answer(source):
    lesson = int(source.name[:2])
    names = [name for name, *_ in exercises_in(builder.read(source))]
    assert names == [f"{lesson}.{k}" for k in range(1, len(names) + 1)]
    assert lesson == 0 or 3 <= len(names) <= 5
    assert [name for name, codes in wrong_answers(source).items() if codes] == names
    if names:
        checks = importlib.import_module(f"bayesviz.course.exercises.lesson{lesson:02}").EXERCISES
        assert list(checks) == names
        assert all(check.hint for check in checks.values())


@pytest.mark.slow
@each_lesson
@pytest.mark.parametrize(
    "language", ["en", pytest.param("zh", marks=pytest.mark.needs("Chinese font"))]
)
def test_the_lesson_runs_as_committed_and_its_checks_tell_right_from_wrong(source, language):
    # One test, so that the lesson runs once however the tests are shared among processes.
    notebook, wrong = builder.read(source, language), wrong_answers(source)
    own_cells = list(notebook.cells)
    exercises = list(exercises_in(notebook))
    for name, number, call, solution in reversed(exercises):
        notebook.cells[number + 1 : number + 1] = [
            attempt(solution, call, name, "correct"),
            *(attempt(code, call, name, "wrong") for code in wrong.get(name, [])),
        ]
    builder.execute(notebook)  # raises on an error, a warning or anything on stderr

    for name, number, _, _ in exercises:
        assert re.search("Not attempted|未作答", feedback(own_cells[number])), name
    for cell in notebook.cells:
        if tried := cell.metadata.get("attempt"):
            verdict = ast.literal_eval(feedback(cell))
            assert verdict["status"] == tried["status"], tried["code"]
            assert "Error: " not in verdict["message"], tried["code"]
            for words in filter(None, [verdict["message"], verdict["hint"]]):
                assert bool(CHINESE.search(words)) == (language == "zh"), words

    builder.tidy(notebook)
    committed = nbformat.read(builder.built(source, language), 4)
    for old, new in zip(committed.cells, own_cells, strict=True):
        if "varies" not in new.metadata.get("tags", []):
            before, after = "\n".join(texts(old)), "\n".join(texts(new))
            assert same_text(before, after), (
                f"Stale:\n{new.source}\n\n{before}\n\nis now\n\n{after}"
            )


@each_lesson
def test_the_twins_print_the_same_numbers(source):
    twins = [nbformat.read(builder.built(source, language), 4) for language in ("en", "zh")]
    for cells in zip(*(twin.cells for twin in twins), strict=True):
        if "varies" not in cells[0].metadata.get("tags", []):
            english, chinese = (re.findall(r"\d+\.\d+", " ".join(texts(cell))) for cell in cells)
            assert sorted(english) == sorted(chinese), cells[0].source


@each_language
def test_every_notebook_has_a_source_and_the_same_results(language):
    folder = builder.edition(language, builder.NOTEBOOKS)
    notebooks = sorted(folder.glob("[0-9][0-9]_*.ipynb"))
    assert notebooks == [builder.built(source, language) for source in builder.sources()]
    for table in (builder.NOTEBOOKS / "results").iterdir():
        assert (folder / "results" / table.name).read_bytes() == table.read_bytes()


def test_stale_text_is_told_from_rounding():
    assert same_text("error 0.1234567, gap 1e-16", "error  0.1234568, gap -2.2e-15")
    assert not same_text("error 0.123", "error 0.125")
    assert not same_text("3 rows, an ellipse", "4 rows, an ellipse")


def write_lesson(folder, code):
    source = folder / "src" / "01_trial.md"
    source.parent.mkdir()
    source.write_text(f"# Trial\n\n```{{code-cell}} ipython3\n{code}\n```\n")
    return source


def test_a_build_keeps_the_still_and_drops_the_widget(tmp_path):
    view = {builder.WIDGET_VIEW: {"model_id": "1"}, "text/plain": "Widget"}
    still = view | {"image/png": "c3RpbGw="}
    code = f"display({view}, raw=True)\ndisplay({still}, metadata={{'alt': 'A line'}}, raw=True)"
    source = write_lesson(tmp_path, code)
    builder.build(source, tmp_path / "figures")
    (output,) = nbformat.read(builder.built(source), 4).cells[1].outputs
    assert set(output.data) == {"image/png", "text/plain"}
    assert output.metadata == {"alt": "A line"}
    assert (tmp_path / "figures" / "01_trial_01.png").read_bytes() == b"still"


FAILING_FIGURE = """import bayesviz as bv
def picture(a):
    assert a < {}, 'oh'
    return bv.Scene()
bv.live(picture, a=bv.Slider(1, 0, 2))"""


@pytest.mark.parametrize(
    "code",
    [
        "raise ValueError('oh')",
        "import warnings; warnings.warn('oh')",
        FAILING_FIGURE.format(0),
        FAILING_FIGURE.format(2),
    ],
)
def test_a_build_fails_on_an_error_a_warning_or_a_failed_figure(tmp_path, code):
    source = write_lesson(tmp_path, code)
    with pytest.raises(builder.LessonError, match=": oh"):
        builder.build(source)
    assert not builder.built(source).exists()
