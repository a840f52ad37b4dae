"""The host's end of what our towers and USB pods share: checksummed lines (see firmware/README.md)."""

import re
from binascii import crc32

START = b"<tt"

_MESSAGE = re.compile(rb"<(tt[ -;=?-~]+) ([0-9a-f]{8})>")


def encode(words: str) -> bytes:
    body = f"tt1 {words}".encode()
    return b"<%s %08x>\n" % (body, crc32(body))


IDENTIFY = encode("identify")


def acknowledgement(report: str) -> bytes:
    """A report is named by its device's boot id and its number, with a space between them."""
    return encode(f"ack {report}")


def decode(line: bytes) -> str | None:
    """The body of the line's last message, or None if it is damaged.

    What stands before that message is the remains of one whose end was lost.
    """
    message = _MESSAGE.match(line, max(line.rfind(START), 0))
    return message[1].decode() if message and crc32(message[1]) == int(message[2], 16) else None
