import itertools

import pypdfium2
import pytest

from bayesviz.cli import main

EXERCISE = """
**Exercise {name}.** {question}

```{{code-cell}} ipython3
{start}
bv.check("{name}", answer)
```

<details><summary>Solution</summary>

{solution}

```python
answer = {code}
```

</details>

```{{code-cell}} ipython3
:tags: [answer]

{check}
```
"""
SQUARE = {
    "question": "A square has the side {{ side }}. Find its area.",
    "solution": "Squaring gives {{ area }}.",
    "code": "{{ side }} * {{ side }}",
    "start": "answer = ...",
    "check": """side = 11
def variant(rng):
    return {"side": rng.randint(11, 99)}
area = side**2
Numbers(area, mistakes=[(4 * side, "That is the perimeter.")])""",
}


@pytest.fixture
def write_lesson(tmp_path, monkeypatch):
    """Write a lesson with one exercise: the area of a square, but for the parts that are given."""
    monkeypatch.chdir(tmp_path)

    def write(file="own.md", name="E.1", **parts):
        path = tmp_path / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("# Questions\n" + EXERCISE.format(name=name, **SQUARE | parts), "utf-8")
        return path

    return write


@pytest.fixture
def set_exam(write_lesson, tmp_path):
    """Run the command in a folder that has `own.md`, and give the new folder that it fills."""
    write_lesson()
    folders = (tmp_path / f"exam-{number}" for number in itertools.count())

    def run(*words):
        out = next(folders)
        assert main(["exam", *map(str, words), "--lessons", "own.md", "--out", str(out)]) == 0
        return out

    return run


@pytest.fixture
def refusal(write_lesson, tmp_path, capsys):
    """Run the command, see that it fails and changes nothing, and give its message."""
    write_lesson()

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def run(*words, out="new/exam", status=2):
        before = contents()
        assert main(["exam", *map(str, words), "--lessons", "own.md", "--out", str(out)]) == status
        assert contents() == before
        return capsys.readouterr().err

    return run


@pytest.fixture
def text_of():
    """What a PDF says, on one line."""

    def read(path):
        with pypdfium2.PdfDocument(path) as pdf:
            pages = [page.get_textpage().get_text_range() for page in pdf]
        return " ".join(" ".join(pages).split())

    return read
