"""What only the GM does: run the story, correct it, and seat the players."""

from msgspec.structs import replace

from tabletally.engine.decide import has
from tabletally.engine.menus.choices import Choice, number, pick, submenu, text
from tabletally.engine.menus.situation import Situation, kept, why_not
from tabletally.engine.names import numbered_players, reference
from tabletally.engine.rules.pools import cap
from tabletally.engine.rules.stories import threat_for
from tabletally.engine.ruleset import MAX_PLAYERS, MAX_POOL
from tabletally.engine.state import Actor
from tabletally.engine.undo.command import require_undoable

_START_CONFLICT = Choice("Start conflict", "conflict start", action="conflict-start")
_END_CONFLICT = Choice("End conflict", "conflict end", action="conflict-end")


@kept(lambda at: (at.board.playing, at.board.conflict, len(at.players)))
def story(at: Situation) -> list[Choice]:
    rules, board, choices = at.rules, at.board, []
    if board.playing:
        choices.append(Choice("End the scene", "scene", confirm=True, action="scene"))
        if rules.pools:
            choices.append(_END_CONFLICT if board.conflict else _START_CONFLICT)
        if has(rules, "evenings"):
            choices.append(Choice("New evening", "evening", hint="Opens the evening's pools", confirm=True))
        choices.append(Choice("Pause", "pause"))
        choices.append(Choice(f"End {rules.story}", "end", hint="Discards every pool", confirm=True))
    return submenu("Scene and story", "story", choices + starts(at))


def starts(at: Situation) -> list[Choice]:
    rules, sure = at.rules, at.board.playing
    label, hint = f"New {rules.story}", "Discards every pool" if sure else ""
    plain = Choice(label, "start", hint=hint, confirm=sure, action="start", group="story")
    choices = [plain]
    if houses := tuple(
        (house, f"{house.capitalize()}: {threat_for(at, each)} {rules.threat.name}")
        for house, each in rules.threat.houses.items()
    ):
        fields = (pick("house", "House", houses),)
        choices.append(
            replace(plain, label=f"{label}, by House", command="start house={house}", fields=fields)
        )
    if rules.pools:
        label, fields = f"{label}, with {rules.threat.name}", (number("threat", rules.threat.name, 0, 0),)
        choices.append(replace(plain, label=label, command="start threat={threat}", fields=fields))
    return choices


def corrections(at: Situation) -> list[Choice]:
    rules, hint = at.rules, "A question with no answer"
    choices = [
        Choice(f"Refund {player.name}", f"refund {reference(player.id)}", hint=hint)
        for player in at.players
        if player.questions
    ]
    if rules.pools:
        lowest = -MAX_POOL if rules.allows_deficit else 0
        threat = number("n", rules.threat.name, at.board.threat, lowest, MAX_POOL)
        choices.append(
            Choice(f"Set {rules.threat.name}", "set threat {n}", fields=(threat,), action="set-threat")
        )
        for player in at.players[:1] if rules.momentum.shared else at.players:
            label = rules.momentum.name if rules.momentum.shared else player.name
            pool = number("n", rules.momentum.name, at.pool(player), 0, cap(rules, player) or MAX_POOL)
            choices.append(Choice(f"Set {label}", f"set {reference(player.id)} {{n}}", fields=(pool,)))
    choices += [_forced_undo(at, actor) for actor in (*at.players, at.actor) if actor.last_step]
    return submenu("Corrections", "corrections", choices)


def _forced_undo(at: Situation, owner: Actor) -> Choice:
    def make() -> Choice:
        entry, command = at.history(owner.last_step), f"undo {reference(owner.id)} step={owner.last_step}"
        why = why_not(lambda: require_undoable(at, owner, entry))
        return Choice(f"Undo for {owner.name}", command, "", entry.gm_summary, why, confirm=True)

    too_late = owner.is_gm and at.board.player_acted_at > owner.last_step  # for a new story or evening
    made_from = (owner.name, owner.last_step, owner.questions, too_late)
    return at.keep((_forced_undo, owner.id), made_from, make)


@kept(lambda at: at.names)
def players(at: Situation) -> list[Choice]:
    choices = []
    if len(at.players) < MAX_PLAYERS:
        choices.append(
            Choice("Add a player", 'join "{name}"', fields=(text("name", "Name", at.unused_name("Player")),))
        )
        if away := tuple((actor.name, actor.name) for actor in at.actors.values() if not actor.is_present):
            choices.append(Choice("Seat again", 'join "{name}"', fields=(pick("name", "Player", away),)))
    if at.players:
        who = pick("who", "Player", at.player_options)
        unnamed = (
            reference(player.id) for player in at.players if player.name in numbered_players(MAX_PLAYERS)
        )
        renamed = (pick("who", "Player", at.player_options, next(unnamed, None)), text("name", "New name"))
        choices += [
            Choice("Move a player", "seat {who} {n}", fields=(who, number("n", "Seat", 1, 1, MAX_PLAYERS))),
            Choice("Rename a player", 'rename {who} "{name}"', fields=renamed),
            Choice("Remove a player", "leave {who}", hint="Their pool waits for them", fields=(who,)),
        ]
    return submenu("Players", "players", choices)
