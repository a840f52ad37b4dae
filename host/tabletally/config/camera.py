"""The `[camera]` section."""

import re
from importlib.util import find_spec
from pathlib import PurePath
from typing import Annotated

from msgspec import Meta

from tabletally.util.errors import UserError
from tabletally.util.tomlfile import Section

USUAL_VIEW_DEGREES = 60.0
DRAWN = "drawn"


class CameraConfig(Section, frozen=True):
    device: int | str | None = None
    view_degrees: Annotated[float, Meta(ge=10, le=120)] = USUAL_VIEW_DEGREES

    def __post_init__(self) -> None:
        name = self.name
        if name is not None and not (
            re.fullmatch(f"pi|{DRAWN}|[0-9]{{1,2}}", name) or PurePath(name).is_absolute()
        ):
            raise ValueError(
                f"the camera {name!r} must be a webcam's number (0), its path (/dev/video0), or pi"
            )

    @property
    def name(self) -> str | None:
        return None if self.device is None else str(self.device)


def require_camera_extra() -> None:
    if not find_spec("cv2"):
        raise UserError(
            "The camera needs OpenCV. Install tabletally again, as tabletally[camera]. On a Pi, put the "
            "camera in /etc/tabletally/table.toml and run scripts/install-pi."
        )
