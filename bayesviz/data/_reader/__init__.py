"""The one reader of tables: for data, for class lists, and for sheets of marks.

    file ──→ text ──→ separator ──→ header ──→ cells ──→ features and classes
           source.py  separator.py  layout.py  grid.py   labelled.py

The first rows show how the table is laid out, and pandas parses the rest. Where two readings are
plausible, we ask. No row is dropped and no class is merged to make a guess fit.
"""
