// What the big screen and the overlay have in common: they only watch, and both show every pool.

import { classes, draw, fit, html } from "../common/html.js";
import { keepAwake } from "../common/keep_awake.js";
import { openSession } from "../common/session.js";
import { notice, offline } from "../widgets/notices.js";
import { seatPool, sharedPool, threatPool, trackPool, trackTags } from "../widgets/pools.js";
import { isToRoll, ownTraitTags, statusTags } from "../widgets/scene.js";
import { nameAndTags } from "./cards.js";

/** Draws `view(latest)` whenever the table changes. Returns the way to draw it at other times. */
export function watchTable(page, view) {
  const session = openSession(page, redraw);
  let seen = false;

  function redraw() {
    const { table, game } = session.latest;
    if (game && table?.game === game.uid) {
      seen = true;
      draw(html`
        ${!session.online && offline()}
        <main class=${classes("stage", !session.online && "stale")} data-seq=${table.state.seq}>${view(session.latest)}</main>`);
    } else if (!game || !table) {
      // Once an overlay is on air, words for its owner do not belong on it.
      draw(!(seen && page === "overlay") && notice(session.denied ?? "Looking for the table…"));
    }
    keepAwake(page === "screen" && table);
  }

  redraw();
  return redraw;
}

/** `compact` leaves out the chips, and gives tracks in words. */
export function pools(state, game, { columns, compact }) {
  const own = game.pools && !state.shared;
  const tracksInWords = game.pools || compact || state.seats.length > 6;
  const seat = (seat) => {
    const extra = seat.bonus + seat.overflow;
    const tags = [...(tracksInWords ? trackTags(seat, game) : []), ...ownTraitTags(seat, state), ...statusTags(seat, state)];
    if (extra && !own) tags.unshift(html`<span class="tag gold">+${extra}</span>`);
    const name = nameAndTags(seat.name, tags);
    return html`
      <li class=${classes("card seat", isToRoll(seat, state) && "to-roll")} key=${seat.id}>
        ${own ? seatPool(seat, game, { name, chips: !compact && state.seats.length <= 6 }) : fit("label", name)}
        ${!tracksInWords && html`<div class="tracks">${Object.keys(seat.tracks).map((key) => trackPool(key, seat, game))}</div>`}
      </li>`;
  };
  const large = (tone, pool) => html`<div class="card large ${tone}">${pool(state, game, { chips: !compact })}</div>`;
  return html`
    <div class=${classes("pools", state.shared && "shared", !game.pools && "poolless", state.seats.length > 6 && "crowded")}
      style=${{ "--columns": columns || 1, "--rows": Math.ceil(state.seats.length / columns) || 1 }}>
      ${state.shared && large("momentum", sharedPool)}
      <ul class="seats" aria-label=${game.pools ? game.momentum : "Players"}>${state.seats.map(seat)}</ul>
      ${game.pools && large("threat", threatPool)}
    </div>`;
}
