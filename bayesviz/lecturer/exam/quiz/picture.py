"""A question's figure, as a file that travels with the quiz."""

import base64
import hashlib
import html
from dataclasses import dataclass

from ....course.variants import Variant


@dataclass(frozen=True)
class Picture:
    png: bytes
    alt: str
    width: int  # in CSS pixels

    @classmethod
    def of(cls, variant: Variant) -> "Picture | None":
        if (figure := variant.figure()) is None:
            return None
        from ....view.render.still import still_bundle  # most questions need no figure's code
        from ....view.scene import scenes_in

        data, details = still_bundle([scene.panel() for scene in scenes_in(figure)])
        png = base64.b64decode(data["image/png"])
        return cls(png, details["image/png"]["alt"], details["image/png"]["width"])

    @property
    def name(self) -> str:
        """Students can see it, so it tells nothing of the variant."""
        return f"figure-{hashlib.sha256(self.png).hexdigest()[:16]}.png"

    def html(self, folder: str) -> str:
        return (
            f'<p><img src="{folder}/{self.name}" alt="{html.escape(self.alt)}" '
            f'width="{self.width}" style="max-width: 100%; height: auto;"></p>'
        )
