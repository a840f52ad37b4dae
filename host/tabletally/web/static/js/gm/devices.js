// Who is let in: the joining code, the lock and the paired devices.

import { html } from "../common/html.js";
import { closeDialog, openForm } from "../phone/form_dialog.js";
import { ask, nameOf, session } from "../phone/store.js";
import { button, toggle } from "../widgets/controls.js";
import { loopbackNote } from "../widgets/notices.js";
import { download } from "./downloads.js";

export function joiningCard() {
  const { invite, game, desk } = session.latest;
  const link = (path, key, name) => html`<a class="button" href="${path}#${key}" target=${name}>${name}</a>`;
  return html`
    <section class="card stack">
      <h2 class="label">Joining</h2>
      <div class="row invite">
        ${invite.link && html`<img class="code" src=${invite.code} alt="QR code for ${invite.link}" />`}
        <div class="stack grow">${link("/screen", desk.screenKey, "Big screen")}${link("/overlay", desk.overlayKey, "Overlay")}</div>
      </div>
      ${loopbackNote(invite)}
      ${toggle("Lock to new devices", game.locked, (locked) => ask("lock", { locked }, locked ? "Lock" : "Unlock"))}
      <p class="note">MQTT is ${desk.mqtt}. ${desk.problems.length ? "See the warnings above." : "No faults are reported."}</p>
    </section>`;
}

export function devicesCard() {
  const row = (device) => html`
    <li key=${device.id}>
      <button class="choice" onClick=${() => manage(device)}>
        <span class="grow"><b>${device.name}</b><small>${standing(device)}</small></span>
        <span class="tag name">${nameOf(device.login)}</span>
      </button>
    </li>`;
  return html`
    <section class="stack">
      <h2 class="label">Devices</h2>
      <ul class="menu">${session.latest.desk.devices.map(row)}</ul>
      <div class="actions">${button("New printed link", newPrintedLink)}</div>
    </section>`;
}

function newPrintedLink() {
  const hint = "You get a page to print, whose link opens the GM's page even after a new slot. Any earlier printed link stops working.";
  openForm({ label: "New printed link", hint, verb: "Download", submit: () => download("printed-link", new Blob()) });
}

function standing({ id, present, kept }) {
  const where = id === session.latest.you.id ? "This device" : present ? "Connected" : "Away";
  return kept ? `${where}, stays for new slots` : where;
}

function manage({ id, name, login, kept }) {
  if (id === session.latest.you.id)
    return openForm({ label: name, hint: "This is the device in your hand. Only another GM's device can remove it." });
  const logins = ["viewer", ...session.latest.table.state.seats.map(({ seat }) => `seat${seat}`), "gm"];
  const fates = [["", "Remove it"], ["keep", "Keep it"]];
  const fields = [
    { key: "seat", label: "Seat", kind: "pick", value: login, options: logins.map((each) => [each, nameOf(each)]) },
    { key: "keep", label: "At a new slot", kind: "pick", value: kept ? "keep" : "", options: fates },
  ];
  const submit = async ({ seat, keep }, label) => {
    const reply = await session.ask("keep", { device: id, kept: Boolean(keep) }, label);
    return reply.ok && seat !== login ? session.ask("assign", { device: id, login: seat }, label) : reply;
  };
  const body = button("Remove this device", () => {
    closeDialog();
    ask("remove", { device: id }, `Remove ${name}`);
  });
  const hint = "Removing a device also changes the joining code, and stops any printed link or MQTT password that it has used.";
  openForm({ label: name, hint, body, verb: "Save", fields, submit });
}
