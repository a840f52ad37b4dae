// @ts-check
// Which of the computer's cameras reads the dice.

import { request } from "../common/api.js";
import { html } from "../common/html.js";

/** @typedef {{ id: string, name: string }} Camera */
/** @typedef {{ choices?: Camera[], inUse?: Camera | null, configured?: boolean, error?: { message: string } }} Cameras */

/**
 * @param {string} secret
 * @returns {Promise<Cameras>}
 */
export async function listCameras(secret) {
  const { result, error } = await request(secret, "/api/camera/choices");
  return result ?? { error };
}

/**
 * @param {string} secret
 * @param {Camera | null} camera
 * @returns {Promise<string | undefined>} why it was refused
 */
export async function chooseCamera(secret, camera) {
  const answer = await request(secret, "/api/camera", { body: JSON.stringify({ camera }) });
  return answer.error?.message;
}

/**
 * @param {Cameras | undefined} cameras
 * @param {(camera: Camera | null) => void} choose
 */
export function cameraChoice(cameras, choose) {
  if (!cameras?.choices) return html`<p class="note">${cameras?.error?.message ?? "Looking for cameras…"}</p>`;
  const { choices, inUse, configured } = cameras;
  if (!choices.length) return html`<p>No camera is plugged into the computer that runs the table.</p>`;
  const labelOf = (/** @type {Camera} */ camera) => {
    const namesakes = choices.filter(({ name }) => name === camera.name);
    return namesakes.length > 1 ? `${camera.name} (${namesakes.indexOf(camera) + 1})` : camera.name;
  };
  const option = (/** @type {Camera | null} */ camera) => {
    const label = camera ? labelOf(camera) : "No camera";
    const isInUse = camera?.id === inUse?.id && camera?.name === inUse?.name;
    return html`<button type="button" class="button" key=${label} aria-pressed=${isInUse} onClick=${() => choose(camera)}>${label}</button>`;
  };
  const willGoBack = configured && inUse?.id !== choices[0].id;
  return html`
    <div class="stack" role="group" aria-label="Cameras">${[...choices, null].map(option)}</div>
    ${willGoBack && html`<p class="note">This lasts until the table stops, since its settings name a camera.</p>`}`;
}
