"""The bundled data sets, and the reader for your own files.

`DATASETS` maps the name of each bundled set to its credit and licence.

>>> DATASETS["letter"]
'Letter recognition. David J. Slate; UCI Machine Learning Repository. CC BY 4.0.'
"""

from .datasets import DATASETS, load_dataset
from .own_file import read_table

__all__ = ["DATASETS", "load_dataset", "read_table"]
