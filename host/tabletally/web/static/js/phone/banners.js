// What must be seen on every tab, however far it is scrolled.

import { html } from "../common/html.js";
import { button } from "../widgets/controls.js";
import { gm } from "./gm_parts.js";
import { ask, nameOf, session, update } from "./store.js";

export function banners() {
  const { you } = session.latest;
  const all = [session.cutOff.length > 0 && cutOffBanner(), you.claim && claimBanner(you), you.login === "gm" && gm.gmBanners()];
  return html`<div class="banners" role="log" aria-label="Notices" tabindex=${all.flat(2).some(Boolean) ? 0 : -1}>${all}</div>`;
}

function cutOffBanner() {
  const outcome = ({ label, reply: { ok, summary, error } }) => {
    if (ok) return html`<p><b>“${label}” counted.</b> ${summary}</p>`;
    if (error.code !== "unknown") return html`<p><b>“${label}” did not count.</b> ${error.message}</p>`;
    return html`<p><b>“${label}” may or may not have happened.</b> ${error.message} Look before you try again.</p>`;
  };
  const dismiss = () => {
    session.cutOff.length = 0;
    update();
  };
  return html`<div class="banner cut-off"><div class="grow">${session.cutOff.map(outcome)}</div>${button("OK", dismiss)}</div>`;
}

function claimBanner({ name, claim: { login, asked, declined, lapsed } }) {
  const steps =
    asked === "gm"
      ? html`Ask the GM to allow <b>${name}</b>, on their pod or page.`
      : html`Confirm on ${nameOf(asked)}'s pod: hold its third key, pick <b>${name}</b>, then press the first key.`;
  const ending = lapsed ? "Nobody answered while you were away. Ask again." : `Your claim to be ${nameOf(login)} was declined.`;
  return html`
    <div class="banner">
      <p class="grow">${declined ? ending : steps}</p>
      ${button(declined ? "OK" : "Cancel", () => ask("claim", { login: "viewer" }))}
    </div>`;
}
