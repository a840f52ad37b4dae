"""Whom a pod plays for: whoever sits at it, or the player that the GM has picked."""

from tabletally.engine.language.on_behalf import on_behalf
from tabletally.engine.logins import GM_LOGIN, seat_of
from tabletally.engine.menus.choices import Choice
from tabletally.engine.roll_views import RollView
from tabletally.engine.ruleset import Key
from tabletally.engine.state import GM
from tabletally.engine.views import Reply, SeatView, StateView, ThrowView
from tabletally.table.table import Table

NEXT_SEAT = Choice("Seat")


class ActiveSeat:
    def __init__(self, table: Table, pod: str) -> None:
        self.table, self.pod = table, pod
        self.alone = False  # the table's only keys, which play every seat in turn
        self.act_for(None)

    def act_for(self, player: int | None) -> None:
        """By id, so that the keys stay with that player through a change of seat. None is the pod's own."""
        self.picked = player
        self._seats: tuple[SeatView, ...] = ()  # those among which `_seat` was found
        self._seat: SeatView | None = None
        self._pick_track(next(iter(self.table.rules.tracks), None))

    def step(self) -> str:
        """To the next track or, on a lone pod, from the last track to the next seat. Returns what to say."""
        rules = self.table.rules
        tracks = list(rules.tracks)
        following = tracks.index(self.track) + 1 if self.track else 0
        if self.alone and not (self.assigned["extra"].action == "next-track" and following < len(tracks)):
            players = [None, *(seat.id for seat in self.table.view.seats), None]
            self.act_for(players[players.index(self.picked) + 1])
        elif tracks:
            self._pick_track(track := tracks[following % len(tracks)])
            if rules.pools:  # the big digits show the pool, not the track
                return rules.tracks[track].name
        return ""

    def submit(self, text: str) -> Reply:
        return self.table.submit(*self._as_given(text), device="pod")

    def expect(self, text: str) -> None:
        self.table.expect(*self._as_given(text), device="pod")

    def preview(self, text: str) -> Reply:
        return self.table.preview(*self._as_given(text))

    @property
    def view(self) -> StateView:
        """With the GM's secrets only on the GM's own pod, and not while it plays for someone else."""
        return self.table.gm_view if self.pod == GM_LOGIN and self.picked is None else self.table.view

    @property
    def keys(self) -> dict[Key, Choice]:
        """A lone pod keeps `extra` for the seats, or a call to everyone would hold it at the first."""
        if self.alone:
            return {**self.assigned, "extra": NEXT_SEAT}
        if throw := self.assisted:
            return {**self.assigned, "extra": Choice("Face", action="face", player=throw.player)}
        if self.table.view.call and (seat := self.seat) and seat.call is not None:
            return {**self.assigned, "extra": Choice(f"Roll D{seat.call}", action="take-call")}
        return self.assigned

    @property
    def seat(self) -> SeatView | None:
        if (seats := self.table.view.seats) is not self._seats:
            number, self._seats = seat_of(self.pod), seats
            self._seat = next((seat for seat in seats if seat.id == self.picked or seat.seat == number), None)
        return self._seat

    @property
    def login(self) -> str:
        return seat.login if (seat := self.seat) else self.pod

    @property
    def player(self) -> int | None:
        """The id of whoever the keys count for. A free seat has none."""
        if seat := self.seat:
            return seat.id
        return GM if self.pod == GM_LOGIN else None

    @property
    def is_vacant(self) -> bool:
        return self.player is None

    @property
    def has_lapsed(self) -> bool:
        """The GM was acting for a player who has left, or whose story has ended."""
        return self.picked is not None and not (self.seat and self.table.view.playing)

    @property
    def name(self) -> str:
        if seat := self.seat:
            return seat.name
        return f"Seat {seat_of(self.pod)}" if self.is_vacant else "GM"

    @property
    def title(self) -> str:
        return self.name if self.picked is None else f"As {self.name}"

    @property
    def menu(self) -> tuple[Choice, ...]:
        return self.table.menu(self.login)

    def roll(self, player: int | None) -> RollView | None:
        """That character's. It needs the whole menu, so it is asked for by a key and never by a screen."""
        return next((roll for roll in self.table.rolls(self.login) if roll.player == player), None)

    @property
    def led_throws(self) -> list[ThrowView]:
        """The player's own, and those of the characters whom they play."""
        if not self.table.view.throws:
            return []
        return [throw for throw in self.view.throws if throw.faces[0].roller == self.player]

    @property
    def assisted(self) -> ThrowView | None:
        """Somebody else's throw that waits for this player to tap in a face."""
        if self.table.dice_sources:
            return None
        for throw in self.table.view.throws:
            own = [face for face in throw.faces if face.roller == self.player and face.value is None]
            if own and throw.faces[0].roller != self.player:
                return throw
        return None

    def _as_given(self, text: str) -> tuple[str, str]:
        """The log says when the GM played for someone, but not when the whole table shares one pod."""
        if self.picked is None or self.alone:
            return self.login, text
        return on_behalf(GM_LOGIN, self.picked, seat.seat if (seat := self.seat) else 0, text)

    def _pick_track(self, track: str | None) -> None:
        """The keys are worked out here, so that a press has only to look its command up."""
        self.track = track
        self.assigned = self.table.keys(self.login, track)
