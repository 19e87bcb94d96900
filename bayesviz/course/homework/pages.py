"""The feedback pages, the class summary, and the page of written answers.

They are built from outcomes, not from the executed notebook, so no traceback can show a test.
"""

from collections import Counter
from pathlib import Path
from statistics import mean, median
from typing import Any

import jinja2

from .checking import NOT_ATTEMPTED, RIGHT
from .folder import Course, write
from .gradebook import Row
from .master import Master, Question


def write_pages(course: Course, master: Master, rows: list[Row], strays: list[str]) -> None:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["points"] = lambda value: "–" if value is None else f"{round(value, 2):g}"

    def page(template: str, path: str, **facts: Any) -> None:
        html = templates.get_template(f"{template}.html").render(master=master, **facts)
        write(course.root / path, html)

    for row in rows:
        page("feedback", f"feedback/{row.student}/{master.name}.html", row=row)
    totals = [row.score for row in rows if row.score is not None]
    page(
        "summary",
        f"grades/{master.name}-summary.html",
        rows=rows,
        strays=strays,
        statuses=Counter(row.status for row in rows).most_common(),
        median=median(totals) if totals else None,
        questions=[_statistics(question, rows) for question in master.questions],
    )
    if any(not question.parts for question in master.questions):
        page("written", f"marks/{master.name}-answers.html", rows=rows)


def _statistics(question: Question, rows: list[Row]) -> dict[str, Any]:
    scores = [score for row in rows if (score := row.scores[question.id]) is not None]
    parts = {part.label: Counter[str]() for part in question.parts}
    for row in rows:
        for label, _, outcome in row.result.get("parts", {}).get(question.id, []):
            if label in parts and outcome != "not reached":
                parts[label][outcome if outcome in (RIGHT, NOT_ATTEMPTED) else "wrong"] += 1
    average = mean(scores) if scores else None
    return {"question": question, "count": len(scores), "mean": average, "parts": parts}
