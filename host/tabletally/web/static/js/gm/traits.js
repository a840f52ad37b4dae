// @ts-check
// The Traits of the scene and of each character, and the complications that wait to be used.

/** @import { Choice, Trait } from "../common/messages.js" */
import { html } from "../common/html.js";
import { latest } from "../phone/latest.js";
import { inGroups, menu } from "../phone/menu.js";
import { untilShown } from "../phone/shown.js";
import { play } from "../phone/store.js";
import { iconButton } from "../widgets/controls.js";

/** The table is given a Potency and not a step, so a quick tap counts on from the last. @type {Map<string, { potency: number }>} */
const onTheirWay = new Map();

export function traitsCard() {
  const traits = latest().table.state.traits.filter(({ from_track }) => !from_track);
  /** @type {Choice[]} */
  const choices = inGroups("traits")[0]?.choices ?? [];
  return html`
    ${traits.length > 0 && html`<ul class="card stack trait-list" key="traits" aria-label="Traits">${traits.map((each) => row(each, choices))}</ul>`}
    ${menu(choices.filter(({ action }) => action === "complication"))}`;
}

/**
 * @param {Trait} trait
 * @param {Choice[]} choices
 */
function row({ name, potency, on }, choices) {
  const { seats, npcs, ship } = latest().table.state;
  const holder = [...seats, ...npcs, ship].find((each) => each?.id === on);
  const key = `${on} ${name}`;
  const [set, remove] = ["trait-set", "trait-remove"].map((wanted) => choices.find(({ action, player = null }) => action === wanted && player === on));
  const step = (/** @type {number} */ by) => async () => {
    const sent = { potency: (onTheirWay.get(key)?.potency ?? potency) + by };
    if (sent.potency < 1) return; // only the cross removes it
    onTheirWay.set(key, sent);
    await untilShown(play(set, { name, n: sent.potency }));
    if (onTheirWay.get(key) === sent) onTheirWay.delete(key);
  };
  const weaken = set && iconButton("spend", `Weaken ${name}`, step(-1), { repeats: true });
  return html`
    <li class="row" key=${key}>
      <span class="grow">${name}${holder && html`<small class="quiet"> on ${holder.name}</small>`}</span>
      ${potency > 1 ? weaken : remove && iconButton("close", `Remove ${name}`, () => play(remove, { name }))}
      <b class="level">${potency}</b>
      ${set && iconButton("gain", `Strengthen ${name}`, step(1), { repeats: true })}
    </li>`;
}
