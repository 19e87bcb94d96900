"""Quizzes for Moodle and Canvas, with a pool of variants for each question.

```
Variant ─→ answers.py: boxes, one option, or several ─→ pool.py ─┬→ moodle.py, cloze.py
           (tolerance.py, options.py)                            └→ canvas.py, qti.py
```

`text.py` writes the HTML for both. Neither platform is sent a question that it would mark
otherwise than we do: that one becomes multiple choice, or is refused.
"""

from .canvas import write_canvas
from .moodle import write_moodle

__all__ = ["write_canvas", "write_moodle"]
