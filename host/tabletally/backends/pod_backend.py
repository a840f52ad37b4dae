"""What every kind of pod must do: report its keys, show frames, and say when it comes, goes or fails.

A backend knows nothing of the game, so it also serves when there is no table, as for the rescue screen.
Pods go by their names: "gm", "seat1" to "seat12", and "table". Times are those of `time.monotonic()`.
"""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct

from tabletally.pods.frame import Frame

Draw = Callable[[], Frame]


def _ignore(*_: object) -> None:
    pass


class PodEvents(Struct, frozen=True):
    """`edge` and `trouble` may come on any thread, and the others come on the event loop.

    A pod with its own clock may send its edges late. All its events then come on the loop, and `heard` says
    up to what time its edges are complete. The pod is told that they arrived only when `heard` returns.
    """

    # The pod, whether it has keys, and whether it has its own clock. It now needs a frame.
    attach: Callable[[str, bool, bool], None] = _ignore
    detach: Callable[[str], None] = _ignore
    edge: Callable[[str, str, bool, float], None] = _ignore  # pod, key, whether it is now down, and when
    heard: Callable[[str, float], None] = _ignore
    trouble: Callable[[str, str | None], None] = _ignore  # the part, and its problem or None once it is well
    player: Callable[[str], str] = lambda _pod: ""  # asks for the name of whoever has that pod's seat


class PodBackend(Protocol):
    def start(self, events: PodEvents) -> None:
        """Call it on a running event loop. After `close`, it may be called again."""

    def show(self, pod: str, draw: Draw, first: bool = False) -> None:
        """Never waits, and ignores a pod that is not attached. `first` goes ahead of the other pods.

        `draw` is called later, on any thread, unless a newer one arrives before its turn.
        """

    def close(self) -> None:
        """Draws what is still waiting, and leaves it on the displays. No events follow."""
