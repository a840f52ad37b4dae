// @ts-check
// A house rule's or a scenario's file, as the table's routes take it.

import { refusal } from "../common/api.js";

const MOST_KB = 256;

/**
 * Its bytes go as they are, since the table knows how people's editors save text.
 * @param {File} file
 * @returns {Promise<import("../common/api.js").Outcome>}
 */
export async function packed(file) {
  if (file.size > MOST_KB * 1024) return refusal(`${file.name} is larger than ${MOST_KB} KB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { ok: true, result: { name: file.name, content: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) } };
}
