// The engine's tree of choices, drawn without knowing what any of them means.

import { classes, html } from "../common/html.js";
import { icon } from "../widgets/icons.js";
import { rerollPicker } from "./damage_reroll.js";
import { fold } from "./fold.js";
import { openForm } from "./form_dialog.js";
import { hitForm } from "./hit_form.js";
import { isOnTheCard, rollOf } from "./rolls.js";
import { isSending, play, question, session, toast } from "./store.js";

export const inGroups = (...groups) => session.latest.choices.menu.filter(({ group }) => groups.includes(group));

export const leaves = (choices) => choices.flatMap((choice) => (choice.choices ? leaves(choice.choices) : [choice]));

export const usesSheets = () => session.latest.table.state.seats.some(({ rated }) => rated);

/** Plays a choice at once if it needs no answers, and otherwise asks for them. */
export async function choose(choice) {
  if (isSending(choice.label)) return;
  // A table that keeps sheets also names its Traits, and says whom a spend is aimed at.
  const isAsked = ({ key, optional, unfolded }) => !optional || unfolded || (["name", "seat"].includes(key) && usesSheets());
  if (choice.confirm || choice.fields?.some(isAsked)) return askAbout(choice);
  const reply = await play(choice);
  if (reply.ok) toast(reply.summary);
}

/** A `quiet` choice is not tried out while it is being filled in. */
export function askAbout(offered, answers) {
  // A pair that is lit beforehand would look like the GM's choice.
  const unlit = (field) => (field.ratings ? { ...field, value: "", optional: false } : field);
  const choice = offered.fields ? { ...offered, fields: offered.fields.map(unlit) } : offered;
  const submit = async (given, label) => {
    const reply = await session.ask("do", question(choice, given), label);
    if (reply.ok) toast(reply.summary);
    return reply;
  };
  const preview = !choice.quiet && ((given) => session.ask("preview", question(choice, given)));
  openForm({ ...choice, ...OWN_FORMS[choice.action]?.(choice), game: session.latest.table.game, answers, preview, submit });
}

function damageReroll(choice) {
  const { faces } = rollOf(choice.player ?? session.latest.choices.player).damage;
  return { picker: rerollPicker(choice, faces), picked: ["dice", "faces"], verb: choice.price ? `Pay ${choice.price} and reroll` : "Reroll" };
}

const OWN_FORMS = { "reroll-damage": damageReroll, hit: hitForm };

export const submenu = (label, content, open) =>
  html`<li key=${label}>${fold(label, { kind: "choice", summary: html`<b class="grow">${label}</b>${icon("next")}`, open }, content)}</li>`;

/** Sub-menus are folded, unless `open`. */
export function menu(choices, { open = false } = {}) {
  const item = (choice) => (choice.choices ? submenu(choice.label, menu(choice.choices), open) : row(choice));
  const listed = choices.filter((choice) => !isOnTheCard(choice));
  return listed.length > 0 && html`<ul class="menu">${listed.map(item)}</ul>`;
}

function row(choice) {
  const { label, hint, price, unavailable, fields = [] } = choice;
  return html`
    <li class="row" key="${label} ${choice.command}">
      <button class=${classes("choice grow", unavailable && "unavailable")} aria-busy=${isSending(label)}
        onClick=${() => choose(choice)}>
        <span class="grow"><b>${label}</b><small class=${unavailable && "why"}>${unavailable ?? hint}</small></span>
        ${price && html`<span class="price">${price}</span>`}
      </button>
      ${fields.length > 0 && fields.every((field) => field.optional) && html`
        <button class="adjust" aria-label="Options for ${label}" onClick=${() => askAbout(choice)}>${icon("sliders")}</button>`}
    </li>`;
}
