// @ts-check
// The table's routes under `/api`, answered in the same shape as its socket.

/** @typedef {{ ok: boolean, result?: any, error?: { message: string } }} Outcome */
/** @typedef {{ body?: BodyInit | null, read?: (response: Response) => Promise<unknown> }} Options */

/**
 * @param {string} message
 * @returns {Outcome}
 */
export const refusal = (message) => ({ ok: false, error: { message } });

/**
 * @param {string} secret the GM's key, or a device's token
 * @param {string} address
 * @param {Options} [options] a `body` is posted, and `read` gives the result of an answer that is not JSON
 * @returns {Promise<Outcome>}
 */
export async function request(secret, address, { body, read = (response) => response.json() } = {}) {
  try {
    const response = await fetch(address, { method: body ? "POST" : "GET", body, headers: { Authorization: `Bearer ${secret}` } });
    if (response.ok) return { ok: true, result: await read(response) };
    // A mistake is explained in JSON, and a request that was turned away at the door in plain text.
    const isJson = response.headers.get("Content-Type")?.includes("json");
    return refusal(isJson ? (await response.json()).error : await response.text());
  } catch {
    return refusal("The table did not answer. Try again.");
  }
}
