import re
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "lesson-writing.md"


def test_the_manuals_examples_run_and_its_solution_passes():
    variables = {}
    for block in re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL):
        exec(block, variables)
    assert variables["EXERCISES"]["3.1"].fault(variables["answer"]) is None
