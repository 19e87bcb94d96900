"""The web book: a static site whose figures and exercises run on Python in the reader's browser.

Start at `site.py`. Of these files, only `reader.py` and `shipping.py` go to the browser.
"""
