"""What the checker found of a step that passes, and how that is put in words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...language import _, pgettext
from .setting import Setting
from .sizes import SMALL_SIZES


@dataclass(frozen=True)
class Verdict:
    """`status` is "proved" or "tested", and `scope` says for what, or on what.

    >>> str(Verdict("proved", "for every d"))
    'proved for every d'
    """

    status: Literal["proved", "tested"]
    scope: str = ""

    def provided(self, proviso: str) -> "Verdict":
        if not (self.scope and proviso):
            return replace(self, scope=self.scope or proviso)
        return replace(
            self, scope=_("{scope}, {proviso}").format(scope=self.scope, proviso=proviso)
        )

    def __str__(self) -> str:
        if self.status == "tested":
            return _("tested {scope}").format(scope=self.scope)
        return _("proved {scope}").format(scope=self.scope) if self.scope else _("proved")


def summary(verdicts: Sequence[Verdict]) -> str:
    """The note under a derivation.

    >>> summary([Verdict("proved"), Verdict("tested", "numerically")])
    'Step 1 proved; step 2 tested numerically, not proved.'
    """
    if set(verdicts) == {Verdict("proved")}:
        return _("Checked with sympy: proved symbolically.")
    findings = [_finding(verdict, verdicts) for verdict in dict.fromkeys(verdicts)]
    text = pgettext("verdicts", "; ").join(findings)
    if all(verdict.status == "proved" for verdict in verdicts):
        return _("Checked with sympy: {verdicts}.").format(verdicts=text)
    return _("{verdicts}.").format(verdicts=text[0].upper() + text[1:])


def _finding(verdict: Verdict, verdicts: Sequence[Verdict]) -> str:
    """A verdict, with the numbers of the steps that have it, unless all do."""
    numbers = [str(n) for n, other in enumerate(verdicts, 1) if other == verdict]
    words = str(verdict)
    if verdict.status == "tested":
        words = _("{verdict}, not proved").format(verdict=words)
    if len(numbers) == len(verdicts):
        return words
    steps = _("steps {n} {verdict}") if len(numbers) > 1 else _("step {n} {verdict}")
    return steps.format(n=pgettext("steps", ", ").join(numbers), verdict=words)


def tested(setting: Setting) -> Verdict:
    if not setting.symbols:
        return Verdict("tested", _("numerically"))
    return Verdict("tested", both(_("at random and critical points"), _for_sizes(setting, [])))


def every_d(setting: Setting) -> str:
    free = [key[0] for key in setting.sizes if key[0] in setting.axes]
    if not (setting.has_arrays and len(setting.dimensions) > 1):
        return ""
    if not free:
        return _("for every d")
    return _("for every {sizes}").format(sizes=pgettext("symbols", " and ").join(["d", *free]))


def both(scope: str, condition: str) -> str:
    """A verdict's scope, narrowed. Either may be empty."""
    if not (scope and condition):
        return scope or condition
    return _("{scope} {condition}").format(scope=scope, condition=condition)


def for_small_sizes(setting: Setting) -> str:
    """The scope of a proof that wrote out the entries."""
    return _for_sizes(setting, [f"{key[0]} = {_listed(SMALL_SIZES)}" for key in setting.sizes])


def _for_sizes(setting: Setting, others: list[str]) -> str:
    sizes = [f"d = {_listed(setting.dimensions)}", *others] if setting.dimensions else others
    if setting.is_plain or not sizes:
        return ""
    return _("for {sizes}").format(sizes=pgettext("symbols", " and ").join(sizes))


def _listed(sizes: Sequence[int]) -> str:
    return ", ".join(map(str, sizes))
