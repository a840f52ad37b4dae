"""One pod: where each gesture goes, and which screen is up."""

import math

from tabletally.engine.logins import GM_LOGIN
from tabletally.engine.ruleset import KEYS, Key
from tabletally.engine.views import FaceView
from tabletally.pods.active_seat import ActiveSeat
from tabletally.pods.content import home_screens
from tabletally.pods.content.dice_display import DiceDisplay
from tabletally.pods.dialogs.steps import Back, Close, Dialog, Outcome, Stay
from tabletally.pods.keys.guard import KeyGuard, Meaning
from tabletally.pods.keys.key_actions import UNDO, KeyActions
from tabletally.pods.keys.keypad import HOLD_KEY, Gesture, Keypad
from tabletally.pods.keys.throw_keys import ThrowKeys
from tabletally.pods.menus import dice, forms
from tabletally.pods.menus.table import TableMenu
from tabletally.pods.menus.top import open_menu
from tabletally.pods.screens.canvas import Screen
from tabletally.pods.screens.overlays import Banner, Hold, Notice, Overlaid

NOTICE = 2.5
NOTE_TURN = 2.5


class Pod:
    def __init__(self, active: ActiveSeat, keypad: Keypad, shown: DiceDisplay, table_menu: TableMenu) -> None:
        self.active, self.keypad = active, keypad
        self.notice, self._notice_until = "", math.inf
        self.testing = False  # the self-test has the keys
        self._table, self._dice, self._table_menu = active.table, shown, table_menu
        self._actions, self._throw_keys = KeyActions(active), ThrowKeys(active)
        self._dialogs: list[Dialog] = []
        self._about_the_throw = False  # those dialogs were opened by a throw's key
        self._own_dice = self._landed()
        self._game, self._player = (self._table.game.uid, self._table.rules), active.player
        self._knows_menu = False  # it has been opened since this player sat down
        self._pressed_at = -math.inf
        self._held: Meaning | None = None  # what `extra` meant as it went down; its tap or hold is to come
        self._held_too_soon = False
        self._guard = KeyGuard(self._meanings())

    def hear(self, key: Key, gesture: Gesture, at: float) -> None:
        self.advance(at)
        if gesture is Gesture.PRESS:
            self._actions.begin_press(key)
        if gesture is Gesture.PRESS and key == HOLD_KEY and self._can_hold():
            self._held, self._held_too_soon = self._meanings()[key], self._guard.ignores(key, at)
            self._pressed_at = at
        elif gesture is Gesture.PRESS:
            self._tap(key, at, too_soon=False)
        elif self._held:
            changed, self._held = self._held != self._meanings()[key], None
            if gesture is Gesture.HOLD and not changed:
                self._follow(self._hold(), at)
                self._guard.accept(self._meanings())
            else:
                self._tap(key, at, too_soon=changed or self._held_too_soon)

    def advance(self, now: float) -> None:
        """Catches up with the clock and with whatever others have done."""
        self._actions.advance(now)
        if self._notice_until <= now:
            self.say("", now)
        if self._closes_at <= now:
            self._dialogs.clear()
            self.say("Menu closed", now)
        self._follow_player(now)
        self._follow_dice(now)
        self._guard.compare(self._meanings(), now)

    def counts_at_once(self, key: Key) -> bool:
        """Only a plain chip is given before the contact has proved steady, as it can be taken back."""
        is_busy = self._dialogs or self._throw_keys.throw or self._table.view.paused or self.testing
        return not is_busy and self._actions.is_chip(key)

    def expect(self, key: Key) -> None:
        """The filter is waiting to see if this is a press. Work it out now, so only saving it is left."""
        if self.counts_at_once(key):
            self.active.expect(self.active.keys[key].command)

    def take_back(self, key: Key) -> bool:
        return self._actions.take_back(key)

    def report_chatter(self, key: Key, now: float) -> None:
        """Says what became of the press that a chattering key gave before it was found out."""
        contact = self.keypad.contacts[key]
        if contact.fault == "chattering" and contact.early_press:
            outcome = "was taken back" if contact.early_press == "taken back" else "still counts"
            self.say(f"{key.capitalize()} key chatters: a false press {outcome}", now)

    @property
    def deadline(self) -> float:
        return min(self._actions.deadline, self._notice_until, self._closes_at)

    def say(self, notice: str, now: float) -> None:
        """Longer words stay up for longer."""
        self.notice = notice
        self._notice_until = now + max(NOTICE, len(notice) / 12) if notice else math.inf

    def screen(self, now: float, turn: int, alert: str) -> Screen:
        """What does not fit at once is shown a page at each `turn`."""
        active, header = self.active, None
        if self._dialogs:
            note_turns = int((now - self._pressed_at) / NOTE_TURN)
            screen = self._dialogs[-1].screen(home_screens.funds(active), note_turns)
        elif self._throw_keys.throw:
            screen = self._throw_keys.screen(self._dice.strays, turn)
        else:
            screen = home_screens.home(active, turn, self._actions.running, teaches_menu=not self._knows_menu)
            header = None if self._actions.running else self._header(turn, alert)
        if words := self.notice or self._actions.question:
            header = Notice(words)
        filled = self.keypad.contacts[HOLD_KEY].filled if self._held else 0
        if not (header or filled):
            return screen
        owner = "" if active.picked is None else active.title
        return Overlaid(screen, header, Hold(filled) if filled else None, owner)

    def _meanings(self) -> dict[Key, Meaning]:
        if self.testing or self._table.view.paused:
            return dict.fromkeys(KEYS, Meaning("test" if self.testing else "wake"))
        if self._dialogs:
            return {key: self._dialogs[-1].meaning(key) for key in KEYS}
        if self._throw_keys.throw:
            meaning = self._throw_keys.meaning()
            undoing = Meaning(
                (meaning.action, self._throw_keys.step_to_undo, self._actions.question), meaning.target
            )
            return {**dict.fromkeys(KEYS, meaning), "undo": undoing}
        return self._actions.meanings()

    def _follow_player(self, now: float) -> None:
        """What was begun for another game, ruleset or player must not be finished for this one."""
        active, same_game = self.active, self._game == (self._table.game.uid, self._table.rules)
        if same_game and self._player == active.player and not active.has_lapsed:
            return
        self._dialogs.clear()
        self._actions.forget()
        if active.pod != GM_LOGIN:
            self._knows_menu = False
        active.act_for(None)
        if same_game and self._player is not None and not active.is_vacant:
            self.say(f"Keys now count for {active.name}", now)
        self._game, self._player = (self._table.game.uid, self._table.rules), active.player

    def _follow_dice(self, now: float) -> None:
        """What was begun for a throw is dropped when the throw ends, or when the player's own dice change."""
        before, self._own_dice = self._own_dice, self._landed()
        held = self._throw_keys.throw
        self._throw_keys.follow()
        if not self._dialogs or before == self._own_dice:
            return
        has_landed = any(faces and faces != before.get(key) for key, faces in self._own_dice.items())
        if has_landed and any(dialog.buys_a_die for dialog in self._dialogs):
            self._dialogs.clear()
            self.say("No die bought: the dice landed first", now)
        elif self._about_the_throw and held and before.get(held.player) != self._own_dice.get(held.player):
            self._dialogs.clear()

    def _landed(self) -> dict[int, tuple[FaceView, ...]]:
        """The leader's dice that are in, for each throw that these keys lead."""
        return {
            throw.player: tuple(face for face in throw.faces if face.value and not face.assist)
            for throw in self.active.led_throws
        }

    def _can_hold(self) -> bool:
        return not self._table.view.paused and (not self._dialogs or bool(self._dialogs[-1].on_hold()))

    def _tap(self, key: Key, at: float, *, too_soon: bool) -> None:
        if not (too_soon or self._guard.ignores(key, at)):
            self._follow(self._act(key, at), at)
            self._guard.compare(self._meanings(), at, pressed=key)
        elif self._guard.drop(key, at):
            self.say("Keys changed: tap again", at)

    def _act(self, key: Key, at: float) -> Outcome:
        if self._table.view.paused:
            error = self._table.submit(GM_LOGIN, "resume", device="pod").error
            return Stay(error.brief if error else "")
        if self._dialogs:
            return self._dialogs[-1].press(key)
        self._about_the_throw = bool(self._throw_keys.throw)
        if self._about_the_throw and key == "undo" and self._throw_keys.step_to_undo:
            return Stay(self._actions.tap(key, UNDO, at))
        choice = self.active.keys[key]
        if not (self._about_the_throw or choice.action in ("take-call", "face")):
            return Stay(self._actions.tap(key, choice, at))
        self._actions.forget()
        if self._about_the_throw:
            return self._throw_keys.tap(key)
        if choice.action == "face":
            return dice.tap_in(self.active, choice.player)
        return self._take_call()

    def _take_call(self) -> Outcome:
        form = forms.of_a_roll(self.active, self.active.player, "take-call")
        return form.begin() if form else Stay("Finish your throw first")

    def _hold(self) -> Outcome:
        if self._dialogs:
            action = self._dialogs[-1].on_hold()
            return action() if action else Stay()
        self._actions.forget()
        self._about_the_throw, self._knows_menu = False, True
        return open_menu(self.active, self._table_menu)

    def _follow(self, outcome: Outcome, at: float) -> None:
        self._pressed_at, self._player = at, self.active.player
        self.say(outcome.notice if isinstance(outcome, Stay | Close) else "", at)
        if isinstance(outcome, Dialog):
            self._dialogs.append(outcome)
        elif isinstance(outcome, Close):
            self._dialogs = [outcome.then] if outcome.then else []
        elif isinstance(outcome, Back):
            self._dialogs.pop()
        was_preparing = self._throw_keys.is_preparing
        self._throw_keys.follow()
        self._own_dice = self._landed()
        is_shown = self._throw_keys.is_preparing and (self._about_the_throw or not was_preparing)
        if is_shown and isinstance(outcome, Close) and not outcome.is_warning:
            self.say("", at)  # the terms on the screen say it, and a notice would cover them

    def _header(self, turn: int, alert: str) -> Screen | None:
        """What takes the name's place, the most fleeting first. Banners take turns, so none hides another."""
        pod = self.active.pod
        waiting = [(request.text, True) for request in self._table.requests.waiting(pod)]
        unread = self._table_menu.unread_problems() if pod == GM_LOGIN else []
        waiting += [(problem, True) for problem in unread]
        if pod == GM_LOGIN:
            waiting += [(entry.label, True) for entry in self._table_menu.figures_wanted()]
        if not unread:
            contacts = self.keypad.contacts.items()
            waiting += [(f"{key.capitalize()} key is {c.fault}", False) for key, c in contacts if c.fault]
        if alert:
            waiting.append((alert, False))
        if row := self._dice.row(self.active):
            return row
        if waiting:
            index = turn % len(waiting)
            return Banner(*waiting[index], place=f"{index + 1}/{len(waiting)}" if len(waiting) > 1 else "")
        return self._dice.waiting_row(self.active)

    @property
    def _closes_at(self) -> float:
        return self._pressed_at + max((dialog.timeout for dialog in self._dialogs), default=math.inf)
