"""Turn a lessons folder into notebooks and a web book. Our own course is one such folder.

contents.toml ─→ lessons ─→ notebooks.py: run in a kernel, try each exercise ─→ NAME.ipynb
 (contents.py)  (lesson.py) book/: run, find what a browser can run, Sphinx ──→ the site
"""
