// The same four keys as a pod has.

import { fit, html } from "../common/html.js";
import { icon } from "../widgets/icons.js";
import { askAbout, choose } from "./menu.js";
import { play, session, ui, update } from "./store.js";

const keysInUse = ({ keys } = session.latest.choices) => keys[ui.track % keys.length];

/** The track that gain and spend move, in a game where they move one. */
export const chosenTrack = () => keysInUse().gain.item;

export const keys = () =>
  html`<div class="keys" role="group" aria-label="Keys">${["undo", "extra", "gain", "spend"].map(key)}</div>`;

function key(name) {
  const { choices, game } = session.latest;
  const choice = keysInUse()[name];
  const undo = choice.action === "undo" && choices.undo;
  const track = game.tracks[choice.item]?.name;
  const label = track ? `${track} ${choice.label}` : choice.label;
  const sending = session.sending.filter((each) => each === label).length;
  return html`
    <button class="key ${name}" disabled=${!session.online || !(choice.command || choice.action)} aria-busy=${sending > 0}
      data-meaning="${choices.game} ${choices.player} ${undo?.seq}" data-repeats=${undo ? null : ""}
      onClick=${() => (undo ? takeBack(undo) : press({ ...choice, label }))}>
      ${icon(name)}
      ${undo ? html`<span>${label}<small>${undo.summary}</small></span>` : fit("", track ?? label)}
      ${(track || !label) && html`<span class="unseen">${choice.label || "Unused"}</span>`}
      ${sending > 1 && html`<span class="waiting" aria-hidden="true">${sending}</span>`}
    </button>`;
}

function press(choice) {
  navigator.vibrate?.(8);
  if (choice.action === "next-track") update({ track: ui.track + 1 });
  else if (choice.confirm) askAbout(choice);
  else play(choice);
}

/** Only the step that the key shows. The table refuses if there has been another since. */
function takeBack({ seq, stale }) {
  choose({ label: "Undo", command: `undo step=${seq}`, confirm: stale, hint: "That was over a minute ago." });
}
