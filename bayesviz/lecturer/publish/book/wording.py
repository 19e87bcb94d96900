"""All that the book itself says, in the reader's language. The scripts get these too."""

from ....language import N_, _
from ....view.figure.words import words as figure_words
from .cell_words import cell_words
from .practice_words import practice_words

N_("Bayes classifiers")  # our own course's title, in its contents file


def words() -> dict[str, str]:
    shared = figure_words() | cell_words() | practice_words()
    return shared | {
        "download": _("Download the notebook"),
        "code": _("Show the code"),
        "setup": _("Show the imports and setup"),
        "imports": _("Show the imports"),
        "hide_code": _("Hide the code of derivations"),
        "upload_elsewhere": _(
            "Uploading your own file needs Jupyter, so it cannot run on this page."
        ),
        "exercise_elsewhere": _("This exercise needs a library or data that this page lacks."),
        "loading": _("Python is loading. The figures will move in a few seconds."),
        "early": _("The first slider works already. The rest will follow when Python has loaded."),
        "early_only": _(
            "Python could not be loaded, so only the first slider works. "
            "Reload the page to try again."
        ),
        "failed": _(
            "Python could not be loaded, so this is a still. Reload the page to try again."
        ),
        "waiting": _("Waiting for Python."),
        "link": _("Copy link"),
        "pause": _("Pause"),
        "play": _("Play"),
        "solved": _("{solved} of {count} solved"),
        "choose_first": _("Choose an option above first."),
        "foreseen": _("✓ You chose {letter}."),
        "unforeseen": _("✗ You chose {letter}."),
        "slides": _("Slides"),
        "print": _("Print"),
        "previous": _("Previous"),
        "next": _("Next"),
        "close": _("Close the slides"),
        "settings": _("Settings: {settings}"),
        "ticked": _("on"),
        "unticked": _("off"),
        "found": _("Lessons found: {count}"),
        "not_found": _("No lesson has all of these words. Check the spelling, or use fewer words."),
        "no_index": _("The search could not be loaded. Reload the page to try again."),
    }
