// Character sheets: typing one in, and importing a file. The GM does the same for anyone.

import { html } from "../common/html.js";
import { button } from "../widgets/controls.js";
import { fileInput } from "../widgets/file_field.js";
import { differenceList, refusalNote } from "../widgets/notices.js";
import { draftOf } from "./drafts.js";
import { openForm } from "./form_dialog.js";
import { askAbout, inGroups } from "./menu.js";
import { callApi, ownSeat, session, toast } from "./store.js";

const startsSkills = ({ key }) => key === session.latest.game.firstSkill;

export function sheetTab() {
  const [[choice], seat] = [inGroups("sheet"), ownSeat()];
  const ratings = choice.fields.filter(({ optional }) => !optional);
  const rating = (field) => html`<div class=${startsSkills(field) && "first-skill"}><dt>${field.label}</dt><dd>${field.value}</dd></div>`;
  const focuses = choice.fields.find(({ key }) => key === "focuses").value;
  return html`
    <section class="card stack" aria-label="Character sheet">
      <h2>${choice.fields.find(({ key }) => key === "name")?.value || "Character sheet"}</h2>
      ${!seat?.rated && html`<p class="note">With your ratings here, a roll needs no sums: you tap two of them and throw.</p>`}
      ${seat && sheetButtons(choice, seat)}
      ${seat?.rated && html`<dl class="sheet">${ratings.map(rating)}</dl>`}
      ${focuses && html`<p><span class="quiet">Focuses: </span>${focuses}</p>`}
    </section>`;
}

const draftName = (choice, character) => `${session.latest.game.uid} ${choice.action} ${character.id}`;

export function typeSheet(choice, character) {
  const compact = (field) => (field.kind === "number" ? { kind: "rating", startsRow: startsSkills(field) } : { optional: false });
  const fields = choice.fields.map((field) => ({ ...field, ...compact(field) }));
  const draft = draftName(choice, character);
  askAbout({ ...choice, fields, label: `${character.name}'s sheet`, verb: "Keep this sheet", quiet: true, draft });
}

export function sheetButtons(choice, character) {
  const usually = character.rated ? "Change the sheet" : "Type a sheet";
  return html`
    <div class="actions">
      ${button(draftOf(draftName(choice, character)) ? "Finish the sheet" : usually, () => typeSheet(choice, character))}
      <label class="button file">Import a file${fileInput((file) => review(file, character), ".json,application/json")}</label>
    </div>`;
}

/** Nothing is kept until its owner has seen what was read. */
async function review(file, { id, name }) {
  const address = `/api/sheet?${new URLSearchParams({ file: file.name, player: `@${id}` })}`;
  const { game } = session.latest.table;
  const { result, error } = await callApi(address, file);
  if (error) return openForm({ label: "Not imported", body: refusalNote(error.message) });
  async function submit(_, label) {
    const isGm = session.latest.you.login === "gm";
    const reply = await (isGm ? callApi(`${address}&keep`, file) : session.ask("do", { do: result.command }, label));
    if (reply.ok) toast(`${name}'s sheet is updated`);
    return reply;
  }
  const body = differenceList(result.lines);
  openForm({ label: `${name}'s sheet`, hint: `Read from ${file.name}. Nothing has changed yet.`, verb: "Keep this sheet", game, body, submit });
}
