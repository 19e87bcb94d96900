"""Bring a student's copy up to date, and say what was done."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from pathlib import Path

from .clone import CONFLICTS, DELETED, UNTRACKED, Clone, is_source
from .copy import Copy, Origin, fingerprint


class Outcome(Enum):
    ADDED = auto()
    REPLACED = auto()
    OUTDATED = auto()
    DIFFERENT = auto()


def move_work(clone: Clone, copy: Copy) -> Iterator[str]:
    """Move a student's edits from the clone to the copy, so that `git pull` meets none."""
    moved, restored = [], []
    for name in clone.students_edits():
        try:
            kept_as = _move(name, clone, copy)
        except OSError as error:
            yield f"Could not move {clone.lessons / name}: {error}"
            continue
        restored.append(name)
        if kept_as == name:
            moved.append(name)
        elif kept_as:
            yield f"You had worked on {name} in both places. The one from notebooks/ is {kept_as}."
    if moved:
        yield f"Moved your work from {clone.lessons} to {copy.folder}:{_listed(moved)}"
    if restored:
        yield f"Put {len(restored)} file(s) in notebooks/ back as committed, so that git can pull."
    if conflicts := [name for name, code in clone.status.items() if code in CONFLICTS]:
        yield (
            f"Git is part-way through merging these, so they were not copied:{_listed(conflicts)}\n"
            "`git status` says how to finish. Then run this again."
        )
    elif left := [name for name, code in clone.status.items() if code != UNTRACKED]:
        yield (
            f"These changes may be meant for a commit, so they stay in {clone.lessons}:"
            f"{_listed(left)}\nTo edit them there, name that folder as DIR. "
            "If they stop a `git pull`, `git stash` sets them aside."
        )


def _move(name: str, clone: Clone, copy: Copy) -> str | None:
    """The name that the work has in the copy, or None if the file held no work."""
    path, kept_as = clone.lessons / name, None
    committed = Origin(fingerprint(clone.committed(name)), published=True)
    work = None if clone.status[name] == DELETED else path.read_bytes()
    if work is not None and fingerprint(work) != committed.fingerprint:
        is_free = copy.lacks(name) or copy.read(name) == work or _is_untouched(name, copy, clone)
        kept_as = name if is_free else copy.spare_name(name, work)
        copy.write(kept_as, work)
        if is_free:
            copy.origins[name] = committed
        if copy.read(kept_as) != path.read_bytes():
            raise OSError("its copy does not match it, so it stays as it is")
    clone.restore(name)
    return kept_as


def _is_untouched(name: str, copy: Copy, clone: Clone | None) -> bool:
    content = copy.read(name)
    if content is None:
        return False
    if copy.origins.get(name) == Origin(fingerprint(content), published=True):
        return True
    # History knows a lesson that was never saved, even in a copy that has no record.
    return clone is not None and clone.was_published(name, content)


def files_in(lessons: Path) -> Iterator[str]:
    """The lessons and whatever a student keeps among them, but no caches or environments."""
    for top, folders, files in os.walk(lessons):
        here = Path(top)
        folders[:] = [
            name
            for name in folders
            if not name.startswith((".", "__pycache__"))
            and not (here / name / "pyvenv.cfg").exists()
        ]
        links = [name for name in folders if (here / name).is_symlink()]
        names = ((here / name).relative_to(lessons).as_posix() for name in files + links)
        yield from (name for name in names if not is_source(name))


def refresh(
    copy: Copy, lessons: Path, names: Iterable[str], clone: Clone | None, installed: bool
) -> Iterator[str]:
    """Add the files that the copy lacks, and replace the old ones that nobody has touched."""
    outcomes = defaultdict(list)
    for name in sorted(names):
        # Without git, only an installed package is sure to hold nobody's work.
        published = clone.is_published(name) if clone else installed
        try:
            outcomes[_refresh(name, published, copy, lessons, clone)].append(name)
        except OSError as error:
            yield f"Could not copy {name}: {error}"
    if added := outcomes[Outcome.ADDED]:
        yield f"Copied {len(added)} file(s) to {copy.folder}."
    if replaced := outcomes[Outcome.REPLACED]:
        yield f"Refreshed {len(replaced)} file(s) that you had not touched."
    if clone and (edited := [name for name in added + replaced if name in clone.status]):
        yield f"These came as they stand in {lessons}, with any work in them:{_listed(edited)}"
    remedy = "To get that version too, rename yours and run this again."
    if outdated := outcomes[Outcome.OUTDATED]:
        yield f"Kept your copies of these, which have a newer version:{_listed(outdated)}\n{remedy}"
    if different := outcomes[Outcome.DIFFERENT]:
        yield (
            "Kept your copies of these, which differ from today's version and may hold your work:"
            f"{_listed(different)}\n{remedy}"
        )


def _refresh(
    name: str, published: bool, copy: Copy, lessons: Path, clone: Clone | None
) -> Outcome | None:
    source = lessons / name
    if clone and clone.status.get(name) in CONFLICTS:
        return None
    if source.is_symlink() and not source.is_file():  # such as one to a folder of data
        if copy.lacks(name) and source.exists():
            (copy.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (copy.folder / name).symlink_to(source.resolve(), target_is_directory=True)
        return None
    if not source.is_file():
        return None
    content = source.read_bytes()
    offered, origin = Origin(fingerprint(content), published), copy.origins.get(name)
    is_news = origin is None or origin.fingerprint != offered.fingerprint
    if copy.lacks(name):
        if clone and name not in clone.tracked and not is_news:
            return None  # the student's own file, which they have since deleted or renamed
        outcome = Outcome.ADDED
    elif not is_news or copy.fingerprint(name) == offered.fingerprint:
        if is_news or published:
            copy.origins[name] = offered
        return None
    elif _is_untouched(name, copy, clone):
        outcome = Outcome.REPLACED
    else:
        return Outcome.OUTDATED if origin and origin.published and published else Outcome.DIFFERENT
    copy.write(name, content)
    copy.origins[name] = offered
    return outcome


def _listed(names: list[str]) -> str:
    return "".join(f"\n  {name}" for name in names)
