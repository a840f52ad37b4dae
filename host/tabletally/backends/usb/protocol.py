"""The host's end of the pods' messages, which firmware/README.md describes."""

import re
from base64 import b64encode
from typing import NamedTuple

from tabletally.backends import checksummed_lines
from tabletally.backends.display_pages import changed_spans

VERSION = 1
OFFLINE_AFTER = 1.5  # seconds for which a pod stays online after the table has confirmed its picture
STOP = checksummed_lines.encode("stop")

_SPAN_COST = 16  # a pod takes as long to begin a span as to take in this many bytes
_DISPLAY_FAULT = 0b10000

_NUMBER = "([0-9]{1,15})"
_HELLO = re.compile(rf"tt1 pod ([0-9a-f]{{8}}) {_NUMBER} ([0-9a-f]{{1,32}}) (\S+) (\S+)(?: .*)?")
_REPORT = re.compile(rf"tt1 keys ([0-9a-f]{{8}}){f' {_NUMBER}' * 5} (\S+)")
_EDGE = re.compile(rf"([0-9a-f])@{_NUMBER}")


class Hello(NamedTuple):
    boot: str
    version: int
    id: str
    board: str
    firmware: str


class Report(NamedTuple):
    """Keys are bits, with Gain in the lowest. Times are the pod's microseconds."""

    boot: str
    heard: int  # the number of the last `show` that reached the pod
    confirmed: int  # and of the last that left it with the right picture
    faults: int
    until: int  # there is no other edge up to this time
    first: int  # the number of the first edge
    edges: list[tuple[int, int]]  # the keys that were then down, and when

    @property
    def ignored_keys(self) -> int:
        """Those that have been down, or chattering, ever since the pod was offline."""
        return self.faults & ~_DISPLAY_FAULT

    @property
    def display_works(self) -> bool:
        return not self.faults & _DISPLAY_FAULT


def decode(line: bytes) -> Hello | Report | None:
    body = checksummed_lines.decode(line) or ""
    if report := _REPORT.fullmatch(body):
        heard, confirmed, faults, until, first = map(int, report.groups()[1:6])
        edges = [(int(down, 16), int(at)) for down, at in _EDGE.findall(report[7])]
        return Report(report[1], heard, confirmed, faults, until, first, edges)
    hello = _HELLO.fullmatch(body)
    return Hello(hello[1], int(hello[2]), hello[3], hello[4], hello[5]) if hello else None


def welcome(boot: str, glitch: float, release: float) -> bytes:
    """The pod reports a press and a release as soon as they have lasted this long."""
    return checksummed_lines.encode(f"table {boot} {round(glitch * 1e6)} {round(release * 1e6)}")


def show(boot: str, number: int, base: int, frame: bytes = b"") -> bytes:
    return with_length(
        checksummed_lines.encode(f"show {boot} {number} {base} {b64encode(frame).decode()}".rstrip())
    )


def with_length(line: bytes) -> bytes:
    """Lets the pod take in most of a long line at one go. `AA` is 32 bytes, `BB` is 64, and so on."""
    return bytes([ord("@") + len(line) // 32]) * 2 + line if len(line) >= 64 else line


def bye(boot: str, picture: int) -> bytes:
    return checksummed_lines.encode(f"bye {boot} {picture}")


def frame_bytes(brightness: int, old: list[bytes] | None, new: list[bytes]) -> bytes:
    spans = [
        bytes([number, start, end - start]) + page[start:end]
        for number, page in enumerate(new)
        for start, end in changed_spans(old[number] if old else None, page, _SPAN_COST)
    ]
    return b"".join([bytes([brightness]), *spans])
