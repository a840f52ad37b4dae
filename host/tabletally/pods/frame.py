"""What one display is asked to show."""

from msgspec import Struct
from PIL import Image

WIDTH = 128
HEIGHT = 64


class Frame(Struct, frozen=True):
    image: Image.Image  # mode "1", WIDTH × HEIGHT
    contrast: int = 255  # 0 to 255
    lit: bool = True  # False switches the panel off
