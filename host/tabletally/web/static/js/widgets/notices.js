import { html } from "../common/html.js";
import { brand, icon } from "./icons.js";

export const offline = ([unanswered] = []) => html`
  <p class="offline" role="alert">
    ${icon("warning")}Offline. ${unanswered ? `Reconnecting to learn whether “${unanswered}” counted…` : "Reconnecting to the table…"}
  </p>`;

/** A whole page that has only one thing to say. */
export const notice = (text) => html`<main class="notice"><h1>${brand()}</h1><p role="status">${text}</p></main>`;

export const refusalNote = (message) => html`<p class="outcome refused" role="alert">${message}</p>`;

export const differenceList = (lines) => html`<ul class="differences">${lines.map((line) => html`<li>${line}</li>`)}</ul>`;

/** A code that no phone can follow must say so. */
export const loopbackNote = (invite) =>
  invite.loopback && html`<p class="note">For phones, restart with <code class="option">--host 0.0.0.0</code></p>`;
