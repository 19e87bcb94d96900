"""What the book says of variants, of practice, and of the file that holds a reader's progress."""

from ....language import _


def practice_words() -> dict[str, str]:
    return _of_variants() | _of_practice() | _of_the_file()


def _of_variants() -> dict[str, str]:
    return {
        "another": _("Another like this"),
        "own_numbers": _("Back to the lesson's numbers"),
        "variant_title": _("Exercise {name}, with new numbers"),
        "drawing": _("Drawing new numbers. The first time takes longer, as Python loads."),
        "not_drawn": _("No new numbers could be drawn. Try again, or reload the page."),
        "solution": _("Solution"),
        "dragged": _("Your answer is now {answer}."),
        "after_right": _("Right at the first try: {streak} of {needed} in a row."),
        "after_mastered": _("Right at the first try. You have mastered this exercise."),
        "after_wrong": _("Your first try was wrong, so practice will bring this exercise back."),
        "after_helped": _("You had help, so practice will bring this exercise back."),
        "taught_in": _("It is taught in:"),
    }


def _of_practice() -> dict[str, str]:
    return {
        "chosen": _("Lessons: {chosen} of {count} chosen"),
        "choose_all": _("Choose all"),
        "choose_none": _("Choose none"),
        "choose_lesson": _("Choose at least one lesson."),
        "begin": _("Start practising"),
        "next_question": _("Next question"),
        "mastered": _("Mastered: {mastered} of {count} exercises"),
        "practise": _("Practise {name}"),
        "state_new": _("not tried"),
        "state_missed": _("missed"),
        "state_begun": _("{streak} of {needed}"),
        "state_mastered": _("mastered"),
        "no_exercises": _("The exercises could not be loaded. Reload the page to try again."),
    }


def _of_the_file() -> dict[str, str]:
    return {
        "save": _("Save to a file"),
        "load": _("Load from a file"),
        "file_saved": _("Look for {file} among your downloads."),
        "file_loaded": _(
            "Loaded. Where the file has another answer than this browser, "
            "“Bring back my work” in the lesson shows it."
        ),
        "file_known": _("This browser already has everything in that file."),
        "file_wrong": _(
            "That is not a progress file from this book, so nothing was changed. "
            "Choose a file that “Save to a file” made."
        ),
        "file_damaged": _("That file is damaged, so nothing was changed. Try another copy."),
        "file_huge": _("That file is too large to be a progress file, so nothing was changed."),
        "file_newer": _(
            "That file is from a newer version of the book, so nothing was changed. "
            "Reload this page, or load the file in the book that saved it."
        ),
        "file_unstored": _(
            "This browser's storage is full or switched off, so nothing was changed."
        ),
    }
