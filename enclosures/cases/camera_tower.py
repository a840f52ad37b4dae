"""The tower whose dice a camera reads: the chute, with a light over its door and a boom over its tray."""

from enclosures.assembly import DOWN, Enclosure, Finish, Mount, Piece
from enclosures.cases.chute import Chute
from enclosures.dimensions import Dimensions
from enclosures.mounts.camera import Boom, bore, hood, post_screw, socket_width
from enclosures.shapes import frame, loft, rectangle, union


def tower_boom(dims: Dimensions) -> Boom:
    size = dims.tower
    reach = size.tray[1] / 2 + dims.case.floor + dims.printer.clearance - _post_offset(dims)
    seat = size.shaft[2] - dims.camera.socket
    return Boom(dims, "camera-tower", reach, dims.camera_tower.lens_height, size.tray, seat)


def _post_offset(dims: Dimensions) -> float:
    """From the front wall, which is also the back of the post's socket."""
    return dims.camera.post / 2 + dims.printer.clearance


def camera_tower(dims: Dimensions) -> Enclosure:
    chute, boom = Chute(dims), tower_boom(dims)
    at_post, screws = frame(y=chute.front - _post_offset(dims)), chute.screws()
    clamp = post_screw(dims, boom.seat + dims.camera.socket / 2, "front")
    light = hood(dims).placed(frame(y=chute.front, z=chute.door_height + 4))
    walls = chute.solid() - union(
        chute.ornament(
            frame(side * chute.half_width, (chute.front + chute.back) / 2, 82, tilt=90, spin=side * 90)
        )
        for side in (-1, 1)
    )
    shaft = (screws + light + (_socket(dims, boom.seat) + clamp).placed(at_post)).on(walls)
    above = (
        boom.post(clamp),
        *clamp.pieces,
        *boom.pieces("webcam"),
        boom.view("webcam", chute.bed.translate((0, -at_post[1, 3]))),
    )
    pieces = (
        chute.tray(),
        Piece("ramp", {Finish.TRIM: screws.on(chute.ramp())}, ((0, 30, 0),), file="camera-tower-ramp"),
        Piece("shaft", {Finish.IVORY: shaft}, ((0, 0, 45),), file="camera-tower-shaft", print_up=DOWN),
        *screws.pieces,
        *chute.feet(),
        *light.pieces,
        *(piece.placed(at_post) for piece in above),
    )
    return Enclosure("camera-tower", "Camera tower", pieces, seen_from=32, seen_above=16, cut_open=True)


def _socket(dims: Dimensions, seat: float) -> Mount:
    top, width = seat + dims.camera.socket, socket_width(dims)
    wall = rectangle(width, 1).translate((0, _post_offset(dims) + 0.5))
    plan = (rectangle(width, 1).translate((0, 0.5 - width / 2)) + wall).hull()
    return Mount(loft((wall, seat - 3 - width), (plan, seat - 3), (plan, top)), bore(dims, seat, top + 1))
