// @ts-check
// The first time: which game and who is playing, and then the joining code.

import { classes, html } from "../common/html.js";
import { newGameForm } from "../gm/games.js";
import { chooseScenario } from "../gm/scenarios.js";
import { banners } from "../phone/banners.js";
import { formDialog, openForm } from "../phone/form_dialog.js";
import { latest } from "../phone/latest.js";
import { session, ui, update } from "../phone/store.js";
import { button } from "../widgets/controls.js";
import { brand, icon } from "../widgets/icons.js";
import { loopbackNote } from "../widgets/notices.js";
import { gmLatest } from "./latest.js";
import { phoneHelp } from "./phone_help.js";
import { chooseBackup } from "./restore.js";

/** @import { Field, Seat } from "../common/messages.js" */

/** @type {"unseen" | "asking" | "joining" | "over"} */
let step = "unseen";

/** The whole page, until the GM goes on to the table. */
export function firstGamePage() {
  const { computer } = gmLatest();
  const { you, table } = latest();
  if (!computer || you.login !== "gm") return false;
  if (step === "unseen" && computer.asksForGame) {
    step = "asking";
    setTimeout(askForGame); // not in the middle of a redraw
  } else if (step === "asking" && !computer.asksForGame) {
    // A restored game, or the stand-in with a key pressed in it, needs no welcome.
    step = !table.feed.length && !computer.outcome ? "joining" : "over";
  }
  if (step !== "asking" && step !== "joining") return false;
  return html`
    <div class="welcome">
      <main class="stack" inert=${!session.online}>
        <h1>${brand()}</h1>
        ${step === "asking" ? welcome() : joining()}
        <p class="toast urgent" role="alert">${/** @type {{ text: string } | null} */ (ui.toast)?.text}</p>
      </main>
      ${formDialog()}
    </div>`;
}

function askForGame() {
  const form = newGameForm();
  const blank = (/** @type {Field} */ field) => ({
    ...field,
    ...(field.key === "name" && { optional: true }),
    ...(field.key === "ruleset" && { label: "Game" }),
    ...(field.key === "players" && { value: "" }),
  });
  openForm({
    ...form,
    label: "Which game, and who is playing?",
    hint: "Leave yourself out: you are the GM. Players can come and go later.",
    verb: "Start",
    fields: /** @type {Field[]} */ (form.fields).map(blank),
  });
}

function leave() {
  step = "over";
  update();
}

const welcome = () => html`
  <p>The table is running, and has no game yet.</p>
  <div class="actions">
    ${button("Set up a game", askForGame, "main")}
    ${button("Start a scenario", chooseScenario)}
    ${gmLatest().computer?.canRestore && button("Restore a backup", chooseBackup)}
    ${button("Look around first", leave)}
  </div>`;

function joining() {
  const { invite, desk } = gmLatest();
  const { game, table } = latest();
  const player = (/** @type {Seat} */ { id, seat, name }) => {
    const isIn = desk.devices.some(({ login }) => login === `seat${seat}`);
    return html`<li key=${id} class=${classes("tag name", isIn && "good")}>${isIn && icon("tick")}${name}${isIn && html`<span class="unseen"> has joined</span>`}</li>`;
  };
  return html`
    <div class="joining">
      ${invite.link && html`<img class="code" src=${invite.code} alt="QR code for ${invite.link}" />`}
      <div class="stack">
        <h2>Scan to join ${game.name}</h2>
        <p>Each player points their phone's camera at the code, and taps their name. You then allow them here.</p>
        ${loopbackNote(invite)}
        <ul class="row wrap">${table.state.seats.map(player)}</ul>
        ${button("Go to the table", leave, "main")}
        <p class="note">The code stays on the Table tab. Next time, the table opens at this game.</p>
      </div>
    </div>
    ${banners()}
    ${phoneHelp()}`;
}
