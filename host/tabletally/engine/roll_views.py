"""Each roll as one login sees it: where it stands, its numbers, and what that login can do about it.

Pods and pages draw a roll from this alone. A view holds only what its login may see.
"""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from tabletally.engine.menus import roll_fields
from tabletally.engine.menus.choices import Action, Choice, Cost, Rating, RollAction
from tabletally.engine.menus.roll_fields import Goal as Goal
from tabletally.engine.menus.situation import Situation
from tabletally.engine.results import DamageResult
from tabletally.engine.rolls import (
    calls,
    damage,
    dice_count,
    difficulty,
    roll_terms,
    scoring,
    stages,
    tasks,
    throws,
)
from tabletally.engine.rolls.stages import Stage as Stage
from tabletally.engine.rules import sheets
from tabletally.engine.state import Actor, Pair
from tabletally.engine.throw_views import ThrowView

_OF_A_ROLL = frozenset(get_args(RollAction))
_WITHOUT_ROLLS = ("split", "corrections")  # these sub-menus change at every press
_Offered = dict[int, list[Choice]]  # by the id of whom they are about
_FOCUS_KINDS: dict[str, Literal["switch", "number", "always"]] = {
    "with-focus": "switch",
    "entered": "number",
    "always": "always",
}


class Actions(dict[Action, Choice]):
    """They are looked up by name, so their order means nothing."""


class RollView(Struct, frozen=True, omit_defaults=True):
    player: int
    name: str
    stage: Stage
    part: Literal["leads", "assists", "watches"]  # the GM leads for whoever has no seat
    throw: ThrowView | None
    actions: Mapping[Action, Choice]
    own_dice: tuple[int, ...]  # the empty places that this login throws, counting from 1

    # The rest is only for whoever leads.
    attributes: tuple[Rating, ...] = ()  # both are empty if the target is a number that is typed
    skills: tuple[Rating, ...] = ()
    focuses: tuple[str, ...] = ()
    focus_kind: Literal["switch", "number", "always"] | None = None
    last_pair: Pair | None = None
    goals: tuple[Goal, ...] = ()
    called_at: int = 0  # the seq of the call, which tells it from an earlier one
    dice: int = 0  # the leader's own
    can_use_determination: bool = False
    chance: float | None = None
    chance_with_die: float | None = None
    die_price: Cost | None = None
    die_offers: tuple[Choice, ...] = ()  # every spend that adds a die. The first is `buy-die`
    damage: DamageResult | None = None  # the last, which can be rerolled until the scene ends


def roll_views(at: Situation, menu: Iterable[Choice], seen: tuple[ThrowView, ...]) -> tuple[RollView, ...]:
    """The actor's own roll, then the other open throws, then the other characters that they roll for."""
    if not (at.rules.pools and at.board.playing):
        return ()
    bearing = tuple(
        [
            each
            for each in menu
            if each.action in _OF_A_ROLL or (each.choices and each.group not in _WITHOUT_ROLLS)
        ]
    )
    made_from = (at.setting, seen, dice_count.added(at.actor.task, None))
    return at.keep_versions(roll_views, made_from, bearing, lambda: _roll_views(at, bearing, seen))


def _roll_views(at: Situation, menu: Iterable[Choice], seen: Iterable[ThrowView]) -> tuple[RollView, ...]:
    offered, thrown = _by_player(at, menu), {throw.player: throw for throw in seen}
    views = []
    for key in {at.actor.id: None, **thrown, **offered}:
        actor, choices, throw = at.actors[key], offered.get(key, []), thrown.get(key)
        if actor.role == "crew" and not throw:  # its next roll would be this person's
            actor = replace(actor, played_by=at.actor.id)
        if actor is at.actor or throw or actor.role:
            call, raised = (
                calls.awaited_through(at.board, at.actors, actor),
                difficulty.raises(at.rules, at.board, at.actors, actor),
            )
            answered = roll_terms.call_to_answer(at.board, at.actors, actor)
            made_from = (actor, choices, throw, call, answered, raised, at.reactions)
            name = (roll_views, key, bool(at.throws))  # an NPC has one more action while a throw is open
            views.append(at.keep(name, made_from, partial(_view, at, actor, choices, throw)))
    return tuple(views)


def _by_player(at: Situation, choices: Iterable[Choice]) -> _Offered:
    found: _Offered = {}
    for choice in choices:
        if choice.choices:
            name = (_by_player, choice.group, choice.player, choice.choices[0].player, bool(at.throws))
            for key, inner in at.keep(name, choice, partial(_by_player, at, choice.choices)).items():
                found[key] = found[key] + inner if key in found else inner
        elif choice.action in _OF_A_ROLL:
            key = at.actor.id if choice.player is None else choice.player
            found[key] = [*found.get(key, ()), choice]
    return found


def _view(at: Situation, actor: Actor, choices: list[Choice], seen: ThrowView | None) -> RollView:
    sold = {choice.item: choice for choice in choices if choice.action == "buy-die"}
    in_order = sorted(at.rules.items, key=lambda key: at.rules.items[key].free_die)
    dice = [sold[key] for key in in_order if key in sold]
    actions = Actions({choice.action: choice for choice in (*choices, *dice[:1])})
    faces = enumerate(seen.faces if seen else (), 1)
    own = [(n, face) for n, face in faces if face.roller == at.actor.id]
    common = (actor.id, actor.name, stages.stage_of(at.rules, at.board, actor))
    empty = tuple(n for n, face in own if face.value is None)
    if "arm" not in actions and "damage" not in actions:
        return RollView(*common, "assists" if own else "watches", seen, actions, empty)

    rules, board, throw = at.rules, at.board, throws.open_throw(at.board, actor)
    call, (attributes, skills) = (
        calls.awaited_through(board, at.actors, actor),
        roll_fields.ratings(rules, actor),
    )
    held = throw.check if throw else None
    return RollView(
        *(*common, "leads", seen, actions, empty),
        attributes=attributes,
        skills=skills,
        focuses=actor.focuses,
        focus_kind=_FOCUS_KINDS[sheets.ratings_of(rules, actor).critical] if attributes else "number",
        last_pair=roll_fields.last_pair(actor),
        goals=roll_fields.goals(at.as_for(actor), held)[0],
        called_at=held.called_at if held else call.made_at if call else 0,
        dice=throws.own_dice(rules, actor, throw)
        if throw
        else rules.tasks.dice + sum(dice_count.added(actor.task, None)),
        can_use_determination=tasks.can_use_determination(rules, actor),
        chance=seen.chance if seen else None,
        chance_with_die=_chance_with_die(at, actor) if dice and seen and seen.chance is not None else None,
        die_price=dice[0].cost if dice else None,
        die_offers=tuple(dice),
        damage=damage.score(rules, actor.damage) if actor.damage else None,
    )


def _chance_with_die(at: Situation, actor: Actor) -> float | None:
    throw = throws.open_throw(at.board, actor)
    if throw is None or not dice_count.ladder(at.rules, actor.task, throw):
        return None
    check = roll_terms.as_it_stands(at.rules, at.board, at.actors, actor, throws.whole_check(throw))
    dice = throws.own_dice(at.rules, actor, throw) + 1
    return scoring.odds(at.rules.tasks, check, dice, check.difficulty or 0).passes
