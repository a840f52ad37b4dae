// @ts-check
// Finds the engine's choices by their actions, so that the GM's cards need read no label or command.

/** @import { Answers, Choice, Field } from "../common/messages.js" */
import { html } from "../common/html.js";
import { latest } from "../phone/latest.js";
import { askAbout, choose, leaves } from "../phone/menu.js";
import { play, toast } from "../phone/store.js";
import { button } from "../widgets/controls.js";

/**
 * @param {Choice[]} choices
 * @param {string} action
 */
export const named = (choices, action) => choices.find((choice) => choice.action === action);

/**
 * One of the GM's own choices, if it is on offer now.
 * @param {string} action
 * @returns {Choice | undefined}
 */
export const offered = (action) =>
  leaves(latest().choices.menu).find((/** @type {Choice} */ choice) => choice.action === action && choice.player === undefined);

/**
 * The engine suggests a name for a pod, which has no letters. Here it would only have to be deleted.
 * @param {Field} field
 */
const asked = (field) => ({ ...field, unfolded: true, value: field.kind === "text" ? "" : field.value });

/**
 * A row with a button for each that is on offer. A form among them shows all its fields.
 * @param {string[]} actions
 */
export function formButtons(...actions) {
  const found = actions.flatMap((action) => offered(action) ?? []);
  return found.length > 0 && html`<div class="actions">${found.map((choice) => button(choice.label, () => choose({ ...choice, fields: choice.fields?.map(asked) })))}</div>`;
}

/**
 * Asks for the rest of a form whose card has already answered some of it.
 * @param {Choice} choice
 * @param {Answers} settled
 * @param {Answers} suggested
 */
export const askWith = (choice, settled, suggested) =>
  askAbout({ ...choice, picked: Object.keys(settled) }, { ...suggested, ...settled });

/**
 * For a tap whose effect is out of sight.
 * @param {Choice | undefined} choice
 * @param {Answers} answers
 */
export async function playAndTell(choice, answers) {
  const reply = choice && (await play(choice, answers));
  if (reply?.ok) toast(reply.summary);
}
