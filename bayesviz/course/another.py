"""`another_like`: in Jupyter, a button that sets an exercise again with other numbers."""

from typing import Any

import ipywidgets as widgets

from ..language import _
from ..view.jupyter.live import LiveFigure
from ..view.jupyter.still_output import display_with_still, widget_bundle
from ..view.render.still import still_bundle
from ..view.scene import scenes_in
from .answer_cell import defines
from .checks import judged, source_of
from .compare import is_blank
from .feedback import Feedback
from .variants import Variant, another


def another_like(exercise: str) -> "Another":
    """A button that gives an exercise with other numbers, and a place to answer it.

    >>> practice = another_like("3.1")
    >>> practice.draw()
    >>> practice.variant.seed > 0
    True
    """
    name, source = source_of(exercise)
    if not defines(source, "variant"):
        words = _("Exercise {name} has no other numbers, at least in this copy of the lesson.")
        raise ValueError(words.format(name=name))
    return Another(name, source)


class Another(widgets.VBox):
    """It is only a button until that is pressed, so running a whole lesson stays quick."""

    def __init__(self, name: str, source: str) -> None:
        self._name, self._source = name, source
        self.variant: Variant | None = None
        self._button = _button(_("Another like this"), self.draw)
        super().__init__([self._button])
        self.add_class("bv-another")

    def draw(self) -> None:
        self.variant = another(self._name, self._source, unlike=self.variant)
        self.children = [_Question(self.variant), self._button]

    def _ipython_display_(self, **_options: Any) -> None:
        advice = _("For another exercise like this, choose {menu}.")
        display_with_still(widget_bundle(self) | {"text/plain": ""}, {}, advice=advice)


class _Question(widgets.VBox):
    """One variant. Its answer is dragged, typed, or if it is code, given in a cell."""

    def __init__(self, variant: Variant) -> None:
        self._variant, self._form = variant, variant.exercise.form()
        self._verdict, self._hints = widgets.Output(), 0
        self._answer = self._place_to_answer()
        words = _("**Exercise {name}, variant {seed}.**")
        heading = words.format(name=variant.name, seed=variant.seed)
        shown = [_shown({"text/markdown": f"{heading}\n\n{variant.question}"})]
        if not variant.handle and (drawing := variant.figure()):
            shown.append(_shown(*still_bundle([scene.panel() for scene in scenes_in(drawing)])))
        fold = "<details><summary>{}</summary>\n\n{}\n\n</details>"
        solution = _shown({"text/markdown": fold.format(_("Solution"), variant.solution)})
        super().__init__([_output(*shown), *self._controls(), self._verdict, _output(solution)])

    def _place_to_answer(self) -> Any:
        if self._variant.handle:
            return LiveFigure(self._variant.with_handle(), {"answer": self._variant.handle})
        wide = widgets.Layout(width="min(40em, 95%)")
        if self._form.kind == "working":
            return widgets.Textarea(placeholder=_("One step on each line"), rows=4, layout=wide)
        # Without continuous updates, the value arrives when Enter is pressed.
        field = widgets.Text(placeholder=self._prompt(), continuous_update=False, layout=wide)
        field.observe(lambda _change: self.check(), "value")
        return field

    def _prompt(self) -> str:
        """How an answer of its shape is written, such as [[…, …], […, …]]."""
        blank = ""
        for size in reversed(self._form.shape):
            blank = "[" + ", ".join([blank or "…"] * size) + "]"
        return blank or _("Your answer")

    def _controls(self) -> list[Any]:
        if self._form.kind == "code":
            call = f'bv.check("{self._variant.name}", answer, variant={self._variant.seed})'
            advice = _("Answer in a cell of your own, with `{call}`.").format(call=call)
            return [_output(_shown({"text/markdown": advice}))]
        buttons = [_button(_("Check"), self.check)]
        if self._form.steps:
            buttons.append(_button(_("Show a step"), self.show_a_step))
        return [self._answer, widgets.HBox(buttons)]

    def show_a_step(self) -> None:
        self._hints += 1
        self.check()

    def check(self) -> None:
        variant = self._variant
        answer = round(self._answer.values["answer"], 2) if variant.handle else self._answer.value
        if is_blank(answer) and not self._hints:
            feedback = Feedback(variant.name, "unattempted", _("Type your answer first."))
        else:
            feedback = judged(variant, answer, self._hints)
        reading = [{"text/latex": rf"$\displaystyle {feedback.latex}$"}] if feedback.latex else []
        bundles = [*reading, {"text/html": feedback._repr_html_()}]
        self._verdict.outputs = tuple(map(_shown, bundles))


def _button(label: str, action: Any) -> widgets.Button:
    button = widgets.Button(description=label, layout=widgets.Layout(width="max-content"))
    button.on_click(lambda _button: action())
    return button


def _shown(data: dict[str, Any], metadata: dict[str, Any] | None = None) -> dict[str, Any]:
    return {"output_type": "display_data", "data": data, "metadata": metadata or {}}


def _output(*shown: dict[str, Any]) -> widgets.Output:
    return widgets.Output(outputs=shown)
