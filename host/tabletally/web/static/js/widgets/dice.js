import { classes, fit, html } from "../common/html.js";
import { damageDie } from "./damage_dice.js";

const OUTLINES = { d20: "M12 .8l9.7 5.6v11.2L12 23.2l-9.7-5.6V6.4z", d6: "M3 3h18v18H3z" };

// The table scored these faces. This only names what it found, since colour alone would not do.
function marks({ value, successes, complication }) {
  if (value == null) return ["awaited"];
  const score = successes > 1 ? "critical" : successes === 1 && "success";
  return [score, complication && "complication"].filter(Boolean);
}

/** Nobody, if the leader throws the die, or its assistant has left. */
const assistantOf = (die, { seats, npcs, ship }) =>
  die.helper || [{ id: 0, name: "GM" }, ...seats, ...npcs, ship].find((each) => each && each.id === die.assistant)?.name;

const assistLabel = (name) =>
  name ? html`<small class="assistant"><span class="unseen">assist by </span>${fit("", name)}</small>` : html`<small>assist</small>`;

/** One die. With `onClick` it is a button. */
export const face = (die, state, properties = {}) => html`
  <${properties.onClick ? "button" : "span"} class=${classes("face", marks(die), die.source === "guessed" && "guessed")} ...${properties}>
    <span class="shape" key=${die.value}>
      <svg viewBox="0 0 24 24" aria-hidden="true"><path d=${OUTLINES[die.kind] ?? OUTLINES.d20} /></svg>
      <b>${die.value ?? "?"}${die.source === "guessed" && "?"}</b>
    </span>
    ${marks(die).filter((mark) => mark !== "awaited").map((mark) => html`<small class="mark">${mark}</small>`)}
    ${die.assist && assistLabel(assistantOf(die, state))}
    ${die.value != null && html`<small class="source">${die.source}</small>`}
  <//>`;

const lacksDice = (armed) => armed.faces.some(({ value }) => value == null);

/** Whether the next dice belong to this throw. Where nothing reads dice there is no queue. */
export const isAwaited = (armed, { state, readsDice }) => lacksDice(armed) && (!readsDice || armed.player === state.throw?.player);

function nextToThrow({ name, faces, next_die }, state) {
  const next = faces[next_die - 1];
  if (!next.assist) return name;
  const assistants = faces.filter(({ assist }) => assist);
  return assistantOf(next, state) ?? `${name}'s assistant${assistants.length > 1 ? ` ${assistants.indexOf(next) + 1}` : ""}`;
}

export function throwStatus(armed, table) {
  if (isAwaited(armed, table)) return `Waiting for ${nextToThrow(armed, table.state)} to roll`;
  return lacksDice(armed) ? `Not yet: ${table.state.throw?.name} throws first` : armed.summary;
}

/** Dice that fell while a throw was open, and that it had no place for. */
export const unscoredNote = ({ dice }) =>
  dice?.stray && dice.faces.length > 0 && html`<p class="note unscored" key="unscored">Not scored: ${dice.faces.map(({ value }) => value).join(", ")}</p>`;

/** The foremost throw, with the others in a line, or else the last dice that anybody rolled. */
export function lastRoll(table) {
  const { state, dice } = table;
  const faces = (roll) => html`<div class="faces">${roll.faces.map((die) => (die.kind === "d6" ? damageDie(die.value) : face(die, state)))}</div>`;
  const armed = state.throw;
  if (!armed) return dice && html`<div class="roll">${faces(dice)}<p>${dice.summary}</p></div>`;
  const others = state.throws.filter(({ player }) => player !== armed.player);
  const list = (heading, throws) =>
    throws.length > 0 && html`<p class="note">${heading}: ${throws.map(({ name }) => name).join(", ")}</p>`;
  return html`
    <div class="roll">
      ${faces(armed)}
      <div>
        <p><b>${!lacksDice(armed) && `${armed.name}: `}${throwStatus(armed, table)}</b></p>
        <p class="note">${armed.terms}</p>
        ${unscoredNote(table)}
        ${list(table.readsDice ? "Next" : "Also rolling", others.filter(lacksDice))}${list("To bank", others.filter((each) => !lacksDice(each)))}
      </div>
    </div>`;
}
