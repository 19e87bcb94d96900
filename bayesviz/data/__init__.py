"""The bundled data sets, and the reader for your own files."""

from .datasets import DATASETS, load_dataset
from .table import read_table

__all__ = ["DATASETS", "load_dataset", "read_table"]
