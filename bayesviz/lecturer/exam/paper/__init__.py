"""An exam on paper, typeset by Typst, which needs no TeX and no network.

    a variant ─→ wording.py ─→ prose.py, maths.py ─┐
              ├→ answers.py ───────────────────────┼→ pages.py ─→ .typ ─→ pdf.py ─→ .pdf
              └→ figures.py ───────────────────────┘             layout.typ

`write.py` does this for one version at a time.
"""
