"""Whether a running table's displays show what a given state should look like."""

import shutil
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from tabletally.storage.database import FILE_NAME
from tabletally.table.opening import open_table
from tests.support.pods import STANDARD, Room
from tests.support.waiting import wait_until

_BESIDE_THE_MOVING_MARK = (0, 0, 126, 64)


def drawn_from_journal(data, keypads=STANDARD):
    """The screens at rest, by pods that have seen nothing but a copy of the journal."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        with (
            closing(sqlite3.connect(data / FILE_NAME)) as live,
            closing(sqlite3.connect(folder / FILE_NAME)) as copy,
        ):
            live.backup(copy)
        shutil.copy(data / "access.json", folder)
        return frames(
            Room(lambda clock: stack.enter_context(open_table(folder, clock=clock)), keypads), keypads
        )


def frames(room, keypads=STANDARD):
    room.wait(10)
    return {name: room.pod(name).frame.image for name in (*keypads, "table")}


def wait_for_pixels(program, expected):
    def pixels(image):
        return image.convert("1").crop(_BESIDE_THE_MOVING_MARK).tobytes()

    for name, image in expected.items():
        wait_until(lambda: pixels(program.oled(name)) == pixels(image), f"the pixels of {name}")  # noqa: B023
