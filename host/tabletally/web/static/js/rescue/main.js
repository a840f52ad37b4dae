// @ts-check
// What every page becomes while saved play is missing. The GM chooses here how to go on.

import { request } from "../common/api.js";
import { draw, html } from "../common/html.js";
import { connect } from "../common/socket.js";
import { stored } from "../common/stored.js";
import { button } from "../widgets/controls.js";
import { fileField } from "../widgets/file_field.js";
import { brand } from "../widgets/icons.js";
import { notice, refusalNote } from "../widgets/notices.js";

/** @typedef {{ name: string, contents: string | null }} Way */
/** @typedef {{ headline: string, cause: string, ways: Way[], outcome: string }} Loss */
/** @typedef {{ label: string, contents: string | null, address: string, file?: File }} Choice */

/** @type {Record<string, string>} */
const WAYS = {
  newest: "Go back to the newest good backup",
  "accept-loss": "Play on from what is left",
  afresh: "Start again with no games",
};
const NOT_HERE =
  "The table's saved play needs attention. The GM chooses how to go on, on the computer that runs the table or on their pod.";

/** @type {{ secret: string, loss?: Loss | null, choice?: Choice, problem?: string, isWorking?: boolean }} */
const ui = { secret: "" };

/** @param {Partial<typeof ui>} changes */
function update(changes) {
  Object.assign(ui, changes);
  draw(ui.loss ? page(ui.loss) : notice(ui.loss === null ? NOT_HERE : "Looking for the table…"));
}

async function describe() {
  for (const secret of [location.hash.slice(1, 100), stored().read()].filter(Boolean)) {
    const { result: loss } = await request(secret, "/api/rescue");
    if (loss?.ways) return update({ secret, loss, choice: undefined, problem: loss.outcome, isWorking: false });
  }
  update({ loss: null });
}

/** @param {File} file */
async function review(file) {
  const address = `/api/restore?file=${encodeURIComponent(file.name)}`;
  const { result, error } = await request(ui.secret, `${address}&preview`, { body: file });
  update(error ? { problem: error.message } : { problem: "", choice: { label: `Restore ${file.name}`, contents: result.contents, address, file } });
}

/** @param {Choice} choice */
async function take({ address, file }) {
  const { error } = await request(ui.secret, address, { body: file ?? new Blob() });
  update({ problem: error?.message, isWorking: !error });
}

/** @param {Loss} loss */
const page = ({ headline, cause, ways }) => html`
  <div class="welcome">
    <main class="stack">
      <h1>${brand()}</h1>
      <h2>${headline}</h2>
      <p class="note">${cause}</p>
      ${ui.isWorking ? html`<p role="status">Opening the table…</p>` : ui.choice ? secondThought(ui.choice) : offers(ways)}
      ${refusalNote(ui.problem)}
    </main>
  </div>`;

/** @param {Way[]} ways */
function offers(ways) {
  const offer = (/** @type {Way} */ { name, contents }) => {
    const choice = { label: WAYS[name] ?? name, contents, address: `/api/rescue?way=${name}` };
    return html`
      <li key=${name}>
        <button class="choice" onClick=${() => update({ choice, problem: "" })}>
          <span class="grow"><b>${choice.label}</b><small>${contents}</small></span>
        </button>
      </li>`;
  };
  return html`
    <p>How do you want to go on? Whichever you choose, what is there now is set aside, not deleted.</p>
    <ul class="menu">${ways.map(offer)}</ul>
    ${fileField("Or restore a backup's file", review)}`;
}

/** @param {Choice} choice */
const secondThought = (choice) => html`
  <div class="card stack">
    <p><b>${choice.label}?</b></p>
    ${choice.contents && html`<p>You will have ${choice.contents}.</p>`}
    <div class="row">${button("Back", () => update({ choice: undefined }))}${button("Yes, do that", () => take(choice), "main")}</div>
  </div>`;

// The rescue turns every hello away. Any other answer is from the table, whoever has brought it back.
const socket = connect("/live", {
  opened: () => socket.send({ type: "hello", page: "phone", key: "", token: stored().read() ?? "" }),
  heard(/** @type {{ type: string, code?: string }} */ { type, code }) {
    if (type !== "beat" && code !== "rescue") location.reload();
    else if (ui.isWorking) describe();
  },
  lost() {},
});
update({});
describe();
