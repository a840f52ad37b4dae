// What the parts of the player's and the GM's page share: the session, and the ways to act and to redraw.

import { request } from "../common/api.js";
import { openSession } from "../common/session.js";
import { allAnswers } from "./answers.js";

const TOAST_MS = { plain: 2500, urgent: 6000 };

export const ui = { tab: "play", track: 0, ownLog: false, order: [], folds: {}, toast: null, form: null };

const listeners = [];
let toastTimer;

export const session = openSession("phone", (message) => {
  if (message.type === "notice") toast(message.text, true);
  // A Pi has no clock of its own, and a table's network may have no internet.
  if (message.type === "you" && message.login === "gm") session.ask("clock", { now: Date.now() / 1000 });
  listeners.forEach((listener) => listener(message));
});

/** `listener(message)` is called for each message from the table, and with `{}` after any other change. */
export const onChange = (listener) => listeners.push(listener);

export function update(changes = {}) {
  Object.assign(ui, changes);
  listeners.forEach((listener) => listener({}));
}

export function toast(text, urgent = false) {
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => update({ toast: null }), urgent ? TOAST_MS.urgent : TOAST_MS.plain);
  update({ toast: { text, urgent } });
}

/** Asks the table, and says why if it refuses. */
export async function ask(type, fields, label) {
  const reply = await session.ask(type, fields, label);
  if (reply.ok) update({ toast: null });
  else toast(reply.error.message, true);
  return reply;
}

export const isSending = (label) => session.sending.includes(label);

/** What to send for a choice. The table fills in the command, and plays it for the player that the page shows. */
export const question = (choice, given) => ({
  do: choice.command,
  answers: choice.fields && allAnswers(choice.fields, given),
  player: session.latest.choices.player,
  about: choice.player,
});

export const play = (choice, given) => ask("do", question(choice, given), choice.label);

/** The seat that this page plays, if any. */
export function ownSeat() {
  const { you, choices, table } = session.latest;
  return you.login === "viewer" ? undefined : table.state.seats.find(({ id }) => id === choices.player);
}

export const nameOf = (login) =>
  ({ gm: "GM", viewer: "Watching" })[login] ?? session.latest.table.state.seats.find(({ seat }) => `seat${seat}` === login)?.name ?? "";

/** A route under `/api`, answered like the socket. A `body` is posted. */
export const callApi = (address, body, read) => request(session.token, address, { body, read });

export const complain = (reply) => reply.ok || toast(reply.error.message, true);
