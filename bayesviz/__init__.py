"""Bayes classifiers that you can derive, draw and drag.

The public names are listed in `__init__.pyi`. Each loads on first use, so that a lesson pays only
for the libraries that it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
