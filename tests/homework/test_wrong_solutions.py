"""A part's declared wrong solutions: in `check`, in a release, and in a student's feedback."""

import json
import math
import re
from pathlib import Path

import numpy as np
import pytest
import sympy as sp

from bayesviz.cli import main
from bayesviz.course.fields import values_in
from bayesviz.course.homework._marking.hidden_tests import judge, load_tests
from bayesviz.course.homework._notebook.variants import pick
from bayesviz.language import in_language
from bayesviz.lecturer.master import Master
from bayesviz.lecturer.record.folder import Course
from bayesviz.lecturer.record.journal import Record
from bayesviz.lecturer.release.release import practice_copy
from bayesviz.lecturer.release.steady import steady_parts

MIXTURE = Path(__file__).with_name("mixture.md").read_text(encoding="utf-8")
UNWEIGHTED = '[(1 / (1 + ratio()), "The weights, {{ weights }}, are left out.")]'
NUMBERS = "count = 2\nweights = np.array([0.2, 0.8])\nmeans = [-1, 2]\npoint = 0.5"
x, w = sp.symbols("x w")


def run(folder, text, action, *options, student="007"):
    (folder / "mixture.md").write_text(text, encoding="utf-8")
    if action == "release":
        (folder / "roster.csv").write_text(f"id,name\n{student},\n")
        options = ("--roster", folder / "roster.csv", "--course", folder / "course", *options)
    return main(["homework", action, *map(str, [folder / "mixture.md", *options])])


def versions(folder):
    return list(Record(Course(folder / "course"), "mixture").versions().values())


def equal_weights(variants):
    return sum(values_in(numbers)["weights"] == [0.5, 0.5] for numbers in variants)


def test_check_counts_the_variants_on_which_leaving_out_the_weights_earns_the_marks(
    tmp_path, capsys
):
    master = Master("mixture", MIXTURE)
    count = equal_weights(master.draw(f"check/{index}") for index in range(48))
    assert count > 5
    assert run(tmp_path, MIXTURE, "check", "--ids", 48) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert f"On {count} of 48 variants, the marks go to wrong solution 1 of 'the share'" in said
    assert "4, of which 3 never" in said


@pytest.mark.parametrize(
    ("old", "new", "steady"),
    [
        ("", "", {1, 2, 4}),
        ("(w * x,", "(w * x * ratio(),", {2, 4}),
        ("def ratio", "table = {}\ntable[0] = count\nx = x * table[0]\ndef ratio", {2, 4}),
        ('check="q1"', 'check="q1" given="x > count"', {4}),
    ],
)
def test_only_a_part_that_no_number_reaches_is_tried_just_once(old, new, steady):
    master = Master("mixture", MIXTURE.replace(old, new))
    assert steady_parts(master, values_in(NUMBERS)) == steady


def test_a_release_draws_those_again_and_leaves_what_is_out_as_it_was(tmp_path, capsys):
    assert run(tmp_path, MIXTURE.replace(UNWEIGHTED, "[]"), "release") == 0
    (before,) = versions(tmp_path)
    assert equal_weights(before.pool)

    (tmp_path / "course/assignments/mixture/master.md").write_text(MIXTURE, encoding="utf-8")
    ids = [f"s{n}" for n in range(100)]
    late = next(one for one in ids if equal_weights([pick(before.pool, one, "mixture")]))
    assert run(tmp_path, MIXTURE, "release", student=late) == 0
    assert versions(tmp_path) == [before]
    assert f"On the numbers of {late}, the marks go to wrong solution 1" in capsys.readouterr().err

    assert run(tmp_path, MIXTURE, "release", "--replace") == 0
    kept, after = versions(tmp_path)
    assert kept == before and len(after.pool) > 40 and not equal_weights(after.pool)
    handouts = list((tmp_path / "course/release").rglob("*.ipynb"))
    assert len(handouts) == 3
    for path in handouts:
        assert not re.search("left out|add up|mistakes|ratio", path.read_text(encoding="utf-8"))


def test_a_practice_copy_tells_them_apart_and_holds_them_only_with_the_solutions():
    masters = [Master(f"quiz{n}", MIXTURE) for n in range(12)]
    assert equal_weights(master.draw(f"practice/{master.name}") for master in masters)
    for master in masters:
        copy = practice_copy(master)
        assert "weights = np.array" in copy and "[0.5, 0.5]" not in copy and "left out" not in copy

    cells = {cell["id"]: cell for cell in json.loads(practice_copy(masters[0], True))["cells"]}
    exec("".join(cells["practice-tests"]["source"]), variables := {})
    test = variables["practice"]._tests[1]
    assert judge(test, {"odds": x * w}).mistake == "The second weight is left out."


