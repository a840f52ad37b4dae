"""What the GM does to the table rather than in the story: phones, saved games, slots, and the machine."""

from collections.abc import Callable
from functools import partial

from tabletally.engine.names import DEFAULT_SEATS, numbered_players
from tabletally.engine.ruleset import MAX_PLAYERS, Ruleset
from tabletally.pods.dialogs.lists import Entry, Menu
from tabletally.pods.dialogs.steps import Close, FullPicture, Number, Outcome, Reader, Speller, confirm
from tabletally.pods.menus.entries import submenu
from tabletally.pods.menus.rules import Differences, ask_figures
from tabletally.pods.screens.canvas import Screen
from tabletally.pods.screens.cards import Code, Sign
from tabletally.rulesets import unconfirmed_figures
from tabletally.storage.journal import Game
from tabletally.table.table import Table
from tabletally.util.errors import UserError


def pairing(table: Table) -> Entry:
    def picture() -> Screen:
        if table.access.locked:
            return Sign("Locked", "The GM has locked joining")
        return Code(table.access.join_url, "Join", "Scan with a phone's camera")

    return Entry(
        "Pair a phone",
        partial(FullPicture, picture),
        unavailable="Joining is locked" if table.access.locked else None,
    )


class TableMenu:
    def __init__(
        self, table: Table, self_test: Callable[[], None], shut_down: Callable[[], None] | None
    ) -> None:
        self._table, self._self_test, self._shut_down = table, self_test, shut_down
        self._read: set[str] = set()

    def entries(self) -> list[Entry]:
        table, locked = self._table, self._table.access.locked
        lock = partial(table.access.lock, not locked)
        entries = [
            pairing(table),
            Entry("New slot", partial(self._set_up, "New slot", self._new_slot), leads_on=True),
            submenu("Saved games", self._games),
            Entry(
                "Unlock joining" if locked else "Lock joining",
                partial(_attempt, lock, "Phones can join" if locked else "Joining is locked"),
            ),
            Entry("Health", self.read_health, str(len(table.health.problems) or "")),
            Entry("Self-test", partial(_attempt, self._self_test)),
        ]
        if self._shut_down:
            shut_down = partial(_attempt, self._shut_down)
            entries.append(
                Entry("Shut down", partial(confirm, "Shut down", "Switch the table off?", shut_down))
            )
        return entries

    def figures_wanted(self) -> list[Entry]:
        """For a game that was set up where nobody could be asked."""
        table = self._table
        keep = partial(self._change_rules, table.game, "Kept with this game")
        if not (unknown := unconfirmed_figures.unknown(table.rules)):
            return []
        label = unknown[0].label if unknown[0].houses else "Figures from your book"
        return [Entry(label, partial(ask_figures, table.rules, keep), leads_on=True)]

    def read_health(self) -> Outcome:
        """Those not yet read come first, and each counts as read only once it has been on the screen."""
        problems = sorted(self._problems(), key=lambda problem: problem in self._read)
        return Reader("Health", "\n".join(problems) or "All is well", self._read.add)

    def unread_problems(self) -> list[str]:
        """A problem that the GM has read stops nagging, until it has gone and come back."""
        problems = self._problems()
        self._read.intersection_update(problems)
        return [problem for problem in problems if problem not in self._read]

    def _problems(self) -> list[str]:
        return [" ".join(problem.split()) for problem in self._table.health.problems.values()]

    def _set_up(self, title: str, start: Callable[[int, Ruleset], Outcome]) -> Outcome:
        """Asks for a game and the number of players, offering the same again."""
        table = self._table
        titles = table.games.ruleset_titles()

        def finish(ruleset: str, players: int) -> Outcome:
            return ask_figures(table.games.rules_called(ruleset), partial(start, players))

        def ask_players(ruleset: str) -> Outcome:
            players, counts = len(table.view.seats) or DEFAULT_SEATS, range(1, MAX_PLAYERS + 1)
            return Number(
                title, "Players", players, counts, lambda _: titles[ruleset], partial(finish, ruleset)
            )

        games = [Entry(label, partial(ask_players, ruleset)) for ruleset, label in titles.items()]
        return Menu(title, lambda: games, start=titles[table.rules.name])

    def _new_slot(self, players: int, ruleset: Ruleset) -> Outcome:
        start = partial(_attempt, partial(self._table.games.new_slot, ruleset, players), "A new slot begins")
        return confirm("New slot", "Archive this game and shut its phones out?", start)

    def _new_game(self, players: int, ruleset: Ruleset) -> Outcome:
        create = partial(self._table.games.new, None, ruleset, numbered_players(players))
        return _attempt(create, "A new game begins")

    def _games(self, *, archived: bool = False) -> list[Entry]:
        games = self._table.games.all()[::-1]
        entries = [self._game(game) for game in games if game.archived == archived]
        if not archived:
            entries.append(
                Entry("New game", partial(self._set_up, "New game", self._new_game), leads_on=True)
            )
            if any(game.archived for game in games):
                entries.append(submenu("Archive", partial(self._games, archived=True)))
        return entries

    def _game(self, game: Game) -> Entry:
        table, in_play = self._table, game.id == self._table.game.id

        def rename(name: str) -> Outcome:
            return _attempt(partial(table.games.rename, game.id, name), f"Now called {name}")

        actions = [Entry("Rename", partial(Speller, "Name", game.name, rename))]
        if not in_play:
            actions.insert(
                0, Entry("Play", partial(_attempt, partial(table.games.switch, game.id), game.name))
            )
        if not in_play and not game.archived:
            actions.append(
                Entry("Archive", partial(_attempt, partial(table.games.archive, game.id), "Archived"))
            )
        if rules := table.games.corrections().get(game.id):
            actions.append(Entry("Corrected rules", partial(self._review, game, rules), leads_on=True))
        menu = partial(Menu, game.name, lambda: actions)
        return Entry(game.name, menu, "playing" if in_play else "", leads_on=not in_play)

    def _review(self, game: Game, rules: Ruleset) -> Outcome:
        try:
            lines = self._table.games.preview_rules(game.id, rules)
        except UserError as error:
            return Reader("Not yet", str(error))
        return Differences(
            lines, partial(ask_figures, rules, partial(self._change_rules, game, "Rules corrected"))
        )

    def _change_rules(self, game: Game, notice: str, rules: Ruleset) -> Outcome:
        return _attempt(partial(self._table.games.change_rules, game.id, rules), notice)


def _attempt(action: Callable[[], None], notice: str = "") -> Outcome:
    try:
        action()
    except (UserError, OSError) as error:
        return Reader("That failed", str(error))
    return Close(notice)
