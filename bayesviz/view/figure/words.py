"""What the front end says by itself, in the reader's language."""

from bayesviz.language import _, pgettext


def words() -> dict[str, str]:
    return {
        "language": pgettext("HTML's name for this language", "en"),
        "copy": _("Copy model"),
        "copied": _("Python to copy"),
        "enlarge": _("Full screen"),
        "shrink": _("Exit full screen"),
        "number": _("{label}, as a number"),
        "unreadable": _(
            "“{text}” is not clear as a number. Type one such as 0.3, 1/3, 70% or 1000."
        ),
        "nearest": _("The nearest value that this slider takes is {value}."),
    }
