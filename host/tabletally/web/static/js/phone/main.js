// The player's and the GM's page. Which one it is depends on the login that the table gives this device.

import { classes, draw, html } from "../common/html.js";
import { keepAwake } from "../common/keep_awake.js";
import { toggle } from "../widgets/controls.js";
import { announcer, feed } from "../widgets/feed.js";
import { icon } from "../widgets/icons.js";
import { notice, offline } from "../widgets/notices.js";
import { banners } from "./banners.js";
import { deviceCard } from "./device_card.js";
import { formDialog, previewForm } from "./form_dialog.js";
import { fetchGmParts, gm } from "./gm_parts.js";
import { header } from "./header.js";
import { inGroups } from "./menu.js";
import { playTab } from "./play_tab.js";
import { rollTab } from "./roll_tab.js";
import { isRolling } from "./rolls.js";
import { seatPicker } from "./seat_picker.js";
import { sheetTab } from "./sheet.js";
import { spends, spendTab } from "./spend_tab.js";
import { onChange, ownSeat, session, ui, update } from "./store.js";

// As in phone_layout.css.
const wide = matchMedia("(min-width: 56rem) and (min-height: 32rem)");

function tabs() {
  const { you, game, choices } = session.latest;
  const log = { id: "log", name: "Log", picture: "clock", view: logTab };
  const device = { id: "device", name: "Device", picture: "phone", view: deviceCard };
  if (you.login === "viewer") return [{ id: "play", name: "Table", picture: "people", view: seatPicker }, log, device];
  return [
    { id: "play", name: "Play", picture: "chip", view: choices.login === "gm" ? gm.gmPlayTab : playTab },
    spends().length > 0 && { id: "spend", name: game.pools ? "Buy" : "Tracks", picture: "menu", view: spendTab },
    inGroups("dice").length > 0 && { id: "roll", name: "Dice", picture: "die", view: rollTab },
    inGroups("sheet").length > 0 && { id: "sheet", name: "Sheet", picture: "sheet", view: sheetTab },
    inGroups("npcs").length > 0 && { id: "fight", name: "Fight", picture: "swords", view: gm.fightTab },
    choices.login === "gm" && { id: "story", name: "Story", picture: "crown", view: gm.storyTab },
    log,
    you.login === "gm" ? { id: "table", name: "Table", picture: "sliders", view: gm.tableTab } : device,
  ].filter(Boolean);
}

function logTab() {
  const { you, table, choices } = session.latest;
  const plays = you.login !== "viewer";
  return html`
    ${plays && toggle(`Only ${ownSeat()?.name ?? "GM"}`, ui.ownLog, (ownLog) => update({ ownLog }))}
    <div class="card">${feed(plays && ui.ownLog ? choices.history : table.feed)}</div>`;
}

function page() {
  const { you, table } = session.latest;
  // A wide screen keeps the first tab in view beside the others.
  const all = tabs();
  const offered = all.slice(wide.matches ? 1 : 0);
  const current = offered.find(({ id }) => id === ui.tab) ?? offered[0];
  const panel = ({ id, name, view }) =>
    html`<section key=${id} class="panel ${id}-tab" aria-label=${name} tabindex="0">${view()}</section>`;
  const tab = ({ id, name, picture }) => html`
    <button key=${id} aria-current=${id === current.id} onClick=${() => update({ tab: id, order: [] })}>
      ${icon(picture)}${name}
    </button>`;
  return html`
    <div class=${classes("app", you.login === "gm" && !ownSeat() && "threat", !session.online && "stale")} data-seq=${table.state.seq}>
      ${header((current.id !== "play" && !wide.matches) || Boolean(table.state.throw) || isRolling())}
      <main inert=${!session.online}>
        ${banners()}
        <div class="panels">${wide.matches && panel(all[0])}${panel(current)}</div>
        <p class=${classes("toast", ui.toast?.urgent && "urgent")} role="alert">${ui.toast?.text}</p>
        ${session.online && session.sending.length > 0 && html`<p class="sending">Sending…</p>`}
        ${announcer(table.feed)}
      </main>
      <nav aria-label="Sections">${offered.map(tab)}</nav>
      ${formDialog()}
    </div>`;
}

/** A device's messages arrive one at a time, so after a change of player or of game they disagree for a moment. */
function agree({ you, table, game, choices, desk, invite }) {
  if (!you || !game || table?.game !== game.uid) return false;
  if (you.login === "viewer") return true;
  return choices?.game === game.uid && (you.login === "gm" ? desk && invite && gm : choices.login === you.login);
}

let shownFor;

function redraw(message = {}) {
  const { you, choices, table } = session.latest;
  if (you?.login === "gm") fetchGmParts();
  if (agree(session.latest)) {
    const who = `${you.login === "gm"} ${you.login !== "viewer" && choices.player}`;
    if (who !== shownFor) Object.assign(ui, { tab: "play", order: [], form: null });
    // The table changes an MQTT password that was shown for another seat.
    if (ui.form?.login && ui.form.login !== you.login) ui.form = null;
    // Another game gives the same ids to other characters.
    if (ui.form?.game && ui.form.game !== table.game) ui.form = null;
    shownFor = who;
    if (message.type === "choices" || message.type === "table") previewForm();
    draw(gm?.stoppedPage() || [!session.online && offline(session.sending), gm?.firstGamePage() || page()]);
  } else if (!session.online || !shownFor) draw(notice(session.denied ?? "Looking for the table…"));
  keepAwake(table?.state.playing && !table.state.paused);
}

onChange(redraw);
wide.onchange = () => redraw();
redraw();
