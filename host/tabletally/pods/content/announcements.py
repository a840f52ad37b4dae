"""What everyone is told for a few seconds: damage that was rolled, a hit, or a progress track that moved."""

from typing import NamedTuple

from tabletally.engine.results import DamageResult, HitResult
from tabletally.engine.ruleset import Ruleset
from tabletally.engine.views import StateView
from tabletally.pods.screens.canvas import signed
from tabletally.pods.screens.cards import Sign
from tabletally.pods.screens.overlays import Banner
from tabletally.table.events import Event
from tabletally.util.wording import counted


class Announcement(NamedTuple):
    row: Banner  # for the pods
    sign: Sign | None  # for the table's display, unless that already shows the news
    progress: int | None = None  # the id of the track that moved


def of_event(rules: Ruleset, view: StateView, event: Event) -> Announcement | None:
    """Made only from what is public. `rules` and `view` may be later than the event, and lack its track."""
    if isinstance(result := event.result, DamageResult):
        total, effects = f"{result.total} damage", counted(result.effects, "Effect")
        row = Banner(f"{total}, {effects}" if result.effects else total)
        return Announcement(row, Sign(total, f"{effects}. Rolled by {event.name}"))
    moved = {change.player for change in event.changes if change.counter == "progress"}
    if track := next((track for track in view.progress if track.id in moved), None):
        return Announcement(Banner(f"{track.value}/{track.size} {track.name}"), None, track.id)
    if not isinstance(result, HitResult):
        return None
    for change in event.changes:
        if change.counter == result.track:
            if (harmed := rules.every_track.get(change.counter)) is None:
                return None
            moves = change.after - change.before
            harm = f"{harmed.name} {'+' if moves > 0 else ''}{signed(moves)}"
            return Announcement(Banner(f"{harm}: {change.name}"), Sign(harm, event.summary))
    word = "Out of the fight" if result.full and result.track != "progress" else "No harm"
    return Announcement(Banner(word), Sign(word, event.summary))
