"""The single writer. Every command, from any device, is decided, saved and only then shown, in that order.

All of it runs on the one asyncio loop. Nothing here waits for a display, a phone or a broker.
"""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tabletally.devices.access import Access
from tabletally.devices.pairing import Pairing
from tabletally.engine import views
from tabletally.engine.decide import decide, is_question
from tabletally.engine.entry import Entry, apply, revert
from tabletally.engine.game_menus import GameMenus
from tabletally.engine.gm_view import GmView, secrets, with_pools_of, with_secrets
from tabletally.engine.language.commands import Command, Correction, Landing
from tabletally.engine.language.parser import parse
from tabletally.engine.logins import GM_LOGIN, VIEWER
from tabletally.engine.menus.choices import Choice
from tabletally.engine.names import find_actor, reference
from tabletally.engine.pool_moves import only_pools_moved
from tabletally.engine.refusal import Refusal
from tabletally.engine.results import Lookup
from tabletally.engine.roll_views import RollView
from tabletally.engine.rolls import throws
from tabletally.engine.ruleset import Key, Ruleset
from tabletally.engine.state import Face, Kind, Source, State, actor_at
from tabletally.engine.views import Reply, StateView
from tabletally.storage.command_ids import CommandId, Receipt, receipt_for, reply_again
from tabletally.storage.journal import Game, Journal, Row
from tabletally.storage.records import encode_row
from tabletally.table.events import Dice, Event, Refresh, Update, event_of, gm_event_of
from tabletally.table.games import Games
from tabletally.table.health import Health
from tabletally.table.requests import Requests
from tabletally.table.undo_age import UndoAge
from tabletally.table.undo_requests import UndoRequests
from tabletally.util.errors import UserError

_ENTRIES_AT_HAND = 200
_FAULT = "The table met a fault of its own. Look at the pools to see whether that counted."

log = logging.getLogger(__name__)


class Undoable(NamedTuple):
    summary: str
    stale: bool
    seq: int


class _Outcome(NamedTuple):
    """What a command would do to the present state."""

    entry: Entry
    state: State
    reply: Reply


class _Ready(NamedTuple):
    """An accepted command, with only its saving left to do."""

    text: str
    outcome: _Outcome
    row: Row
    record: bytes
    event: Event


