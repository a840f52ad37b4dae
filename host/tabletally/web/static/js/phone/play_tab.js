// The first tab: the pools, large, above the keys.

import { html } from "../common/html.js";
import { button } from "../widgets/controls.js";
import { lastRoll } from "../widgets/dice.js";
import { feed } from "../widgets/feed.js";
import { extraTags, seatPool, sharedPool, shownTracks, threatPool, trackPool, trackTags } from "../widgets/pools.js";
import { ownTraitTags, sceneTags, statusTags } from "../widgets/scene.js";
import { crewCards } from "./crew.js";
import { canHit, dueHit, openHit } from "./hit.js";
import { chosenTrack, keys } from "./keys.js";
import { choose, inGroups, leaves, menu, usesSheets } from "./menu.js";
import { progressTracks } from "./progress_tracks.js";
import { ask, ownSeat, session } from "./store.js";
import { throwPanels } from "./throw_panels.js";
import { trackSteppers } from "./tracks.js";

export function playTab() {
  const { table, game } = session.latest;
  const { state } = table;
  const seat = ownSeat();
  // With sheets there is more below the pools, and the result of a roll must not be under it all.
  const latest = html`<div class="latest">${feed(table.feed.slice(0, 1), "")}</div>`;
  const halted = state.paused ? "The table is paused." : !state.playing && "The story has ended.";
  return html`
    <div class="overview" tabindex="0">
      ${throwPanels({ anyones: true })}
      ${halted && (menu(inGroups("story")) || html`<p class="card">${halted}</p>`)}
      ${game.pools ? pools(seat) : seat && trackPools(seat)}
      ${usesSheets() && latest}
      ${dueHit()}
      ${extrasRow()}
      ${ownSteps(seat)}
      ${progressTracks()}
      ${game.pools ? seat && ownTracks(seat) : menu(inGroups("weaving"))}
      ${crewCards()}
      ${sceneRow({ progress: [], npcs: state.npcs.filter(({ crew }) => !crew || halted) })}
      ${seats(seat)}
      ${!state.throw && table.dice?.stray && html`<div class="card">${lastRoll(table)}</div>`}
      ${!usesSheets() && latest}
    </div>
    ${keys()}`;
}

/** The bonus and overflow that are still to be spent. */
export function extrasRow() {
  const tags = ownSeat() ? extraTags(ownSeat()) : [];
  const done = inGroups("task").find(({ action }) => action === "done");
  return tags.length > 0 && html`<div class="row wrap extras">${tags}${done && button(done.label, () => choose(done))}</div>`;
}

export function pools(seat) {
  const { table: { state }, game } = session.latest;
  const threat = threatPool(state, game, { chips: true });
  const momentum = seat ? seatPool(seat, game, { chips: true }) : state.shared && sharedPool(state, game, { chips: true });
  return html`<div class="pools">${seat ? [momentum, threat] : [threat, momentum]}</div>`;
}

function trackPools(seat) {
  const track = (key) => html`
    <div class="track" aria-current=${key === chosenTrack()}>
      ${trackPool(key, seat, session.latest.game, { chips: true })}
    </div>`;
  return html`<div class="pools">${Object.keys(seat.tracks).map(track)}</div>`;
}

/** A player also moves the tracks of the crew's ship. */
function ownTracks(seat) {
  const { ship } = session.latest.table.state;
  const steps = inGroups("tracks").flatMap(({ choices }) => choices);
  return [trackSteppers(seat, steps), ship && trackSteppers(ship, steps, `${ship.name}: `)];
}

/** The seat's Traits, complications that wait to be bought off, and in a conflict the steps of a turn. */
function ownSteps(seat) {
  const { game, table: { state } } = session.latest;
  const buyOff = seat?.complications > 0 && inGroups("spend").find(({ item }) => game.complicationItems.includes(item));
  const inUse = (state.conflict && usesSheets()) || state.progress.length > 0;
  const isStep = ({ action }) => (action === "turn" ? state.conflict : ["damage", "reroll-damage"].includes(action));
  const steps = inUse ? leaves(inGroups("task", "dice")).filter(isStep) : [];
  const tags = seat ? [...ownTraitTags(seat, state), ...statusTags({ ...seat, call: undefined })] : [];
  const buttons = steps.map((choice) => button(choice.label, () => choose(choice)));
  if ((state.conflict || state.progress.length > 0) && canHit() && !dueHit()) buttons.push(button("Hit", () => openHit()));
  return [
    tags.length > 0 && html`
      <div class="row wrap extras">${tags}${buyOff && button(`Buy one off: ${buyOff.price}`, () => choose(buyOff))}</div>`,
    buttons.length > 0 && html`<div class="actions in-conflict">${buttons}</div>`,
  ];
}

/** `instead` replaces parts of the state, to leave out what the tab shows elsewhere. */
export function sceneRow(instead = {}) {
  const tags = sceneTags({ ...session.latest.table.state, ...instead }, session.latest.game);
  return tags.length > 0 && html`<div class="row wrap scene" role="group" aria-label="In this scene">${tags}</div>`;
}

/** The GM can tap a seat to play for it. */
export function seatTile(seat) {
  const { table: { state }, game, you } = session.latest;
  const isGm = you.login === "gm";
  return html`
    <${isGm ? "button" : "div"} class="seat" data-meaning=${seat.seat} onClick=${isGm && (() => ask("act", { login: `seat${seat.seat}` }))}>
      ${isGm && html`<span class="unseen">Play for </span>`}
      <span>${seat.name}</span>
      ${game.pools && !state.shared && html`<b>${seat.momentum}</b>`}
      <span class="row wrap">${extraTags(seat)}${trackTags(seat, game)}${ownTraitTags(seat, state)}${statusTags(seat)}</span>
    <//>`;
}

/** Everyone else. */
function seats(own) {
  const { table: { state }, game } = session.latest;
  const seat = (other) => html`<li key=${other.id}>${seatTile(other)}</li>`;
  const longest = Math.max(0, ...state.seats.map((each) => Math.max(each.name.length, (shownTracks(each, game).length || statusTags(each).length || ownTraitTags(each, state).length) && 12)));
  return html`
    <ul class="seats" aria-label="Players" style=${{ "--letters": longest }}>
      ${state.seats.filter((other) => other !== own).map(seat)}
    </ul>`;
}
