"""The shape of dimensions.toml, which says what each size means."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from tabletally.util.tomlfile import Section, convert, merge, read_toml

DEFAULTS = Path(__file__).with_name("dimensions.toml")

Length = Annotated[float, Meta(gt=0, le=1000)]
Offset = Annotated[float, Meta(ge=-1000, le=1000)]
Angle = Annotated[float, Meta(ge=0, le=60)]
Size2 = tuple[Length, Length]
Size3 = tuple[Length, Length, Length]
Place = tuple[Offset, Offset]
Labels = Annotated[tuple[Annotated[str, Meta(max_length=3)], ...], Meta(min_length=1, max_length=24)]


class Printer(Section, frozen=True):
    bed: Length
    clearance: Length
    thinnest_wall: Length
    longest_bridge: Length


class Case(Section, frozen=True):
    wall: Length
    face: Length
    floor: Length
    corner: Length
    bevel: Length
    engraving: Length
    foot: Size2


class Screw(Section, frozen=True):
    diameter: Length
    length: Length
    head: Length
    pilot: Length


class Screws(Section, frozen=True):
    case: Screw
    pi: Screw
    board: Screw


class Jack(Section, frozen=True):
    nose: Size3
    body: Size3
    opening: Size2
    panel: Length
    wires: Length
    swing: Length
    plug: Size3


class Display(Section, frozen=True):
    board: Size3
    glass: Size3
    lit: Size2
    lit_at: Place
    pins: Size3
    pins_at: Place
    corner: Length


class Window(Section, frozen=True):
    margin: Length
    view: Angle


class ArcadeButton(Section, frozen=True):
    barrel: Length
    hole: Length
    flange: Length
    depth: Length
    nut: Size2


class TactileSwitch(Section, frozen=True):
    body: Size3
    height: Length
    travel: Length
    cap: Length


class Wedge(Section, frozen=True):
    size: Size2
    front: Length
    tilt: Angle


class Pod(Section, frozen=True):
    wedge: Wedge
    display_at: Place
    keys_at: tuple[Place, Place, Place, Place]


class ThreatDisplay(Section, frozen=True):
    wedge: Wedge


class Stand(Section, frozen=True):
    board: Size3
    glass: Size3
    behind: Length
    ledge: Length
    tilt: Angle


class Port(Section, frozen=True):
    edge: Literal["front", "right"]
    at: Length
    size: Size3
    overhang: Offset
    plug: Size2
    ethernet: bool = False


class Component(Section, frozen=True):
    at: Place
    size: Size3


class Board(Section, frozen=True):
    size: Size3
    holes: Size2
    holes_at: Place
    below: Length
    above: Length
    ports: tuple[Port, ...] = ()
    parts: tuple[Component, ...] = ()


class Hub(Section, frozen=True):
    size: Size3
    jack_pitch: Length
    jacks: Labels
    annex_jacks: Labels
    open_ethernet: bool
    link: Size2
    board: Board


class Beam(Section, frozen=True):
    housing: Size3
    lens_below_top: Length
    aperture: Length
    count: Annotated[int, Meta(ge=1, le=8)]
    tube: Length


class Tower(Section, frozen=True):
    shaft: Size3
    throat: Length
    ramp_slope: Angle
    die: Length
    smallest_die: Length
    tray: Size3
    console: Wedge
    keypad: Size3
    ribbon: Size2
    led: Length
    beam: Beam
    pico: Board


class Camera(Section, frozen=True):
    view: Annotated[float, Meta(ge=10, le=120)]
    pixels: Annotated[int, Meta(gt=0)]
    webcam: Size3
    webcam_base: Length
    post: Length
    socket: Length
    strip: Size3
    pi: Board

    def __post_init__(self) -> None:
        if not self.pi.parts:
            raise ValueError("pi.parts must begin with the lens")


class CameraTower(Section, frozen=True):
    lens_height: Length


class CameraArm(Section, frozen=True):
    reach: Length
    lens_height: Length
    tray: Size3


class Dimensions(Section, frozen=True):
    printer: Printer
    case: Case
    screws: Screws
    jack: Jack
    displays: dict[Literal["096", "130", "242"], Display]
    window: Window
    arcade_button: ArcadeButton
    tactile_switch: TactileSwitch
    pods: dict[Literal["arcade", "tactile"], Pod]
    threat_display: ThreatDisplay
    stand: Stand
    hub: Hub
    pis: dict[Literal["pi4", "pi5", "zero2w"], Board]
    tower: Tower
    camera: Camera
    camera_tower: CameraTower
    camera_arm: CameraArm


def load(changes: Path = DEFAULTS) -> Dimensions:
    """The standard dimensions, with those in the file `changes` laid over them."""
    tables = merge(read_toml(DEFAULTS, Dimensions), read_toml(changes, Dimensions))
    return convert(tables, Dimensions, source=str(changes))
