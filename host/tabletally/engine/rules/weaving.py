"""Weaving, the magic of 7th Extinction: declare and roll, shape, resist the backlash."""

from msgspec.structs import replace

from tabletally.engine.draft import Draft
from tabletally.engine.language.commands import Numbers, Oppose, Resist, Weave
from tabletally.engine.names import find_actor
from tabletally.engine.refusal import Refusal
from tabletally.engine.results import OpposeResult, ResistResult, WeaveResult
from tabletally.engine.rules import tracks
from tabletally.engine.secrecy import has_secret_sheet
from tabletally.engine.state import Actor, Pattern

STRAIN = "strain"


def weave(draft: Draft, command: Weave) -> str:
    actor, settings = draft.actor, draft.rules.weaving
    psyche = actor.sheet.get("psyche") if command.psyche is None else command.psyche
    relic = actor.sheet.get("relic", 0) if command.relic is None else command.relic
    if actor.pattern:
        raise Refusal("not-now", f"{actor.name} must resist the last Pattern's backlash.", "Resist first")
    if psyche is None:
        raise Refusal("syntax", "Give psyche=, or store it once with: sheet psyche=4", "Psyche is not set")
    if command.power > psyche:
        raise Refusal("out-of-range", f"Power is at most the weaver's Psyche, {psyche}.", "Power over Psyche")
    target, total = settings.target + command.mod, command.roll + relic
    passed = total >= target
    criticals = (total - target) // settings.critical_step if passed else 0
    points = command.power + criticals if passed else 0
    actor.pattern = Pattern(command.power, relic, command.spontaneous, points)
    actor.woven = total if passed else None
    draft.result = result = WeaveResult(target, total, passed, criticals, points)
    outcome = f"{points} to shape" if passed else "it fails"
    opening = f"{actor.name} weaves at Power {command.power}:"
    whole = f"{opening} {total} against {target}, {outcome}"
    if not has_secret_sheet(actor):
        return whole
    draft.tell_gm(whole, result)  # the total, less a die that everyone saw, is the Relic
    draft.result = replace(result, total=None)
    return f"{opening} {outcome}"


def shape(draft: Draft, command: Numbers) -> str:
    pattern, assigned = _open_pattern(draft), sum(command.values.values())
    if assigned > pattern.points or not pattern.points:
        message = f"The Pattern has {pattern.points} points to shape, and that takes {assigned}."
        raise Refusal("not-enough", message, f"Only {pattern.points} to shape")
    draft.actor.pattern = replace(pattern, shape={key: n for key, n in command.values.items() if n})
    listed = ", ".join(f"{key} {points}" for key, points in command.values.items() if points)
    return f"{draft.actor.name} shapes {listed or 'nothing'}"


def resist(draft: Draft, command: Resist) -> str:
    rules, actor, pattern = draft.rules, draft.actor, _open_pattern(draft)
    half = (pattern.power + rules.weaving.round_up) // 2
    target = (pattern.power if pattern.spontaneous else half) - pattern.relic + command.mod
    passed = command.roll >= target
    backlash = pattern.power if not passed else half if rules.weaving.resisted_backlash == "half" else 0
    key = STRAIN if pattern.relic else tracks.WOUNDS
    if not actor.is_gm:
        marked = min(tracks.level(rules, actor, key) + backlash, tracks.ceiling(rules, actor, key))
        tracks.set_level(rules, actor, key, marked)
    actor.pattern = None
    result = ResistResult(target, passed, backlash, key)
    outcome = f"takes {backlash} {rules.tracks[key].name}" if backlash else "is unharmed"
    whole = f"{actor.name} resists with {command.roll} against {target}, and {outcome}"
    return _told(draft, actor, result, whole, f"{actor.name} resists, and {outcome}")


def oppose(draft: Draft, command: Oppose) -> str:
    """As in an opposed Task, a tie goes to the side that acts."""
    actor, weaver = draft.actor, find_actor(draft.actors, command.weaver)
    if weaver is actor and not actor.is_gm:
        raise Refusal("not-allowed", "Nobody opposes their own Pattern.")
    if weaver.woven is None:
        raise Refusal("not-now", f"{weaver.name} has woven no Pattern in this scene.", "No Pattern to oppose")
    total = command.roll + command.mod
    result = OpposeResult(weaver.woven, total, total > weaver.woven)
    outcome = "resists it" if result.resisted else "it takes hold"
    opening = f"{actor.name} opposes {weaver.name}'s Pattern with {total}"
    whole = f"{opening} against {weaver.woven}, and {outcome}"
    return _told(draft, weaver, result, whole, f"{opening}, and {outcome}")


def _told(draft: Draft, weaver: Actor, result: ResistResult | OpposeResult, whole: str, public: str) -> str:
    """Only the GM learns a target that comes from an NPC's Pattern."""
    if not has_secret_sheet(weaver):
        draft.result = result
        return whole
    draft.tell_gm(whole, result)
    draft.result = replace(result, target=None)
    return public


def _open_pattern(draft: Draft) -> Pattern:
    if draft.actor.pattern is None:
        raise Refusal("not-now", f"{draft.actor.name} has no Pattern open. Weave one first.", "Weave first")
    return draft.actor.pattern
