// @ts-check
// Choosing a file, which is dealt with at once.

import { html } from "../common/html.js";

/**
 * It is emptied again, so that the same file can be chosen after it has been mended.
 * @param {(file: File) => unknown} take
 * @param {string} [accept]
 */
export function fileInput(take, accept) {
  const onChange = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    const file = target.files?.[0];
    target.value = "";
    if (file) take(file);
  };
  return html`<input type="file" accept=${accept} onChange=${onChange} />`;
}

/**
 * @param {string} label
 * @param {(file: File) => unknown} take
 * @param {string} [accept]
 */
export const fileField = (label, take, accept) => html`<label class="field wide"><span>${label}</span>${fileInput(take, accept)}</label>`;
