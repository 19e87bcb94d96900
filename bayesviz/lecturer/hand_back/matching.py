"""Find an assignment's column, and each student's row, in a platform's sheet."""

import re
from collections import defaultdict
from collections.abc import Mapping

from ..master import Master
from ..people import People
from ..platforms.common import Column, Entry, Platform, Sender
from ..sheet import Sheet, plain


def find_column(sheet: Sheet, platform: Platform, master: Master, wanted: str | None) -> Column:
    columns = platform.columns(sheet)
    if wanted:
        places = sheet.places(wanted)
        found = [one for one in columns if one.place in places or plain(one.title) == plain(wanted)]
    else:
        names = [master.name]
        for language in {"en", *master.languages}:  # such as "Homework 1"
            text = "\n".join(c.source for c in master.edition(language).cells if c.role == "text")
            names += re.findall(r"^# ([^:：\n]+)", text, re.M)[:1]
        found = [one for one in columns if plain(one.title) in ["", *map(plain, names)]]
        found = found or [one for one in columns if any(_mentions(one.title, n) for n in names)]
    if len(found) != 1:
        titles = ", ".join(repr(sheet.header[one.place]) for one in found or columns)
        raise ValueError(
            f"The sheet has {len(found) or 'no'} columns for {wanted or master.name}. "
            + (f"Choose one with --column: {titles}." if titles else "Download it with one.")
        )
    if found[0].refusal:
        raise ValueError(found[0].refusal)
    return found[0]


def _mentions(title: str, name: str) -> bool:
    """ "HW 1: normals" mentions hw1, and "HW10" and "HW 1.5" don't."""
    pieces = re.findall(r"\d+|[^\W\d_]+", name)
    return bool(re.search(rf"(?<![^\W_]){'[ _#-]*'.join(pieces)}(?![^\W_]|\.\d)", title, re.I))


def find_rows(
    entries: list[Entry], people: People, sent: Mapping[str, Sender | None]
) -> dict[str, int]:
    """Each student's place among the entries. Of two that claim a student, the surer one wins."""
    by_number = defaultdict(set)
    for student, sender in sent.items():
        if sender and sender.number:
            by_number[sender.number].add(student)
    claims = defaultdict(list)
    for place, entry in enumerate(entries):
        by_name = set(people.called(entry.name))
        by_file = set() if entry.team else by_number[entry.number]  # a team's number is its own
        by_key = set(filter(None, map(people.with_key, entry.keys)))
        by_id = set(filter(None, [people.with_key(entry.user_id)]))
        # A platform's own id is anyone's by chance, so a name or a file can speak against it.
        unnamed = {student for student in by_id if not people.names[student]}
        both = by_name & by_key, by_name & by_id, by_name & by_file
        for doubt, found in enumerate([*both, by_key, by_name, by_file | unnamed]):
            if len(found) == 1:
                claims[min(found)].append((doubt, place))
                break
    best = {student: sorted(found) for student, found in claims.items()}
    return {s: one[1] for s, (one, *rivals) in best.items() if not rivals or one[0] < rivals[0][0]}
