"""Where pictures come from: a USB webcam through OpenCV, or a Pi's own camera through rpicam-vid."""

from __future__ import annotations

import socket
import subprocess
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from tabletally.backends.camera.pictures import Picture
from tabletally.util.errors import UserError

WIDTH, HEIGHT = 1280, 960  # a webcam takes the nearest size that it has. A Pi pads no row of this width
RATE = 15
SILENT_SECONDS = 10.0  # as long as OpenCV waits for a webcam


class CameraLost(UserError):
    pass


class Frame(NamedTuple):
    time: float
    decode: Callable[[], Picture | None]  # most frames of a quiet tray are never decoded


class Device(Protocol):
    drawn: bool

    def frames(self) -> Generator[Frame, None, None]:
        """Opens the camera, and holds it until the generator is closed. Ends only with `CameraLost`."""


def device_named(name: str) -> Device:
    return PiCamera() if name == "pi" else Webcam(name)


class Webcam:
    drawn = False

    def __init__(self, name: str) -> None:
        self._name = name

    def frames(self) -> Generator[Frame, None, None]:
        name = self._name
        driver = cv2.CAP_ANY if Path(name).is_file() else cv2.CAP_V4L2
        capture = cv2.VideoCapture(int(name)) if name.isdecimal() else cv2.VideoCapture(name, driver)

        def decode() -> Picture | None:
            whole, picture = capture.retrieve()
            return picture if whole else None

        try:
            if not capture.isOpened():
                raise CameraLost(f"The camera ({name}) is unplugged, or another program is using it.")
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # USB 2 is too slow for raw
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
            capture.set(cv2.CAP_PROP_FPS, RATE)
            while capture.grab():
                yield Frame(time.monotonic(), decode)
            raise CameraLost(f"The camera ({name}) has stopped sending pictures. Check its cable.")
        finally:
            capture.release()


class PiCamera:
    """OpenCV cannot open these, since they need libcamera."""

    drawn = False

    def frames(self) -> Generator[Frame, None, None]:
        size = WIDTH * HEIGHT * 3 // 2
        # With a loose ribbon, rpicam-vid tries again for ever. A socket can time out, which a pipe cannot.
        ours, theirs = socket.socketpair()
        ours.settimeout(SILENT_SECONDS)
        with ours, ours.makefile("rb") as video, _start_rpicam_vid(theirs) as program:
            try:
                with suppress(TimeoutError):
                    while len(data := video.read(size)) == size:
                        planes = np.frombuffer(data, np.uint8).reshape(-1, WIDTH)
                        yield Frame(time.monotonic(), partial(cv2.cvtColor, planes, cv2.COLOR_YUV2BGR_I420))
                raise CameraLost("The Pi's camera sends no pictures. Switch off, and check its ribbon.")
            finally:
                program.kill()


def _start_rpicam_vid(output: socket.socket) -> subprocess.Popen[bytes]:
    command = f"rpicam-vid --timeout 0 --nopreview --codec yuv420 --flush --width {WIDTH} --height {HEIGHT}"
    try:
        with output:
            return subprocess.Popen(
                [*command.split(), "--framerate", str(RATE), "--output", "-"],
                stdin=subprocess.DEVNULL,
                stdout=output.fileno(),
                stderr=subprocess.DEVNULL,
            )
    except OSError:
        raise CameraLost("The Pi's camera needs rpicam-vid: sudo apt install rpicam-apps-lite") from None
