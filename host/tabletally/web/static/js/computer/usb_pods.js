// @ts-check
// The USB pods: giving one another seat, and flashing and testing them.

import { html } from "../common/html.js";
import { closeDialog, openForm } from "../phone/form_dialog.js";
import { complain, nameOf, update } from "../phone/store.js";
import { button } from "../widgets/controls.js";
import { gmLatest, post } from "./latest.js";

/** @import { Flashing, Pod, Usb } from "./messages.js" */

const HOW_TO_PLUG =
  "Plug in one new board. If it does not appear as a drive, hold its BOOTSEL button while you plug it in; on a MacroPad, " +
  "press the knob. Pods with older firmware are updated too, and the others play on.";

let isReportRead = false;

export function podsCard() {
  const { computer } = gmLatest();
  const usb = computer?.usb;
  if (!usb || !(computer.here || usb.pods.length)) return false;
  const { flashing } = usb;
  const isBusy = Boolean(flashing && !flashing.ended);
  const row = (/** @type {Pod} */ pod) => html`
    <li key=${pod.id}>
      <button class="choice" onClick=${() => manage(pod, usb, computer.here)}>
        <span class="grow"><b>${whose(pod.seat)}</b><small>${pod.port ?? "Not plugged in"}</small></span>
        ${pod.outdated && html`<span class="tag gold">Has an update</span>`}
      </button>
    </li>`;
  return html`
    <section class="stack">
      <h2 class="label">USB pods</h2>
      ${usb.pods.length > 0 && html`<ul class="menu">${usb.pods.map(row)}</ul>`}
      ${flashing && (isBusy || !isReportRead) && report(flashing)}
      ${computer.here && !isBusy && html`<div class="actions">${button("Flash a pod", askToFlash)}</div>`}
    </section>`;
}

/** @param {string | null} seat */
function whose(seat) {
  if (!seat) return "Asking for a seat";
  if (!seat.startsWith("seat")) return seat === "gm" ? "GM" : "Faces the table";
  return [seat.replace("seat", "Seat "), nameOf(seat)].filter(Boolean).join(": ");
}

/**
 * @param {Pod} pod
 * @param {Usb} usb
 * @param {boolean} here
 */
function manage(pod, { seats, boards }, here) {
  const port = pod.port ?? "";
  const test = () => {
    closeDialog();
    return flash({ port }).then(complain);
  };
  const asAnother = () =>
    openForm({
      label: "Flash as another board",
      verb: "Flash",
      hint: "For a pod whose screen is dark or shifted.",
      fields: [{ key: "board", label: "Board", kind: "pick", value: pod.board in boards ? pod.board : Object.keys(boards)[0], options: Object.entries(boards) }],
      submit: (/** @type {{ board: string }} */ { board }) => flash({ port, board }),
    });
  const options = [...seats.map((seat) => [seat, whose(seat)]), ["", "Let the pod ask"]];
  openForm({
    label: whose(pod.seat),
    verb: "Save",
    hint: "If the new seat has a pod, the two change places.",
    body: here && port && html`<div class="actions">${button("Test this pod", test)}${button("Flash as another board", asAnother)}</div>`,
    fields: [{ key: "seat", label: "Seat", kind: "pick", value: pod.seat ?? "", options }],
    submit: (/** @type {{ seat: string }} */ { seat }) => post("/api/pods/seat", { pod: pod.id, seat: seat || null }),
  });
}

function askToFlash() {
  /** @type {File | undefined} */
  let image;
  const onChange = (/** @type {Event} */ { target }) => (image = /** @type {HTMLInputElement} */ (target).files?.[0]);
  openForm({
    label: "Flash a pod",
    verb: "Flash and test",
    hint: HOW_TO_PLUG,
    body: html`
      <label class="field wide">
        <span>Only with no internet: MicroPython's .uf2 file</span><input type="file" accept=".uf2" onChange=${onChange} />
      </label>`,
    submit: () => flash({}, image),
  });
}

/**
 * @param {Record<string, string>} query
 * @param {File} [image]
 */
function flash(query, image) {
  isReportRead = false;
  return post(`/api/pods/flash?${new URLSearchParams(query)}`, image);
}

/** @param {Flashing} flashing */
function report({ lines, percent, question, problem, ended }) {
  const answer = (/** @type {string} */ label, /** @type {string | null} */ answer) =>
    button(label, () => post("/api/pods/answer", { question: question?.number, answer }).then(complain));
  const dismiss = () => {
    isReportRead = true;
    update();
  };
  // It grows as the flashing goes on, perhaps past the foot of the panel.
  const keepInView = (/** @type {HTMLElement | null} */ card) => {
    const stage = `${lines.length} ${ended}`;
    if (!card || card.dataset.stage === stage) return;
    card.dataset.stage = stage;
    card.scrollIntoView({ block: "nearest" });
  };
  return html`
    <div class="card stack" role="status" ref=${keepInView}>
      <div>${lines.slice(0, problem ? undefined : -1).map((line) => html`<p class="note">${line}</p>`)}</div>
      <p><b>${problem || lines.at(-1) || "Looking for boards…"}</b></p>
      ${percent !== null && html`<progress max="100" value=${percent} aria-label="Copied" />`}
      ${question && html`
        <div class="stack answers" key=${question.number}>
          ${Object.entries(question.options).map(([value, label]) => answer(label, value))}${answer("Cancel", null)}
        </div>`}
      ${ended && button("OK", dismiss)}
    </div>`;
}
