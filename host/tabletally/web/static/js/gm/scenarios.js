// @ts-check
// Scenarios: starting a game from one, and saving the game in play as one.

import { html } from "../common/html.js";
import { openForm } from "../phone/form_dialog.js";
import { callApi } from "../phone/store.js";
import { button } from "../widgets/controls.js";
import { fileField } from "../widgets/file_field.js";
import { differenceList, refusalNote } from "../widgets/notices.js";
import { downloadButton } from "./downloads.js";
import { thenAskFigures } from "./rules.js";
import { packed } from "./toml_file.js";

/** @typedef {{ shipped: string } | { file: { name: string, content: string } }} Source */

export function scenariosCard() {
  return html`
    <section class="stack">
      <h2 class="label">Scenarios</h2>
      <p class="note">A scenario is one file with a game's rules, characters, NPCs, ship and progress tracks.</p>
      <div class="actions">${button("Start a scenario", chooseScenario)}${downloadButton("Save as a scenario", "export/scenario")}</div>
    </section>`;
}

export async function chooseScenario() {
  const { result, error } = await callApi("/api/scenarios");
  if (error) return explain(error.message);
  const options = Object.entries(result.shipped);
  openForm({
    label: "Start a scenario",
    verb: "See what it holds",
    body: fileField("A scenario's file", reviewFile, ".toml"),
    fields: [{ key: "shipped", label: "Or one that comes with the table", kind: "pick", value: options[0][0], options }],
    submit: (/** @type {{ shipped: string }} */ { shipped }) => review({ shipped }),
  });
}

/** @param {File} file */
async function reviewFile(file) {
  const read = await packed(file);
  const { error } = read.ok ? await review({ file: read.result }) : read;
  if (error) explain(error.message);
}

/**
 * Nothing changes until the GM has seen what was read.
 * @param {Source} source
 */
async function review(source) {
  const reply = await send({ ...source, preview: true });
  if (!reply.ok) return reply;
  openForm({
    label: reply.result.title,
    verb: "Start this scenario",
    hint: "The game in play is saved, to come back to.",
    body: differenceList(reply.result.lines),
    fields: [{ key: "players", label: "Players, with commas between. Leave it blank to seat every character", kind: "text", value: "" }],
    submit: (/** @type {{ players: string }} */ { players }) => thenAskFigures(send({ ...source, players })),
  });
  return reply;
}

/** @param {string} message */
function explain(message) {
  const body = html`${refusalNote(message)}<div class="actions">${button("Choose again", chooseScenario)}</div>`;
  openForm({ label: "Not started", body });
}

/** @param {object} request */
const send = (request) => callApi("/api/scenarios", JSON.stringify(request));
