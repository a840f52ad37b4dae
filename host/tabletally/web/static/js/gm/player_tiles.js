// @ts-check
// The players on the GM's Play tab. A tile's name plays for that player, and its die aims a call at them.

/** @import { Seat } from "../common/messages.js" */
import { classes, html } from "../common/html.js";
import { latest } from "../phone/latest.js";
import { seatTile } from "../phone/play_tab.js";
import { icon } from "../widgets/icons.js";
import { aimAt, aimedSeat } from "./call_bar.js";
import { offered } from "./offers.js";

export function playerTiles() {
  const { seats } = latest().table.state;
  const calls = Boolean(offered("call"));
  const hint = calls ? "Tap a name to play for them, or a die to call them alone." : "Tap a name to play for them.";
  const tile = (/** @type {Seat} */ seat) => html`
    <li key=${seat.id} class=${classes("tile", seat.call !== undefined && "to-roll")}>${calls && aimButton(seat)}${playButton(seat)}</li>`;
  return seats.length > 0 && html`
    <section class="players" key="players" aria-label="Players">
      <p class="note">${hint}</p>
      <ul>${seats.map(tile)}</ul>
    </section>`;
}

/** @param {Seat} seat */
function aimButton(seat) {
  const called = seat.call !== undefined;
  return html`
    <button class="button square aim" aria-pressed=${seat === aimedSeat()} data-meaning=${seat.id} onClick=${() => aimAt(seat)}
      aria-label="Only ${seat.name}${called ? `, who has still to roll at Difficulty ${seat.call}` : ""}">
      ${icon("die")}${called && html`<b>${seat.call}</b>`}
    </button>`;
}

/** @param {Seat} seat */
function playButton(seat) {
  const { game } = latest();
  // A tile has room for the tracks that the sheet limits, and for those that have moved.
  const matters = (/** @type {[string, number]} */ [key, level]) => seat.maxima?.[key] || level !== game.tracks[key]?.start || !game.pools;
  const tracks = Object.fromEntries(Object.entries(seat.tracks).filter(matters));
  return seatTile({ ...seat, tracks, call: undefined });
}
