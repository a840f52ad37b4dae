// @ts-check
// A throw's dice, the keypad that enters them, and what this page may do about the throw.

/** @import { Choice, Face, Roll, Throw } from "../common/messages.js" */
import { classes, html } from "../common/html.js";
import { button } from "../widgets/controls.js";
import { face, isAwaited, throwStatus, unscoredNote } from "../widgets/dice.js";
import { facePad } from "./face_pad.js";
import { latest } from "./latest.js";
import { choose } from "./menu.js";
import { untilShown } from "./shown.js";
import { isSending, play, update } from "./store.js";

const BUTTONS = ["confirm", "bank", "assist", "ship-assist", "dismiss", "discard"];

/** The dice whose faces have been tapped, and are not shown yet. @type {Set<string>} */
const onTheirWay = new Set();

/** The dice that have been tapped, to be corrected or rerolled. */
let marked = { name: "", places: /** @type {number[]} */ ([]) };

const nameOf = (/** @type {Throw} */ { player, armed_at }) => `${latest().game.uid} ${player} ${armed_at}`;

/** @param {Throw} thrown */
const markedIn = (thrown) => (marked.name === nameOf(thrown) ? marked.places.filter((place) => place <= thrown.faces.length) : []);

/**
 * @param {Throw} thrown
 * @param {number[]} places
 */
function mark(thrown, places) {
  marked = { name: nameOf(thrown), places: places.sort((a, b) => a - b) };
  update();
}

/** Whether the next dice that fall should be this page's. @param {Roll} roll */
export function isOwnTurn({ throw: thrown, own_dice: own = [], actions }) {
  if (!thrown || !own.length || !actions.face) return false;
  return !latest().table.readsDice || (isAwaited(thrown, latest().table) && own[0] === thrown.next_die);
}

/**
 * Fills the first marked place, or else the first of this page's own that an earlier tap is not about to fill.
 * @param {Roll} roll
 * @param {Throw} thrown
 * @param {number} value
 */
async function enter(roll, thrown, value) {
  const { throws } = latest().table.state;
  const faces = throws.find(({ player }) => player === thrown.player)?.faces ?? [];
  const keyOf = (/** @type {number} */ place) => `${nameOf(thrown)} ${place}`;
  const isFree = (/** @type {number} */ place) => faces[place - 1]?.value === null && !onTheirWay.has(keyOf(place));
  const [place = roll.own_dice?.find(isFree), ...others] = markedIn(thrown);
  if (place === undefined) return;
  onTheirWay.add(keyOf(place));
  mark(thrown, others);
  await untilShown(play(roll.actions.face, { die: String(place), face: value }));
  onTheirWay.delete(keyOf(place));
}

/**
 * @param {Roll} roll
 * @param {Throw} thrown
 */
function instruction(roll, thrown) {
  const [[first], own, { table }] = [markedIn(thrown), roll.own_dice ?? [], latest()];
  if (first) return `Tap the face that die ${first} shows now`;
  if (!isOwnTurn(roll)) return throwStatus(thrown, table);
  if (table.readsDice) return own.length > 1 ? `Throw ${own.length} dice, or tap their faces` : "Throw a die, or tap its face";
  return `Tap the ${own.length > 1 ? "faces" : "face"} that you rolled`;
}

/**
 * @param {Roll} roll
 * @param {Throw} thrown
 */
export function throwControls(roll, thrown) {
  const { actions, own_dice: own = [] } = roll;
  const places = markedIn(thrown);
  const mayEnter = actions.face?.fields?.find(({ key }) => key === "die")?.options?.map(([place]) => Number(place)) ?? [];
  const die = (/** @type {Face} */ shown, /** @type {number} */ index) => {
    const [place, isMarked] = [index + 1, places.includes(index + 1)];
    const onClick = () => mark(thrown, isMarked ? places.filter((each) => each !== place) : [...places, place]);
    return face(shown, latest().table.state, mayEnter.includes(place) ? { onClick, "aria-pressed": isMarked, "data-meaning": place } : {});
  };
  const types = actions.face && (places.length > 0 || own.length > 0);
  // A further die can push the keypad down, and a new one scrolls itself into view.
  const pad = html`<div key="pad ${thrown.faces.length}">${facePad(20, (/** @type {number} */ value) => void enter(roll, thrown, value))}</div>`;
  const hasLanded = mayEnter.some((place) => thrown.faces[place - 1]?.value != null);
  return html`
    <div class="landing" key="landing">
      <div class="faces">${thrown.faces.map(die)}</div>
      <p role="status"><b>${instruction(roll, thrown)}</b></p>
    </div>
    ${unscoredNote(latest().table)}
    ${places.length > 0 && html`<div class="actions marked" key="marked">${forMarkedDice(roll, thrown)}</div>`}
    ${types && pad}
    ${!places.length && html`<div class="actions" key="actions">${buttons(roll, thrown)}</div>`}
    ${!types && hasLanded && html`<p class="note" key="how">To ${actions.reroll ? "reroll or correct" : "correct"} a die, tap it.</p>`}`;
}

/**
 * @param {Roll} roll
 * @param {Throw} thrown
 */
function forMarkedDice({ actions: { reroll, "buy-reroll": paid } }, thrown) {
  const landed = markedIn(thrown).filter((place) => thrown.faces[place - 1].value !== null);
  const again = (/** @type {Choice} */ choice) => () => {
    mark(thrown, []);
    return play(choice, { dice: landed.join(",") });
  };
  return [
    reroll && landed.length > 0 && button(landed.length > 1 ? `Reroll these ${landed.length} dice` : "Reroll this die", again(reroll)),
    paid && !paid.unavailable && landed.length > 0 && button(`Reroll for ${paid.price}`, again(paid)),
    button("Cancel", () => mark(thrown, [])),
  ];
}

/**
 * @param {Roll} roll
 * @param {Throw} thrown
 */
function buttons({ actions }, thrown) {
  const main = actions.confirm ?? actions.bank;
  const action = (/** @type {Choice} */ choice) => html`
    <button key=${choice.action} class=${classes("button", choice === main && "main")} disabled=${Boolean(choice.unavailable)}
      aria-busy=${isSending(choice.label)} onClick=${() => choose(choice)}>
      <span>${choice.label}${choice.unavailable && html`<small>${choice.unavailable}</small>`}</span>
    </button>`;
  return BUTTONS.filter((name) => name !== "bank" || thrown.stage === "ready").flatMap((name) => actions[name] ?? []).map(action);
}
