"""Take the solutions and hidden tests out of a master's cells. The markers are nbgrader's."""

import re

from ..course.fields import without_comments
from ..course.homework._notebook.outline import Cell
from ..language import N_, _

PROSE = ("text", "written")
STUB = N_("YOUR ANSWER HERE")


def blanked(cell: Cell, prose_stub: str) -> str:
    """A cell's text as the student gets it. `prose_stub` stands where words are to be written."""
    if cell.role == "numbers":
        return ""
    stub = prose_stub if cell.role in PROSE else "..."  # it doesn't raise, so Run All works
    source = _without("SOLUTION", cell.source, cell, ("answer", "written"), stub)
    if cell.role in ("answer", "written") and source == cell.source:
        source = stub
    source = _without("HIDDEN TESTS", source, cell, ("check", "written"))
    if cell.role == "answer":  # `x = ...` needs no stub beneath it
        source = re.sub(r'\n+\.\.\.$(?!\n""")', "", source, flags=re.M)
        source = re.sub(r"^(def .*:\n +)\.\.\.$", r"\1return ...", source, flags=re.M)
    if cell.role == "check":
        source = source.strip() or "# " + _("This question has hidden tests only.")
    # What stands between markers that we don't know would be handed out.
    if stray := re.search(r"(?i:#\s*(BEGIN|END)\W+(SOLUTION|HIDDEN|MARK).*)|MARK SCHEME", source):
        raise ValueError(f"the marker {stray[0]!r} in {cell.id} is misspelt or unknown.")
    return (without_comments(source) if cell.role in PROSE else source).strip("\n")


def _without(region: str, source: str, cell: Cell, roles: tuple[str, ...], stub: str = "") -> str:
    """The source with each such region replaced by the stub, if cells of this role may have one."""
    kept, inside = [], False
    for line in source.split("\n"):
        if f"BEGIN {region}" in line:
            if inside:
                break
            if cell.role not in roles:
                raise ValueError(f"{cell.id} has a {region.lower()} region, but is no {roles[0]}.")
            inside = True
            kept += [line.removesuffix(line.lstrip()) + stub] if stub else []
        elif f"END {region}" in line:
            inside = False
        elif not inside:
            kept.append(line)
    if inside:
        raise ValueError(f"{cell.id} has no end {region.lower()} marker for one that begins.")
    return "\n".join(kept)
