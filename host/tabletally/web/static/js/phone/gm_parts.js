// @ts-check
// The GM's scripts are a third of the page, so only a GM's device fetches them.

import { update } from "./store.js";

const RELOAD_MS = 2000;

/** @type {typeof import("../gm/main.js") | undefined} */
export let gm;
let isFetching = false;

export async function fetchGmParts() {
  if (isFetching) return;
  isFetching = true;
  try {
    gm = await import("../gm/main.js");
  } catch (error) {
    // A browser never fetches a failed script again.
    setTimeout(() => location.reload(), RELOAD_MS);
    console.warn(error);
  }
  update();
}
