"""The bundled data sets, and the reader for your own files."""

from .datasets import DATASETS, load_dataset

__all__ = ["DATASETS", "load_dataset"]
