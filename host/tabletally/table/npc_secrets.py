"""Keeps an NPC's ratings from the pages and from MQTT. The GM learns them from their own menu."""

from msgspec.structs import replace

from tabletally.engine.state import GM
from tabletally.engine.views import StateView, ThrowView
from tabletally.table.events import Event

_VERBS_WITH_RATINGS = {"sheet", "roll", "react", "arm", "assist", "weave"}


def npc_throws(state: StateView) -> list[ThrowView]:
    return [throw for throw in state.throws if any(npc.id == throw.player for npc in state.npcs)]


def without_npc_ratings(state: StateView) -> StateView:
    """A target, a focus, the odds and the most Stress are all worked out from ratings."""
    if not state.npcs:
        return state
    hidden = {throw.player: _without_ratings(throw) for throw in npc_throws(state)}
    return replace(
        state,
        npcs=tuple(replace(npc, maxima={}) for npc in state.npcs),
        throw=state.throw and hidden.get(state.throw.player, state.throw),
        throws=tuple(hidden.get(throw.player, throw) for throw in state.throws),
    )


def without_npc_command(event: Event) -> Event:
    """The GM plays an NPC with `as`, and the text of such a command can hold its ratings or its target."""
    if event.player == GM and event.verb in _VERBS_WITH_RATINGS and event.command.lower().split()[0] == "as":
        return replace(event, command=event.verb)
    return event


def _without_ratings(throw: ThrowView) -> ThrowView:
    terms = "Reacting" if throw.difficulty is None else f"Difficulty {throw.difficulty}"
    return replace(throw, target=0, focus=0, chance=None, terms=terms)
