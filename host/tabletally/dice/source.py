"""What every source of dice must do: say which faces landed, whether it is there, and what is wrong with it.

A source knows nothing of the game. `tests/dice/test_sources.py` holds each one to this contract.
"""

from contextlib import AbstractAsyncContextManager
from typing import Protocol

from msgspec import Struct

from tabletally.engine.logins import Login
from tabletally.engine.state import Kind, Source


class SeenDie(Protocol):
    """One die, from a source that goes on seeing it after it lands."""

    sure: bool  # if not, its face is a guess

    @property
    def lifted(self) -> bool:
        """Whether it has since been picked up."""

    def teach(self, face: int | None) -> None:
        """A player says that it showed this face. None takes that back."""


class Landed(Struct, frozen=True):
    faces: tuple[int, ...]  # none when dice have fallen and their faces are still to come
    source: Source = "read"
    id: str | None = None  # dice that are offered again under the same id count once, even after a restart
    kind: Kind = "d20"
    seen: tuple[SeenDie, ...] = ()  # one for each face, or none


class DiceListener(Protocol):
    """Call it on the event loop, and only while listening."""

    def land(self, landed: Landed) -> bool:
        """False if the dice could not be saved. A source that can should offer them again."""

    def knock(self, die: SeenDie, face: int) -> None:
        """A die that landed earlier has been knocked over, and now seems to show this face."""

    def report(self, present: bool, trouble: str | None) -> None:
        """A source starts absent and untroubled. `trouble` is a sentence for the GM that names the source."""


class DiceSource(Protocol):
    id: str  # names it in the log and the table's health, and stays the same from run to run
    seat: Login | None  # its dice are those of whoever sits there. With none, they are anybody's

    def listen(self, listener: DiceListener) -> AbstractAsyncContextManager[None]:
        """Reads dice until the block ends. A device that is missing or lost is reported and waited for."""
