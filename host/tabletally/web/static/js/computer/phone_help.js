// @ts-check
// What to check when phones cannot reach the table. It opens by itself if none has for a while.

import { classes, html } from "../common/html.js";
import { fold } from "../phone/fold.js";
import { complain, update } from "../phone/store.js";
import { button } from "../widgets/controls.js";
import { icon } from "../widgets/icons.js";
import { gmLatest, post } from "./latest.js";

const PATIENCE_MS = 30000;

/** @type {Record<string, string>} */
const FIREWALLS = {
  win32:
    "In Windows Security, open Firewall & network protection, then Allow an app through firewall. Tick both Private " +
    "and Public for tabletally, or for Python. Windows counts a new Wi-Fi network as public.",
  darwin:
    "In System Settings, open Network, Firewall and Options, and allow incoming connections for tabletally, or for Python.",
};

let hasWaited = false;
/** @type {number | undefined} */
let timer;

export function phoneHelp() {
  const { computer, invite } = gmLatest();
  if (!computer || !invite.link || invite.loopback) return false;
  timer ??= setTimeout(() => {
    hasWaited = true;
    update();
  }, PATIENCE_MS);

  const { system, reached, address, addresses } = computer;
  const isStuck = hasWaited && !reached;
  const others = addresses.filter(({ ip }) => ip !== address);
  const network = addresses.find(({ ip }) => ip === address)?.network;
  const firewall = FIREWALLS[system] ?? `If this computer has one, let it accept TCP port ${location.port}.`;
  const tryIt = (/** @type {{ ip: string, network: string }} */ { ip, network }) =>
    button(`Use ${ip} (${network})`, () => post("/api/address", { address: ip }).then(complain));
  const title = isStuck ? "No phone has connected yet" : "A phone cannot connect?";
  const summary = html`<b class=${classes("grow", isStuck && "stuck")}>${title}</b>${icon("next")}`;
  const checks = html`
    <ol class="stack checks">
      <li>
        <b>The network.</b> Each phone must be on the same Wi-Fi as this computer, with any VPN off. Guest networks, and
        those of shops and hotels, keep devices apart: there, join the computer and the phones to one phone's hotspot.
      </li>
      <li><b>The firewall.</b> ${firewall}</li>
      <li class="stack">
        <p>
          <b>The address.</b> The code leads to <code>${address}</code>${network && ` (${network})`}.${" "}
          ${others.length ? "This computer has others. Pick one, and scan the code again." : "This computer has no other."}
        </p>
        ${others.length > 0 && html`<div class="actions">${others.map(tryIt)}</div>`}
      </li>
    </ol>`;
  return html`<section class="menu">${fold(title, { kind: "choice", summary, open: isStuck }, checks)}</section>`;
}
