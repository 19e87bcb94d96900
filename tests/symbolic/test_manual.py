import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def variables_of(page):
    variables, text = {}, (DOCS / page).read_text(encoding="utf-8")
    for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(block, variables)
    return variables


def test_the_examples_of_derivations_run():
    variables = variables_of("student/derivations.md")
    assert variables["threshold"] == (variables["a"] + variables["b"]) / 2
