// @ts-check
// Going back to a backup. Nothing changes until the GM has seen what it holds.

import { dateAndTime } from "../common/format.js";
import { html } from "../common/html.js";
import { openForm } from "../phone/form_dialog.js";
import { callApi, complain } from "../phone/store.js";
import { fileField } from "../widgets/file_field.js";
import { post } from "./latest.js";

/** @import { Backup } from "./messages.js" */

/** @param {Backup} backup */
const whenMade = ({ time, setAside }) => (setAside ? `Set aside, last played ${dateAndTime(time)}` : dateAndTime(time));

export async function chooseBackup() {
  const answer = await callApi("/api/backups");
  if (!answer.ok) return complain(answer);
  /** @type {Backup[]} */
  const backups = answer.result.backups;
  const row = (/** @type {Backup} */ backup) => html`
    <li key=${backup.name}>
      <button type="button" class="choice" onClick=${() => review(`backup=${encodeURIComponent(backup.name)}`)}>
        <span class="grow"><b>${whenMade(backup)}</b><small>${backup.contents}</small></span>
      </button>
    </li>`;
  openForm({
    label: "Restore a backup",
    body: html`
      ${fileField("A backup's file", (file) => review(`file=${encodeURIComponent(file.name)}`, file))}
      ${backups.length > 0 && html`<p class="note">Or one that the table has kept</p><ul class="menu">${backups.map(row)}</ul>`}`,
  });
}

/**
 * @param {string} query
 * @param {File} [file]
 */
async function review(query, file) {
  const { ok, result, error } = await post(`/api/restore?${query}&preview`, file);
  if (!ok) return openForm({ label: "That cannot be restored", hint: error?.message });
  openForm({
    label: "Restore this backup?",
    verb: "Restore",
    body: html`<p>It holds <b>${result.contents}</b>.</p>`,
    hint: "It replaces every game on this table. They are set aside, not deleted. Phones and pods come back by themselves.",
    submit: () => post(`/api/restore?${query}`, file),
  });
}
