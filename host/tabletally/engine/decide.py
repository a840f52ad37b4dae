"""Who may give which command when, and the rule that carries it out."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from tabletally.engine import delegation
from tabletally.engine.draft import Draft
from tabletally.engine.entry import Entry, History, no_history
from tabletally.engine.language.commands import (
    Casting,
    Command,
    Delegated,
    Named,
    NoteTrait,
    ShowSheet,
    Start,
)
from tabletally.engine.names import DEFAULT_SEATS, NobodyCalled, find_actor, numbered_players, with_name
from tabletally.engine.refusal import Refusal
from tabletally.engine.results import Lookup
from tabletally.engine.rolls import (
    assists,
    calls,
    damage,
    lost_dice,
    odds,
    task_stages,
    tasks,
    throw_commands,
)
from tabletally.engine.rules import (
    hits,
    lookups,
    npcs,
    people,
    pools,
    progress,
    purchases,
    refunds,
    sheets,
    stories,
    tracks,
    traits,
    weaving,
)
from tabletally.engine.ruleset import Evening, Ruleset
from tabletally.engine.state import GM, Actor, Board, State, payer_for
from tabletally.engine.undo.command import undo

Feature = Literal["", "pools", "weaving", "damage", "evenings"]
_LACKS = {
    "pools": "has no pools or Tasks",
    "weaving": "has no Weaving",
    "damage": "has no damage dice",
    "evenings": "resets nothing between evenings",
}


class Rule(NamedTuple):
    run: Callable[[Draft, Any], str]  # changes the draft, and returns the line for the log
    needs: Feature = ""
    who: Literal["anyone", "players", "characters", "gm"] = "anyone"
    when: Literal["playing", "unpaused", "always"] = "playing"


RULES = {
    "gain": Rule(pools.gain, "pools"),
    "spend": Rule(pools.spend, "pools"),
    "bonus": Rule(pools.bonus, "pools", "players"),
    "threat": Rule(pools.threat, "pools", "players"),
    "undo": Rule(undo, when="unpaused"),
    "done": Rule(task_stages.done, "pools"),
    "turn": Rule(task_stages.turn, "pools"),
    "buy": Rule(purchases.buy, "pools"),
    "roll": Rule(tasks.roll, "pools"),
    "react": Rule(tasks.roll, "pools"),
    "odds": Rule(odds.odds, "pools", when="always"),
    "arm": Rule(throw_commands.arm, "pools"),
    "assist": Rule(assists.assist, "pools"),
    "dismiss": Rule(assists.dismiss, "pools"),
    "land": Rule(throw_commands.land, "pools"),
    "face": Rule(throw_commands.face, "pools"),
    "reroll": Rule(throw_commands.reroll, "pools"),
    "bank": Rule(throw_commands.bank, "pools"),
    "discard": Rule(throw_commands.discard, "pools"),
    "track": Rule(tracks.track, who="characters"),
    "sheet": Rule(sheets.sheet, when="always"),
    "choices": Rule(lookups.choices, when="always"),
    "damage": Rule(damage.damage, "damage"),
    "weave": Rule(weaving.weave, "weaving"),
    "shape": Rule(weaving.shape, "weaving"),
    "resist": Rule(weaving.resist, "weaving"),
    "oppose": Rule(weaving.oppose, "weaving"),
    "call": Rule(calls.call, "pools", "gm"),
    "trait": Rule(traits.trait, who="gm"),
    "complication": Rule(traits.use_complication, "pools", "gm"),
    "hit": Rule(hits.hit),
    "progress": Rule(progress.move),
    "npc": Rule(npcs.npc, who="gm", when="always"),
    "ship": Rule(npcs.ship, who="gm", when="always"),
    "evening": Rule(stories.evening, "evenings", "gm"),
    "start": Rule(stories.start, who="gm", when="always"),
    "end": Rule(stories.end, who="gm"),
    "scene": Rule(stories.scene, who="gm"),
    "round": Rule(stories.new_round, who="gm"),
    "conflict": Rule(stories.conflict, who="gm"),
    "set": Rule(pools.correct, "pools", "gm"),
    "refund": Rule(refunds.refund, "pools", "gm"),
    "join": Rule(people.join, who="gm", when="always"),
    "leave": Rule(people.leave, who="gm", when="always"),
    "seat": Rule(people.reseat, who="gm", when="always"),
    "rename": Rule(people.rename, who="gm", when="always"),
    "pause": Rule(stories.pause, who="gm", when="always"),
    "resume": Rule(stories.pause, who="gm", when="always"),
}
# An evening is prepared between stories too.
_SHOW_SHEET = Rule(lookups.sheet, when="always")
_MANAGE_PROGRESS = Rule(progress.manage, who="gm", when="always")
_TRAIT_ON_A_CHARACTER = Rule(traits.trait, who="gm", when="always")


def decide(rules: Ruleset, state: State, history: History, who: str, command: Command) -> Entry:
    """What `command` would do, given by the actor with that name or login. Raises `Refusal`."""
    actor = giver = find_actor(state.actors, who)
    if isinstance(command, Delegated):
        actor, command = delegation.character_for(state, giver, command.name), command.command
    elif actor.role:  # as when the tower's dice land for it
        giver = player if (player := payer_for(state.actors, actor)).seat else state.actors[GM]
    rule = _rule_for(command)
    _admit(rules, state.board, giver, actor, command, rule)
    draft = Draft(rules, state, actor, history)
    delegation.begin(draft, giver, command.verb)
    try:
        summary = lost_dice.noted(draft, command.verb, rule.run(draft, command))
    except NobodyCalled as refusal:
        if giver.is_gm and (key := with_name(refusal.name, state.bench)) is not None:
            raise delegation.on_the_bench(state.bench[key]) from None
        raise
    return draft.entry(command.verb, summary + delegation.finish(draft, command.verb))


def _rule_for(command: Command) -> Rule:
    if isinstance(command, Casting) and command.verb == "progress":
        return _MANAGE_PROGRESS
    if isinstance(command, NoteTrait) and command.on:
        return _TRAIT_ON_A_CHARACTER
    if isinstance(command, ShowSheet):
        return _SHOW_SHEET
    return RULES[command.verb]


def is_question(entry: Entry) -> bool:
    """A question is answered, and neither applied nor saved."""
    return entry.verb == "odds" or isinstance((entry.secret or entry).result, Lookup)


def opening(rules: Ruleset, players: Sequence[str] | None, seq: int = 0) -> State:
    """A new game, with its players seated and its first story started."""
    gm = Actor(GM, "GM")
    draft = Draft(rules, State(seq - 1, Board(), {GM: gm}), gm, no_history)
    for name in numbered_players(DEFAULT_SEATS) if players is None else players:
        people.join(draft, Named("join", name))
    stories.start(draft, Start("start", None, None))
    return State(seq, draft.board, draft.actors)


def has(rules: Ruleset, feature: Feature) -> bool:
    match feature:
        case "pools":
            return rules.pools
        case "weaving":
            return rules.weaving.enabled
        case "damage":
            return bool(rules.damage.points)
        case "evenings":
            return rules.evening != Evening()
    return True


def _admit(rules: Ruleset, board: Board, giver: Actor, actor: Actor, command: Command, rule: Rule) -> None:
    if rule.who == "gm":
        _require_gm(actor, command)
    elif (rule.who == "players" and (actor.for_gm or actor.role == "ship")) or (
        rule.who == "characters" and actor.is_gm
    ):
        message = f"Only players use {command.verb}. To enter it for one: as NAME {command.verb} …"
        raise Refusal("not-allowed", message, "Players only")
    if actor.role and not isinstance(command, ShowSheet):
        delegation.require_able(rules, giver, actor, command.verb)
    if not has(rules, rule.needs):
        raise Refusal("not-in-game", f"{rules.title} {_LACKS[rule.needs]}.", "Not in this game")
    if board.paused and rule.when != "always":
        raise Refusal(
            "paused", "The table is paused. The GM can resume it, and so can any pod's key.", "Paused"
        )
    if not board.playing and rule.when == "playing":
        message = f"The {rules.story} has ended. Only the GM can start the next."
        raise Refusal("no-story", message, "Ended: GM starts anew")


def _require_gm(actor: Actor, command: Command) -> None:
    if not actor.is_gm:
        what = f"{command.verb} {command.action}" if isinstance(command, Casting) else command.verb
        raise Refusal("not-allowed", f"Only the GM can use {what}.", "GM only")
