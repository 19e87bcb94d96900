"""Every change to a published score is recorded and told, with the old score and the reason."""

from .. import console
from .entries import OWN, Basis, Result, Score
from .journal import Record, now
from .standing import LATE, TOTAL, Row


def announce(record: Record, rows: list[Row]) -> None:
    entries = []
    for row in rows:
        old, basis = record.last(Score, row.student), _basis(record, row)
        if old and (old.score, old.scores, old.basis) == (row.score, row.scores, basis):
            continue
        had_score = any(one.score is not None for one in record.all(Score, row.student))
        why = _why(old, row, basis) if old and had_score and old.score != row.score else ""
        entries.append(
            Score(row.student, row.score, row.scores, basis, why, old.score if old else None, now())
        )
    names = {row.student: row.who for row in rows}
    if changed := [entry for entry in entries if entry.why]:
        console.say(f"Scores of {record.name} that changed:")
        for entry in changed:
            scores = f"{_shown(entry.old)} -> {_shown(entry.score)}"
            console.say(f"  {names[entry.student]}: {scores} ({entry.why})")
    record.add(*entries)  # last, so that a change is told again rather than never


def _basis(record: Record, row: Row) -> Basis:
    return {
        "file": row.file.number if row.file else None,
        "numbers": row.result.numbers,
        "runs": sum(r.file == row.result.file for r in record.all(Result, row.student)),
        "marks": {name: mark.points for name, mark in row.marks.items() if mark.points is not None},
        "penalty": row.penalty,
    }


def _why(old: Score, row: Row, basis: Basis) -> str:
    if not old.basis:
        notes = "".join(f". {note.rstrip('.')}" for note in row.notes)
        return f"the upgrade worked it out from the saved result and your marks{notes}"
    reasons = []
    if basis["file"] != old.basis["file"]:
        reasons.append(
            f"file {row.file.number}, {row.file.path}, counts now"
            if row.file
            else "no file counts now"
        )
    elif basis["numbers"] != old.basis["numbers"]:
        whose = "the student's own" if basis["numbers"] == OWN else "the notebook's"
        reasons.append(f"you chose {whose} numbers")
    elif basis["runs"] != old.basis["runs"]:
        reasons.append(row.result.why)
    for name in sorted(basis["marks"].keys() | old.basis["marks"].keys()):
        before, after = old.basis["marks"].get(name), basis["marks"].get(name)
        what = {TOTAL: "the whole", LATE: "lateness"}.get(name, name)
        if before == after:
            continue
        if after is not None:
            reasons.append(f"your mark for {what} is {after:g}")
        elif name in row.outdated:
            reasons.append(f"your {before:g} for {what} was for another answer")
        else:
            reasons.append(f"you withdrew your {before:g} for {what}")
    if basis["penalty"] != old.basis["penalty"]:
        reasons.append(
            f"the penalty for lateness was {old.basis['penalty']:g}, and is {row.penalty:g}"
        )
    return "; ".join(filter(None, reasons)) or "the master was corrected"


def _shown(score: float | None) -> str:
    return "no score" if score is None else f"{score:g}"
