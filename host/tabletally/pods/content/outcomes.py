"""What a command has done, and what one would do in words that cannot be taken for that."""

from tabletally.engine.menus.choices import Choice
from tabletally.engine.results import DamageResult, RollResult
from tabletally.engine.ruleset import Ruleset
from tabletally.engine.views import Reply, SeatView, StateView
from tabletally.pods.active_seat import ActiveSeat
from tabletally.pods.content import fight_notes
from tabletally.pods.content.throw_screens import verdict
from tabletally.pods.screens.canvas import signed
from tabletally.util.wording import counted


def done(reply: Reply) -> str:
    """Dice that were just seen are left out, since so many words would hide the pool."""
    match reply.result:
        case RollResult(complications=0) as roll:
            return verdict(roll)
        case RollResult() as roll:
            return f"{verdict(roll)}, {counted(roll.complications, 'complication')}"
        case DamageResult() as damage:
            return f"{damage.total} damage, {counted(damage.effects, 'Effect')}"
    return reply.summary


def preview(active: ActiveSeat, choice: Choice, command: str) -> str:
    """Empty if the command would move no number that the pods show."""
    reply, rules, now = active.preview(command), active.table.rules, active.table.view
    if reply.error:
        return reply.error.brief
    effects = [*_pools(active, now, reply.state), *_tracks(rules, now, reply.state)]
    if not effects:
        return ""
    would = f"OK would {' and '.join(effects)}"
    return f"Not bought yet. {would}" if choice.section and len(effects) == 1 else would


def _pools(active: ActiveSeat, before: StateView, after: StateView) -> list[str]:
    rules, effects = active.table.rules, []
    if gained := _funds(after, active.player) - _funds(before, active.player):
        effects.append(f"{'gain' if gained > 0 else 'spend'} {abs(gained)} {rules.momentum.name}")
    if added := after.threat - before.threat:
        effects.append(f"{'add' if added > 0 else 'take'} {abs(added)} {rules.threat.name}")
    return effects


def _funds(view: StateView, player: int | None) -> int:
    return sum(seat.momentum + seat.bonus + seat.overflow for seat in view.seats if seat.id == player)


def _tracks(rules: Ruleset, before: StateView, after: StateView) -> list[str]:
    earlier: dict[int, SeatView] = {seat.id: seat for seat in fight_notes.cast(before)}
    return [
        f"put {rules.track(key).name} at {signed(level)}"
        for seat in fight_notes.cast(after)
        for key, level in seat.tracks.items()
        if seat.id in earlier and earlier[seat.id].tracks.get(key, level) != level
    ]