class Table:
    game: Game
    rules: Ruleset
    state: State
    view: StateView  # for anyone

    def __init__(self, folder: Path, journal: Journal, clock: Callable[[], float]) -> None:
        self.folder, self.checkpoints = folder, journal.checkpoints
        self.pod_logins: set[str] = set()
        self.dice_sources: set[str] = set()  # those that are there now; with none, faces are typed
        self._journal, self._undo_age = journal, UndoAge(clock)
        self._entries: dict[int, Entry] = {}  # each page shows its player's latest
        self._gm_saw: tuple[State, GmView] | None = None
        self._latest: tuple[Row, Event] | None = None
        self._watchers: list[Callable[[Update], None]] = []
        self._expected: tuple[str, _Ready] | None = None  # with the login that may submit it
        self.access = Access(folder, self._refresh)
        self.health = Health(self._refresh)
        self.requests = Requests(self._refresh)
        self.games = Games(journal, self._take_up_game, self.access.revoke)
        self.pairing = Pairing(
            self.access,
            lambda: (self.game.uid, self.state),
            self.requests,
            lambda login: login in self.pod_logins,
            clock,
        )
        as_gm = partial(self.submit, GM_LOGIN, device="request")
        self._undo_requests = UndoRequests(self.requests, as_gm, self._tell)
        self._take_up_game()

    # Playing

    def submit(self, login: str, text: str, *, device: str, command_id: CommandId | None = None) -> Reply:
        """Never raises. An accepted command is on the disk, and the watchers are told, before it returns."""
        try:
            if command_id and (receipt := self._journal.receipt(command_id)):
                reply = reply_again(receipt, text, self.view)
            else:
                reply = self._play(login, text, None, device, command_id)
        except UserError as error:
            reply = self._unsaved(error)
        except Exception:
            log.exception("The table failed over a command from %s.", login)
            reply = views.refused(Refusal("fault", _FAULT, "Fault: check pools"), self.view)
        return replace(reply, id=command_id.id) if command_id else reply

    def expect(self, login: str, text: str, *, device: str) -> None:
        """Works out a command that may be submitted in a moment, so that only saving it is then left."""
        with suppress(Refusal, UserError):
            if not is_question((outcome := self._work_out(login, text)).entry):
                self._expected = login, self._ready(outcome, text, device)

    def settle(self, command_id: CommandId) -> Reply:
        """What came of a command whose reply was lost. If it never arrived, it no longer can."""
        try:
            if receipt := self._journal.receipt(command_id):
                reply = reply_again(receipt, receipt.command, self.view)
            else:
                reply = views.refused(Refusal("not-received", "That never reached the table."), self.view)
                self._journal.keep_receipt(receipt_for(command_id, "", reply))
        except UserError as error:
            reply = self._unsaved(error)
        return replace(reply, id=command_id.id)

    def land(
        self,
        faces: Sequence[int],
        source: Source = "read",
        roll_id: str | None = None,
        *,
        kind: Kind = "d20",
        player: int | None = None,
        device: str = "tower",
        guesses: tuple[int, ...] = (),
    ) -> bool:
        """Dice from a source, which may know whose they are. False if they could not be saved."""
        command_id = CommandId(device, roll_id) if roll_id else None
        text, scored = " ".join(["land", *map(str, faces)]), False
        dice = Dice(tuple(faces), source, False, kind, guesses, device)
        try:
            if command_id and self._journal.receipt(command_id):
                return True
            if faces and (owner := throws.waiting_for(self.rules, self.state, kind, player)):
                landing = Landing("land", dice.as_faces(), player)
                if scored := self._play(reference(owner.id), text, landing, device, command_id).ok:
                    dice = replace(dice, surplus=len(faces) - len(self._journal.entry(self.state.seq).faces))
            elif command_id:
                self._journal.keep_receipt(Receipt(command_id, text, "{}"))
        except UserError as error:
            self._unsaved(error)
            return False
        self._tell(replace(dice, armed=scored))
        return True

    def report_dice_source(self, source: str, present: bool) -> None:
        if present != (source in self.dice_sources):
            self.dice_sources ^= {source}
            self._refresh()

    def question_die(self, player: int, position: int, face: int, *, device: str) -> None:
        """Turns a die of that player's throw into a guess."""
        guess = Correction("face", None, (position,), Face(face, "guessed"))
        try:
            self._play(reference(player), f"face {position} {face}", guess, device, None)
        except UserError as error:
            self._unsaved(error)

    def watch(self, watcher: Callable[[Update], None]) -> Callable[[], None]:
        """Watchers are told in the order in which they came. Returns the way to stop."""
        self._watchers.append(watcher)
        return lambda: self._watchers.remove(watcher)

    # Looking

    @property
    def gm_view(self) -> GmView:
        """For the GM's own pod and page, and nothing else."""
        last, rules, state = self._gm_saw, self.rules, self.state
        if last is None or last[0] is not state:
            if last and only_pools_moved(last[0], state):
                view = with_pools_of(self.view, last[1])
            else:
                view = with_secrets(self.view, secrets(rules, state))
            last = self._gm_saw = state, view
        return last[1]

    def preview(self, login: str, text: str) -> Reply:
        """An outcome that turns on a secret is not told beforehand, or a player could find it by trial."""
        try:
            outcome = self._work_out(login, text)
        except Refusal as refusal:
            return views.refused(refusal, self.view)
        except UserError as error:
            return self._unsaved(error)
        if outcome.entry.secret and login != GM_LOGIN and not outcome.entry.undoes:
            return Reply(True, self.view)
        return outcome.reply

    def keys(self, login: str, track: str | None = None) -> dict[Key, Choice]:
        return self._menus.keys(is_gm=login == GM_LOGIN, track=track)

    def menu(self, login: str) -> tuple[Choice, ...]:
        actor = actor_at(self.state, login)
        return self._menus.menu(self.state, actor) if actor else ()

    def bench_menu(self, npc: int) -> list[Choice]:
        """For the GM alone. It is empty unless that NPC is on the bench."""
        return self._menus.bench_menu(self.state, npc)

    def rolls(self, login: str) -> tuple[RollView, ...]:
        if (actor := actor_at(self.state, login)) is None:
            return ()
        return self._menus.rolls(self.state, actor, (self.gm_view if actor.is_gm else self.view).throws)

    def entry(self, seq: int) -> Entry:
        return self._entries.get(seq) or self._remember(self._journal.entry(seq))

    def next_undo(self, login: str) -> Undoable | None:
        if (actor := actor_at(self.state, login)) is None or not actor.last_step:
            return None
        step = actor.last_step
        entry = self.entry(step)
        return Undoable(entry.gm_summary if actor.is_gm else entry.summary, step not in self._undo_age, step)

    def events(self, limit: int = 50, *, for_gm: bool = False) -> list[Event]:
        """The latest of this story, oldest first."""
        state, found, told = self.state, [], gm_event_of if for_gm else event_of
        if limit == 1 and self._latest:  # the pages ask this after every press
            row, event = self._latest
            return [told(self.rules, row, state) if for_gm else event]
        rows = self._journal.rows(
            self.game.id, after=state.board.story_began - 1, backwards=True, limit=limit
        )
        for row in rows:
            found.append(told(self._rules_history.at(row.entry.seq), row, state))
            state = revert(state, row.entry)
        return found[::-1]

    def story_began(self) -> float | None:
        """The time of the story's first command, since a game's opening has no time of its own."""
        board = self.state.board
        with suppress(UserError):  # a journal that cannot be read is reported by the next command
            first = list(self._journal.rows(self.game.id, after=board.story_began - 1, limit=1))
            return first[0].time if first and board.playing else None
        return None

    def _take_up_game(self) -> None:
        """Renaming or archiving a game leaves `seq` alone, and play goes on as it was."""
        game = self._journal.current()
        assert game
        if not hasattr(self, "state") or self.state.seq != self._journal.last_seq():
            self.rules, state = self._journal.rules(game.id), self._journal.latest(game.id)
            self._menus, self._gm_saw = GameMenus(self.rules, self.entry), None
            self._rules_history = self._journal.rules_history(game.id)
            self._move_to(state, views.view(self.rules, state))
            self.game = game
            self.requests.decline_all()
            self.pairing.follow_game(after_command=False)
        self.game = game
        self._refresh()

    def _remember(self, entry: Entry) -> Entry:
        if len(self._entries) >= _ENTRIES_AT_HAND:
            self._entries.clear()
        self._entries[entry.seq] = entry
        return entry

    def _move_to(self, state: State, view: StateView) -> None:
        self.state, self.view = state, view
        self._latest = self._expected = None

    # The path of one command

    def _play(
        self, login: str, text: str, command: Command | None, device: str, command_id: CommandId | None
    ) -> Reply:
        if command is None and self._expected:
            expected_from, ready = self._expected
            if (expected_from, ready.text, ready.row.device) == (login, text, device):
                return self._commit(ready, command_id)
        try:
            outcome = self._work_out(login, text, command)
        except Refusal as refusal:
            reply = views.refused(refusal, self.view)
            if refusal.code == "needs-gm" and login != GM_LOGIN:
                player = find_actor(self.state.actors, login)
                self._undo_requests.ask(player, self._journal.entry(player.last_step).gm_summary)
        else:
            if not is_question(outcome.entry):
                return self._commit(self._ready(outcome, text, device), command_id)
            reply = outcome.reply
        if command_id and not isinstance(reply.result, Lookup):
            self._journal.keep_receipt(receipt_for(command_id, text, reply))
        return reply

    def _work_out(self, login: str, text: str, command: Command | None = None) -> _Outcome:
        command = command or parse(text)
        if login == VIEWER:  # a player may be called that, and the engine finds actors by name too
            raise Refusal("not-allowed", "A viewer can only watch.")
        entry = decide(self.rules, self.state, self._journal.entry, login, command)
        state = self.state if is_question(entry) else apply(self.state, entry)
        view = views.after_a_press(self.rules, self.state, self.view, state) or views.view(self.rules, state)
        return _Outcome(entry, state, views.accepted(entry, view, to_gm=login == GM_LOGIN))

    def _ready(self, outcome: _Outcome, text: str, device: str) -> _Ready:
        row = Row(time.time(), device, text.strip(), outcome.entry)
        event = event_of(self.rules, row, outcome.state)
        return _Ready(text, outcome, row, encode_row(self.game.id, row), event)

    def _commit(self, ready: _Ready, command_id: CommandId | None) -> Reply:
        text, (entry, state, reply), row, record, event = ready
        receipt = receipt_for(command_id, text, reply) if command_id else None
        self._journal.append(self.game.id, record, state, receipt)
        self._move_to(state, reply.state)
        self._remember(entry)
        self._undo_age.add(entry.seq)
        self._latest = row, event
        self.pairing.follow_game(after_command=True)
        self._tell(event)
        self._undo_requests.withdraw_outdated(state)
        self.health.report("journal", None)
        return reply

    def _unsaved(self, error: UserError) -> Reply:
        self.health.report("journal", f"Nothing can be saved. {error}")
        message = f"That was not saved, so it did not count. {error}"
        return views.refused(Refusal("not-saved", message, "Not saved: check disk"), self.view)

    def _refresh(self) -> None:
        self._tell(Refresh())

    def _tell(self, update: Update) -> None:
        for watcher in tuple(self._watchers):
            try:
                watcher(update)
            except Exception:  # one broken mirror must not hide a saved command from the others
                log.exception("A watcher of the table failed")
