// @ts-check
// A reply can come before the numbers that it changed. A tap that builds on the last one has to know.

/** @import { Reply } from "../common/messages.js" */
import { latest } from "./latest.js";
import { onChange, session } from "./store.js";

/** @type {Set<() => void>} */
const checks = new Set();

onChange(() => checks.forEach((check) => check()));

/**
 * Resolves once the page shows what the command did, or has lost the table or gone on to another game.
 * @param {Promise<Reply>} sent
 */
export async function untilShown(sent) {
  const { game } = latest().table;
  const reply = await sent;
  if (!reply.ok) return;
  await new Promise((resolve) => {
    const check = () => {
      const { table } = latest();
      if (session.online && table.game === game && table.state.seq < reply.state.seq) return;
      checks.delete(check);
      resolve(null);
    };
    checks.add(check);
    check();
  });
}
