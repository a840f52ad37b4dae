// A page's standing with the table: its token, the newest message of each type, and questions in flight.

import { keep } from "./patches.js";
import { connect } from "./socket.js";
import { stored } from "./stored.js";

const PROTOCOL = 2;
const ANSWER_MS = 4300;
// A command that was cut off is sent again, but not so late that it would surprise the table.
const RETRY_MS = 20000;

const failure = (code, message) => ({ ok: false, error: { code, message } });
const UNKNOWN = failure("unknown", "The connection dropped before the table answered.");

// crypto.randomUUID is missing from pages that are served over plain HTTP.
const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/**
 * `changed(message)` is called after `session.latest`, `.online`, `.denied`, `.sending` or `.cutOff` has changed.
 * `sending` has what is on its way, and `cutOff` the outcome of each thing whose reply was lost.
 */
export function openSession(page, changed) {
  const [tokens, memory] = [stored(), stored(" memory")];
  const remembered = JSON.parse(memory.read()) ?? { unanswered: [] };
  const session = { latest: {}, online: false, denied: null, token: tokens.read() ?? "", sending: [], cutOff: [], ask };
  const waiting = new Map(remembered.unanswered.map(({ id, label }) => [id, { question: { type: "do" }, label, askedAt: 0 }]));
  let { acting } = remembered;
  let greeted = false;

  const socket = connect("/live", {
    opened: () => socket.send({ type: "hello", protocol: PROTOCOL, page, key: location.hash.slice(1, 100), token: session.token, acting }),
    heard(message) {
      if (message.type === "beat") return;
      if (message.type === "reply") return settle(message.id, message);
      let news = [message];
      if (message.type === "welcome") welcome(message);
      else if (message.type === "denied") deny(message);
      else news = keep(session.latest, message);
      for (const each of news) {
        if (each.type === "choices") noteActing(each);
        // Keys stay off until the numbers are fresh.
        if (each.type === "table" && greeted && !session.online) goOnline(each);
        changed(each);
      }
    },
    lost() {
      session.online = greeted = false;
      for (const [id, asked] of waiting) {
        clearTimeout(asked.overdue);
        asked.wasCutOff = true;
        if (asked.question.type !== "do") settle(id, UNKNOWN);
      }
      changed({});
    },
  });
  addEventListener("hashchange", () => location.reload());

  function welcome({ token }) {
    // The table knows a command's id only for the device that sent it.
    const same = token === session.token;
    Object.assign(session, { token, denied: null });
    greeted = true;
    // A key left in a phone's address bar would be shared with the next screenshot.
    if (tokens.write(token) && page === "phone") history.replaceState(null, "", location.pathname);
    for (const [id, asked] of waiting) {
      asked.wasCutOff = true;
      if (!same) settle(id, UNKNOWN);
    }
  }

  /** A command that was meant for another game than this is only asked after. */
  function goOnline({ game }) {
    session.online = true;
    for (const [id, asked] of waiting) {
      const stillStands = asked.game === game && Date.now() - asked.askedAt < RETRY_MS;
      transmit(id, stillStands ? asked.question : { type: "outcome", id });
    }
  }

  function deny({ code, message }) {
    Object.assign(session, { latest: {}, online: false, denied: message });
    if (["bad-key", "removed"].includes(code)) socket.stop();
  }

  function noteActing({ game, player }) {
    if (acting?.game === game && acting.player === player) return;
    acting = { game, player };
    remember();
  }

  /** Resolves to the table's reply. Nothing is queued while offline. What changes the table has a `label`. */
  function ask(type, fields = {}, label = "") {
    if (!session.online) return Promise.resolve(failure("offline", "Offline: nothing was sent."));
    const id = newId();
    return new Promise((resolve) => {
      const question = { ...fields, type, id };
      waiting.set(id, { question, label, resolve, askedAt: Date.now(), game: session.latest.table.game });
      transmit(id, question);
      if (label) showSending();
    });
  }

  function transmit(id, question) {
    socket.send(question);
    waiting.get(id).overdue = setTimeout(socket.drop, ANSWER_MS);
  }

  function settle(id, reply) {
    if (!waiting.has(id)) return;
    const { label, overdue, question, resolve, wasCutOff } = waiting.get(id);
    clearTimeout(overdue);
    waiting.delete(id);
    resolve?.(reply);
    if (reply.ok) forgetFailure(label, question.player);
    if (label && wasCutOff) session.cutOff.push({ id, label, player: question.player, reply });
    if (label) showSending();
  }

  /** What did not count has now been done again. What may have happened is still worth a look. */
  function forgetFailure(label, player) {
    const isSame = (lost) => lost.label === label && (lost.player ?? player) === player;
    const index = session.cutOff.findIndex((lost) => isSame(lost) && !lost.reply.ok && lost.reply !== UNKNOWN);
    if (index >= 0) session.cutOff.splice(index, 1);
  }

  function showSending() {
    session.sending = [...waiting.values()].map(({ label }) => label).filter(Boolean);
    remember();
    changed({});
  }

  /** What must outlast a reload: whom the GM plays for, and the commands that are still to be answered. */
  function remember() {
    const commands = [...waiting].filter(([, { question }]) => question.type === "do");
    memory.write(JSON.stringify({ acting, unanswered: commands.map(([id, { label }]) => ({ id, label })) }));
  }

  return session;
}
