"""Pictures. Imports run one way: `jupyter` → `figure`, `upload` → `render` → `scene`.

Jupyter asks a scene itself for its picture, but a scene knows of no renderer. It is given one here,
which Python passes through on the way to any scene.
"""

from .render.still import still_bundle
from .scene import Row

Row.renderer = still_bundle
