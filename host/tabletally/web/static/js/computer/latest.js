// @ts-check

import { callApi, session } from "../phone/store.js";

/** @import { Latest } from "./messages.js" */

export const gmLatest = () => /** @type {Latest} */ (session.latest);

/**
 * @param {string} address
 * @param {object} [message] sent as JSON, unless it is a file
 */
export const post = (address, message = new Blob()) =>
  callApi(address, message instanceof Blob ? message : JSON.stringify(message));