@pytest.mark.parametrize("action", ["check", "release"])
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("(w * x,", "(w * x / (1 - w),", r"1 of 'the odds' .* earns the marks on \d+ of"),
        ("(w * x,", "(odds * x,", "1 of 'the odds' .* raised NameError.* not the solution"),
        ("densities.sum(), ", "densities.total(), ", "2 of 'normalised' .* raised AttributeError"),
        ("(w * x,", "(None,", "odds has no value"),
        ('(w * x, "The second weight is left out.")', "w * x", "as a list of pairs"),
        ('"The second weight is left out."', 'f"Not {w}."', "with plain text"),
        ('odds", mistakes=', 'odds", mistake=', "takes only hint= and mistakes="),
    ],
)
def test_a_faulty_one_is_named(tmp_path, capsys, monkeypatch, action, old, new, words):
    monkeypatch.setattr("bayesviz.lecturer.release.drawing._MOST_DRAWS", 20)
    options = ["--ids", 4] if action == "check" else []
    assert run(tmp_path, MIXTURE.replace(old, new), action, *options) != 0
    assert re.search(words, " ".join(capsys.readouterr().err.split()))
    assert not (tmp_path / "course/release").exists()


@pytest.mark.parametrize(
    ("part", "answer", "told"),
    [
        (0, 0.5, "The weights, 0.2, 0.8, are left out."),
        (0, "1/2", "The weights, 0.2, 0.8, are left out."),
        (0, 0.8, "This is one minus the answer. Did you take the other side?"),
        (0, 0.45, ""),
        (1, (w + 1) * x - x, "The second weight is left out."),
        (1, w * x / (w - 1), "The sign is wrong."),
        (2, lambda d, p: [d[0] * p[0], d[1] * p[1]], "They don't add up to 1."),
        (2, lambda d, p: np.round(d / sum(d), 3), "The priors are left out."),
        (2, lambda d, p: np.array([0.25, 0.75]), ""),
    ],
)
def test_only_a_matching_answer_gets_the_feedback(part, answer, told):
    master = Master("mixture", MIXTURE)
    test = load_tests(master.test_sources(NUMBERS))[part]
    verdict = judge(test, {master.parts[part].names[0]: answer})
    assert (verdict.outcome, verdict.mistake) == ("wrong", told)


def test_the_kind_of_a_mistake_is_counted_in_english():
    test = load_tests(Master("mixture", MIXTURE).test_sources(NUMBERS))[0]
    with in_language("zh"):
        verdict = judge(test, {"share": 0.4})
    assert verdict.kinds == ["It is twice too large. Is a ½ missing?"]
    assert "twice" not in verdict.mistake


SEVERAL = """\
## 1. Ends (2 points)

```python
class Line:
    def __init__(self, slope):
        self.at = lambda x: slope * x
```

```python answer="q1"
### BEGIN SOLUTION
low, high, line = 1000, 3.14159, Line(2)
### END SOLUTION
```

```python check="q1"
### BEGIN HIDDEN TESTS
@part(1, "ends", mistakes=[(dict(low=1001), "One too many."), (dict(high=3.0), "Too round.")])
def _(low, high):
    assert low == 1000 and close(high, 3.1416)


@part(1, "line", mistakes=[(Line(0.25), "Too flat.")])
def _(line):
    assert close(line.at(3), 6)
### END HIDDEN TESTS
```
"""


def test_several_variables_and_objects(tmp_path, capsys):
    ends, line = load_tests(Master("ends", SEVERAL).test_sources(""))
    told = [judge(ends, {"low": low, "high": math.pi}).mistake for low in (1001, 1002)]
    assert told == ["One too many.", ""]
    assert judge(ends, {"low": 1000, "high": 3}).mistake == "Too round."
    made = line.function.__globals__["Line"]
    assert [judge(line, {"line": made(slope)}).mistake for slope in (0.25, 7)] == ["Too flat.", ""]

    assert run(tmp_path, SEVERAL, "check", "--ids", 1) == 0
    assert run(tmp_path, SEVERAL.replace("high=3.0", "high=3.14"), "check", "--ids", 1) != 0
    assert "wrong solution 2 of 'ends'" in capsys.readouterr().err
    assert run(tmp_path, SEVERAL.replace("dict(low=1001)", "1001"), "check", "--ids", 1) != 0
    assert "dict(low=…)" in capsys.readouterr().err
